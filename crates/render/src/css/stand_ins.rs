//! Values that Stylo refuses, and those that it gets in their place. It would drop the whole
//! declaration, in silence. What was written goes into a custom property, the keeper, which cascades
//! beside the stand-in, so that script can be given it back.

use std::borrow::Cow;

use cssparser::{Parser, Token, serialize_string};
use url::Url;

use super::kept;
use super::syntax::{Item, components, contents, first_url, items, mentions};

/// A filter's `url()` becomes this saturation, which changes nothing and can be recognised.
pub(crate) const URL_FILTER_SATURATION: f32 = 0.9999;

/// In `background-clip`, this stands for `text`.
pub(crate) const TEXT_CLIP: &str = "border-area";

pub(crate) const POINTER_EVENTS: &str = "pointer-events";
pub(super) const PROPERTIES: [&str; 3] = [POINTER_EVENTS, "filter", "backdrop-filter"];

/// On a box, each of these means `auto`.
const SVG_POINTER_EVENTS: &str =
    "all bounding-box fill painted stroke visible visiblefill visiblepainted visiblestroke";
const OTHER_POINTER_EVENTS: &str = "auto none inherit initial revert revert-layer unset";

/// A quick test of declarations, before they are parsed.
pub(super) fn may_be_needed(css: &str) -> bool {
    let mut names = css.split([';', '/']).filter_map(|it| it.split_once(':')).map(|it| it.0.trim());
    names.any(|name| kept::is_kept(name) || (is_background(name) && mentions(css, "text")))
        || mentions(css, POINTER_EVENTS)
        || (mentions(css, "filter") && has_url(css))
}

fn is_background(name: &str) -> bool {
    matches!(name, "background" | "background-clip" | "-webkit-background-clip")
}

/// The declaration as Stylo is to get it, if it clips a background to the text.
pub(super) fn with_text_clip(name: &str, value: &str) -> Option<(&'static str, String)> {
    let words = is_background(name).then(|| components(value))?;
    let replaced = words.iter().map(|it| if it.is("text") { TEXT_CLIP } else { it.whole });
    let name = if name == "background" { "background" } else { "background-clip" };
    words.iter().any(|it| it.is("text")).then(|| (name, replaced.collect::<Vec<_>>().join(" ")))
}

/// Takes a value of Stylo's, or its declarations.
pub(crate) fn restore_text_clip(text: String) -> String {
    if text.contains(TEXT_CLIP) { text.replace(TEXT_CLIP, "text") } else { text }
}

fn has_url(css: &str) -> bool {
    mentions(css, "url(")
}

fn is_among(keywords: &str, value: &str) -> bool {
    keywords.split(' ').any(|it| it.eq_ignore_ascii_case(value.trim()))
}

/// The one of [`PROPERTIES`] that a name stands for.
pub(crate) fn property_named(name: &str) -> Option<&'static str> {
    let name = name.trim_ascii();
    let name = name.strip_prefix("-webkit-").unwrap_or(name);
    PROPERTIES.into_iter().find(|it| it.eq_ignore_ascii_case(name))
}

pub(crate) fn keeper_of(property: &str) -> String {
    format!("--jsloop-{property}")
}

/// What Stylo is to get, if what was written has to be kept. `pointer-events` is inherited, so each
/// of its values is kept, to override the one from above.
pub(super) fn for_value(property: &str, value: &str) -> Option<String> {
    if property != POINTER_EVENTS {
        return has_url(value).then(|| split_urls(value).0);
    }
    let (keyword, priority) = value.split_at(value.find('!').unwrap_or(value.len()));
    if is_among(SVG_POINTER_EVENTS, keyword) {
        return Some(format!("auto{priority}"));
    }
    (is_among(OTHER_POINTER_EVENTS, keyword) || keyword.contains("var(")).then(|| value.into())
}

/// Puts back into a value of Stylo's what its keeper has. A computed value needs a `base`.
pub(crate) fn restore(property: &str, value: &str, kept: &str, base: Option<&Url>) -> String {
    if property == POINTER_EVENTS {
        let stands_in = value != "none" && !value.is_empty() && is_among(SVG_POINTER_EVENTS, kept);
        return if stands_in { kept.trim().to_ascii_lowercase() } else { value.into() };
    }
    split_urls(kept).1.iter().fold(value.into(), |value, url| {
        let absolute = base.filter(|_| !url.starts_with('#')).and_then(|it| it.join(url).ok());
        let mut quoted = String::new();
        _ = serialize_string(absolute.as_ref().map_or(url, Url::as_str), &mut quoted);
        value.replacen(&url_stand_in(), &format!("url({quoted})"), 1)
    })
}

/// The user agent's rules for SVG's `pointer-events` attribute.
pub(super) fn attribute_rules() -> String {
    let rule = |it| {
        let test = format!("[{POINTER_EVENTS}={it} i]");
        format!("svg{test}, svg {test} {{ {POINTER_EVENTS}: {it} }}")
    };
    SVG_POINTER_EVENTS.split(' ').chain(["auto", "none"]).map(rule).collect()
}

fn url_stand_in() -> String {
    format!("saturate({URL_FILTER_SATURATION})")
}

/// The filters with a stand-in for each URL, and the URLs.
fn split_urls(filters: &str) -> (String, Vec<String>) {
    let (mut parser, mut rewritten, mut urls) = (Parser::new(filters), String::new(), Vec::new());
    loop {
        let start = parser.position();
        match parser.next_including_whitespace() {
            Ok(Token::Function(_)) => _ = contents(&mut parser),
            Ok(_) => {}
            Err(_) => return (rewritten, urls),
        }
        let written = parser.slice_from(start);
        let url = first_url(written, false);
        rewritten += &url.as_ref().map_or_else(|| written.into(), |_| url_stand_in());
        urls.extend(url);
    }
}

/// Takes declarations.
pub(crate) fn with_stand_ins(css: &str) -> Cow<'_, str> {
    if !may_be_needed(css) {
        return css.into();
    }
    let rewrite = |item: Item| {
        let (name, value) = item.prelude.split_once(':').unwrap_or_default();
        let name = name.rsplit("*/").next().unwrap_or(name).trim();
        if kept::is_kept(name) {
            let (value, priority) = value.split_at(value.find('!').unwrap_or(value.len()));
            let declaration = |(name, value)| format!("{}{name}:{value}{priority};", kept::PREFIX);
            return kept::expand(name, value).into_iter().map(declaration).collect();
        }
        if let Some((name, value)) = with_text_clip(name, value) {
            return format!("{name}:{value};");
        }
        let with_keeper = property_named(name).and_then(|property| {
            let stand_in = for_value(property, value)?;
            Some(format!("{name}:{stand_in};{}:{value};", keeper_of(property)))
        });
        with_keeper.unwrap_or_else(|| item.whole.to_owned())
    };
    items(css).into_iter().map(rewrite).collect()
}
