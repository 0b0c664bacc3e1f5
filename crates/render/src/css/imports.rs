//! <https://drafts.csswg.org/css-cascade-5/#at-import>

use cssparser::Token;
use url::Url;

use super::media::MediaQueryList;
use super::sheet::Scope;
use super::stylo::supports;
use super::syntax::{components, first_url, items};

/// Blitz asks for an import by its URL alone, so the end of that says which tree it is for.
const DOCUMENT_MARK: &str = "#jsloop-document";
const SHADOW_MARK: &str = "#jsloop-shadow-";

pub(super) struct Import<'a> {
    pub(super) address: String,
    layer: &'a str,
    /// What is within `supports()`.
    condition: Option<&'a str>,
    media: &'a str,
}

impl<'a> Import<'a> {
    /// Takes a rule without its semicolon.
    pub(super) fn parse(rule: &'a str) -> Option<Self> {
        rule.get(..7).filter(|it| it.eq_ignore_ascii_case("@import"))?;
        let mut parts = components(rule).into_iter().peekable();
        parts.next().filter(|it| it.whole.len() == 7)?;
        let address = first_url(parts.next()?.whole, true)?;
        let calls = |token: &Token, function| matches!(token, Token::Function(name) if name.eq_ignore_ascii_case(function));
        let layer = parts.next_if(|it| it.is("layer") || calls(&it.token, "layer"));
        let condition = parts.next_if(|it| calls(&it.token, "supports"));
        Some(Self {
            address,
            layer: layer.map_or("", |it| it.whole),
            condition: condition.map(|it| it.contents),
            media: parts.next().map_or("", |it| &rule[it.start..]),
        })
    }

    /// Those that are to be fetched. One that follows a rule of another kind is ignored.
    pub(super) fn all_in(css: &'a str) -> Vec<Self> {
        let mut imports = Vec::new();
        for item in items(css) {
            let begins = |word: &str| {
                item.prelude.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word))
            };
            if item.block.is_some() || begins("@namespace") {
                break;
            }
            imports
                .extend(Self::parse(item.prelude).filter(|it| it.condition.is_none_or(supports)));
        }
        imports
    }

    pub(super) fn for_blitz(&self, scope: Scope) -> String {
        let mark = match scope {
            Scope::Everything => String::new(),
            Scope::Document => DOCUMENT_MARK.into(),
            Scope::Shadow(root) => format!("{SHADOW_MARK}{root}"),
        };
        let mut address = String::new();
        _ = cssparser::serialize_string(&format!("{}{mark}", self.address.trim()), &mut address);
        let condition = self.condition.map(|it| format!("supports({it})")).unwrap_or_default();
        let media = MediaQueryList::parse(self.media).for_stylo();
        format!("@import {address} {} {condition} {media};", self.layer)
    }
}

/// The URL that the page named, and the tree that it is imported into.
pub(crate) fn without_scope(marked: &Url) -> (Url, Scope) {
    let of_shadow_tree = || {
        let (address, root) = marked.as_str().rsplit_once(SHADOW_MARK)?;
        Some((address, Scope::Shadow(root.parse().ok()?)))
    };
    let of_document = marked.as_str().strip_suffix(DOCUMENT_MARK).map(|it| (it, Scope::Document));
    let found = of_document.or_else(of_shadow_tree);
    let parsed = found.and_then(|(address, scope)| Some((address.parse().ok()?, scope)));
    parsed.unwrap_or_else(|| (marked.clone(), Scope::Everything))
}
