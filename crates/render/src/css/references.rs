//! Finds the addresses in a style sheet.

use cssparser::{Parser, Token};

use super::imports::Import;
use super::syntax::{contents, first_url};

/// Blocks that are nested deeper are passed over.
const DEEPEST_LEVEL: usize = 64;

#[derive(Debug, PartialEq, Eq)]
pub enum Reference {
    Import(String),
    /// Of a rule's sources, the first that can be used.
    Font(String),
    Image(String),
}

pub fn references(css: &str) -> Vec<Reference> {
    let imports = Import::all_in(css).into_iter();
    let mut found = imports.map(|it| Reference::Import(it.address)).collect();
    collect(css, 0, &mut found);
    found
}

fn collect(css: &str, level: usize, found: &mut Vec<Reference>) {
    let (mut parser, mut at_rule) = (Parser::new(css), String::new());
    while let Ok(token) = parser.next().cloned() {
        let address = match token {
            Token::AtKeyword(name) => {
                at_rule = name.to_ascii_lowercase();
                None
            }
            Token::Semicolon => {
                at_rule.clear();
                None
            }
            Token::UnquotedUrl(address) => Some(address.to_string()),
            Token::Function(name) if name.eq_ignore_ascii_case("url") => {
                first_url(contents(&mut parser), true)
            }
            Token::CurlyBracketBlock if level < DEEPEST_LEVEL => {
                let block = contents(&mut parser);
                match std::mem::take(&mut at_rule).as_str() {
                    "font-face" if level == 0 => {
                        found.extend(font_source(block).map(Reference::Font))
                    }
                    "font-face" => {}
                    _ => collect(block, level + 1, found),
                }
                None
            }
            _ => None,
        };
        found.extend(address.filter(|_| at_rule != "import").map(Reference::Image));
    }
}

/// Takes the descriptors of a `@font-face`.
fn font_source(block: &str) -> Option<String> {
    let is_source =
        |it: &&str| it.trim_start().get(..3).is_some_and(|it| it.eq_ignore_ascii_case("src"));
    let list = split_at(block, &Token::Semicolon).into_iter().rfind(is_source)?;
    let is_usable = |source: &&str| {
        let source = source.to_ascii_lowercase();
        let is_data = source.contains("data:");
        is_data || ![".eot", ".svg", "embedded-opentype"].iter().any(|word| source.contains(word))
    };
    let mut sources = split_at(list, &Token::Comma).into_iter().filter(is_usable);
    sources.find_map(|source| first_url(source, false))
}

/// Outside functions, strings and comments. Each piece begins with its first token.
fn split_at<'a>(css: &'a str, separator: &Token) -> Vec<&'a str> {
    let (mut parser, mut pieces) = (Parser::new(css), Vec::new());
    while !parser.is_exhausted() {
        parser.skip_whitespace();
        let start = parser.position();
        while parser.next().is_ok_and(|token| token != separator) {}
        pieces.push(parser.slice_from(start));
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_fonts_and_images_are_found() {
        let css = "@import 'a.css' print; @IMPORT url(b.css);
            @font-face { src: url(e.eot); src: local(F), url('e.eot?#x') format('embedded-opentype'), url('f.woff2'), url(f.ttf) }
            @media print { a { content: 'c'; background: url('i.png') } }";
        assert_eq!(
            references(css),
            [
                Reference::Import("a.css".into()),
                Reference::Import("b.css".into()),
                Reference::Font("f.woff2".into()),
                Reference::Image("i.png".into())
            ]
        );
    }
}
