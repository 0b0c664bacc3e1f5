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
