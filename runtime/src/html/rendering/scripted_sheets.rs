//! The text of a sheet that script has made or edited.
//!
//! The renderer gets it in pieces, each as a sheet of its own. A piece that it has seen is split at an
//! edit and never changed, so that one new rule does not have all the others parsed again.

use std::cell::OnceCell;
use std::rc::Rc;

struct Piece {
    rules: Vec<String>,
    /// Set once the renderer has had it.
    text: OnceCell<Rc<str>>,
}

#[derive(Default)]
pub(crate) struct ScriptedSheet {
    pieces: Vec<Piece>,
    /// A media query list, or `None` while the sheet is disabled.
    media: Option<String>,
}

impl ScriptedSheet {
    pub(crate) fn set_media(&mut self, media: Option<String>) {
        self.media = media;
        self.pieces.iter_mut().for_each(|piece| drop(piece.text.take()));
    }

    /// Puts rules in the place of some others, as an array's `splice` does.
    pub(crate) fn splice(&mut self, index: usize, count: usize, rules: Vec<String>) {
        let (start, end) = (self.split_at(index), self.split_at(index.saturating_add(count)));
        self.pieces.splice(start..end, [Piece { rules, text: OnceCell::new() }]);
        self.pieces.retain(|piece| !piece.rules.is_empty());
        self.pieces.dedup_by(|later, earlier| {
            let are_unseen = earlier.text.get().is_none() && later.text.get().is_none();
            are_unseen.then(|| earlier.rules.append(&mut later.rules)).is_some()
        });
    }

    /// Returns the index of the piece that then begins with this rule.
    fn split_at(&mut self, mut rule: usize) -> usize {
        for (index, piece) in self.pieces.iter_mut().enumerate() {
            if rule == 0 {
                return index;
            } else if rule < piece.rules.len() {
                let rules = piece.rules.split_off(rule);
                // Both halves count as seen, so that the edited rule stays a piece of its own.
                let was_seen = piece.text.take().is_some();
                self.pieces.insert(index + 1, Piece { rules, text: OnceCell::new() });
                self.pieces[index..index + 2]
                    .iter()
                    .filter(|_| was_seen)
                    .for_each(|it| drop(self.text_of(it)));
                return index + 1;
            }
            rule -= piece.rules.len();
        }
        self.pieces.len()
    }

    fn text_of(&self, piece: &Piece) -> Rc<str> {
        piece.text.get_or_init(|| self.within_media(piece.rules.join("\n"))).clone()
    }

    fn within_media(&self, rules: String) -> Rc<str> {
        match self.media.as_deref() {
            None => "".into(),
            Some("") => rules.into(),
            Some(media) => format!("@media {media} {{ {rules} }}").into(),
        }
    }

    pub(super) fn texts(&self) -> Vec<Rc<str>> {
        let rules = || self.pieces.iter().flat_map(|piece| &piece.rules);
        // A namespace holds for the rest of its sheet, and comes before any rule that has a block.
        let is_namespace =
            |rule: &String| rule.get(..5).is_some_and(|it| it.eq_ignore_ascii_case("@name"));
        match rules().take_while(|rule| rule.starts_with('@')).any(is_namespace) {
            true => vec![self.within_media(rules().cloned().collect::<Vec<_>>().join("\n"))],
            false => self.pieces.iter().map(|piece| self.text_of(piece)).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::ScriptedSheet;

    #[test]
    fn an_edit_leaves_the_other_pieces_as_they_were() {
        let mut sheet = ScriptedSheet::default();
        sheet.set_media(Some(String::new()));
        for (edits, expected) in [
            (&[(0, 0, "a"), (1, 0, "c"), (1, 0, "b")][..], "a b c"),
            (&[(3, 0, "d"), (4, 0, "e")], "a b c|d e"),
            (&[(1, 1, "B")], "a|B|c|d e"),
            (&[(1, 1, "b")], "a|b|c|d e"),
            (&[(0, usize::MAX, "z")], "z"),
        ] {
            edits
                .iter()
                .for_each(|&(index, count, rule)| sheet.splice(index, count, vec![rule.into()]));
            assert_eq!(sheet.texts().join("|").replace('\n', " "), expected);
        }
    }
}
