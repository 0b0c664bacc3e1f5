//! Values that Stylo refuses, and those that it gets in their place. It would drop the whole
//! declaration, in silence.

use cssparser::{Parser, Token};

use crate::css_text::contents;

/// A filter's `url()` becomes this saturation, which changes nothing and can be recognised.
pub(crate) const URL_FILTER_SATURATION: f32 = 0.9999;

/// On a box, each of these means `auto`.
const SVG_POINTER_EVENTS: &str =
    "all bounding-box fill painted stroke visible visiblefill visiblepainted visiblestroke";

/// A quick test of declarations, before they are parsed.
pub(crate) fn may_be_needed(css: &str) -> bool {
    css.contains("pointer-events") || (css.contains("filter") && css.contains("url("))
}

/// `None` if the value needs none.
pub(crate) fn for_value(property: &str, value: &str) -> Option<String> {
    match property {
        "pointer-events" => {
            let keyword = value.split('!').next()?;
            let is_svg =
                SVG_POINTER_EVENTS.split(' ').any(|it| it.eq_ignore_ascii_case(keyword.trim()));
            is_svg.then(|| format!("auto{}", &value[keyword.len()..]))
        }
        "filter" | "-webkit-filter" | "backdrop-filter" if value.contains("url(") => {
            Some(without_urls(value))
        }
        _ => None,
    }
}

fn without_urls(filters: &str) -> String {
    let (mut parser, mut rewritten) = (Parser::new(filters), String::new());
    loop {
        let start = parser.position();
        let Ok(token) = parser.next_including_whitespace().cloned() else { return rewritten };
        let is_url = match &token {
            Token::Function(name) => {
                contents(&mut parser);
                name.eq_ignore_ascii_case("url")
            }
            token => matches!(token, Token::UnquotedUrl(_)),
        };
        if is_url {
            rewritten += &format!("saturate({URL_FILTER_SATURATION})");
        } else {
            rewritten += parser.slice_from(start);
        }
    }
}
