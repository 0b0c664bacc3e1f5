//! What a page's sheets say of view transitions. Stylo has none of their pseudo-elements.
//!
//! <https://drafts.csswg.org/css-view-transitions/#pseudo>

use super::inline_style::InlineStyle;
use super::markers::split_selectors;
use super::syntax::items;

/// In milliseconds.
const USUAL_DURATION: f64 = 250.0;
const DEEPEST_LEVEL: usize = 8;

#[derive(Default)]
pub(crate) struct Styles {
    /// Of the root's group, of its old picture and of its new one, and the longest of any other.
    durations: [Option<f64>; 4],
    /// Whether anything but a duration is asked for.
    pub(crate) asks_for_more: bool,
}

fn milliseconds(list: &str) -> Option<f64> {
    let time = |text: &str| match text.trim().strip_suffix("ms") {
        Some(number) => number.parse().ok(),
        None if text == "auto" => Some(0.0),
        None => text.trim().strip_suffix('s')?.parse().ok().map(|it: f64| it * 1000.0),
    };
    list.split(',').filter_map(time).reduce(f64::max)
}

impl Styles {
    pub(crate) fn of<'a>(sheets: impl Iterator<Item = &'a str>) -> Self {
        let mut styles = Self::default();
        sheets.for_each(|it| styles.read(it, 0));
        styles
    }

    fn read(&mut self, css: &str, level: usize) {
        self.asks_for_more |= css.contains("view-transition-name");
        for item in items(css).into_iter().filter(|it| it.whole.contains("::view-transition-")) {
            let Some(block) = item.block else { continue };
            let is_unconditional =
                ["@layer", "@supports"].iter().any(|it| item.prelude.starts_with(it));
            if is_unconditional && level < DEEPEST_LEVEL {
                self.read(block, level + 1);
            } else if item.prelude.starts_with('@') {
                self.asks_for_more |= !item.prelude.contains("prefers-reduced-motion");
            } else {
                self.read_rule(item.prelude, &InlineStyle::parse(block));
            }
        }
    }

    fn read_rule(&mut self, selectors: &str, style: &InlineStyle) {
        self.asks_for_more |= style.names() != ["animation-duration"];
        let Some(duration) = milliseconds(&style.get("animation-duration")) else { return };
        for selector in
            split_selectors(selectors).filter_map(|it| it.split_once("::view-transition-"))
        {
            let (part, name) = selector.1.split_once('(').unwrap_or_default();
            let place = ["group", "old", "new"].iter().position(|it| *it == part);
            match place.filter(|_| matches!(name, "*)" | "root)")) {
                Some(place) => self.durations[place] = Some(duration),
                None => self.durations[3] = Some(duration.max(self.durations[3].unwrap_or(0.0))),
            }
        }
    }

    /// In milliseconds, until the last of its animations has ended.
    pub(crate) fn duration(&self) -> f64 {
        let [group, others @ ..] = self.durations;
        others.into_iter().flatten().fold(group.unwrap_or(USUAL_DURATION), f64::max)
    }
}
