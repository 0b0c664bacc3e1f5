//! Reads CSS as text: its rules, its declarations and its words.

use cssparser::{ParseError, Parser, Token};

/// A rule or a declaration.
pub(crate) struct Item<'a> {
    pub(crate) whole: &'a str,
    pub(super) prelude: &'a str,
    pub(crate) block: Option<&'a str>,
}

/// Passes over the contents of the block that was just opened, and returns them.
pub(super) fn contents<'a>(parser: &mut Parser<'a>) -> &'a str {
    let read = parser.parse_nested_block(|inner| {
        let start = inner.position();
        while inner.next_including_whitespace_and_comments().is_ok() {}
        Ok::<_, ParseError<()>>(inner.slice_from(start))
    });
    read.unwrap_or_default()
}

pub(super) fn items(css: &str) -> Vec<Item<'_>> {
    let (mut parser, mut items) = (Parser::new(css), Vec::new());
    while !parser.is_exhausted() {
        parser.skip_whitespace();
        let (start, mut prelude, mut block) = (parser.position(), "", None);
        while let Ok(token) = parser.next_including_whitespace_and_comments().cloned() {
            match token {
                Token::Semicolon => break,
                Token::CurlyBracketBlock => {
                    block = Some(contents(&mut parser));
                    break;
                }
                Token::Function(_) | Token::ParenthesisBlock | Token::SquareBracketBlock => {
                    _ = contents(&mut parser)
                }
                _ => {}
            }
            prelude = parser.slice_from(start);
        }
        items.push(Item { whole: parser.slice_from(start), prelude, block });
    }
    items
}

/// A token, or a whole block or function.
pub(super) struct Component<'a> {
    pub(super) token: Token<'a>,
    /// In bytes.
    pub(super) start: usize,
    pub(super) whole: &'a str,
    /// Of a block or a function.
    pub(super) contents: &'a str,
    pub(super) follows_space: bool,
}

impl Component<'_> {
    /// In lower case.
    pub(super) fn keyword(&self) -> Option<String> {
        let Token::Ident(name) = &self.token else { return None };
        Some(name.to_ascii_lowercase())
    }

    pub(super) fn is(&self, keyword: &str) -> bool {
        matches!(&self.token, Token::Ident(name) if name.eq_ignore_ascii_case(keyword))
    }
}

/// White space and comments are left out.
pub(super) fn components(css: &str) -> Vec<Component<'_>> {
    let (mut parser, mut found, mut follows_space) = (Parser::new(css), Vec::new(), false);
    loop {
        let position = parser.position();
        let Ok(token) = parser.next_including_whitespace_and_comments().cloned() else {
            return found;
        };
        let contents = match token {
            Token::WhiteSpace(_) => {
                follows_space = true;
                continue;
            }
            Token::Comment(_) => continue,
            Token::CurlyBracketBlock
            | Token::Function(_)
            | Token::ParenthesisBlock
            | Token::SquareBracketBlock => contents(&mut parser),
            _ => "",
        };
        let (start, whole) = (position.byte_index(), parser.slice_from(position));
        found.push(Component { token, start, whole, contents, follows_space });
        follows_space = false;
    }
}

/// The text of each top-level rule.
pub fn split_rules(css: &str) -> Vec<&str> {
    items(css).into_iter().map(|item| item.whole).collect()
}

pub(super) fn first_url(text: &str, takes_bare_string: bool) -> Option<String> {
    let mut parser = Parser::new(text);
    loop {
        match parser.next().ok()?.clone() {
            Token::UnquotedUrl(url) => return Some(url.to_string()),
            Token::QuotedString(url) if takes_bare_string => return Some(url.to_string()),
            Token::Function(name) if name.eq_ignore_ascii_case("url") => {
                return first_url(contents(&mut parser), true);
            }
            _ => {}
        }
    }
}

/// In either case, as CSS reads it. On a short text, `str::contains` is slow to begin.
pub(crate) fn mentions(css: &str, word: &str) -> bool {
    let word = word.as_bytes();
    let begins = |it: &&[u8]| it[0].to_ascii_lowercase() == word[0];
    css.as_bytes().windows(word.len()).filter(begins).any(|it| it.eq_ignore_ascii_case(word))
}
