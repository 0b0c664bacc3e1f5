//! Rewrites style sheets as text, for what Blitz cannot do itself.
//!
//! Blitz has no shadow trees and never matches many pseudo-classes. The mirror marks both with
//! attributes, and selectors are rewritten to test those.

use cssparser::{Parser, Token, serialize_string};
use jsloop_dom::STATES;

use super::imports::Import;
use super::markers;
use super::media::MediaQueryList;
use super::sheet::Scope;
use super::stand_ins::with_stand_ins;
use super::syntax::{Item, contents, items, mentions};

/// The number of the shadow tree that an element is in.
pub(crate) const SCOPE: &str = "jsloop-scope";
/// The number of the shadow tree that an element is the host of.
pub(crate) const HOST: &str = "jsloop-host";
/// An element's part names, each after the number of the tree that may use it and a colon.
pub(crate) const PARTS: &str = "jsloop-parts";
/// It stands for the number of a document's own tree.
pub(crate) const DOCUMENT_TREE: &str = "d";
pub(crate) const STATE: &str = "jsloop-state";
/// Few elements are in these states' opposites, so those are what is marked.
pub(crate) const USUAL_STATES: [&str; 2] = ["defined", "read-only"];
/// It goes before the name of each `@keyframes` rule, so that Stylo finds none to run.
pub(crate) const KEYFRAMES_PREFIX: &str = "jsloop:";

/// An element has it while its starting style is worked out.
pub(crate) const STARTING: &str = "jsloop-starting";

/// Rules nested deeper are left as they are.
const DEEPEST_LEVEL: usize = 64;

pub(crate) fn for_blitz(css: &str, scope: Scope) -> String {
    rewrite_rules(css, scope, 0)
}

fn is_plain_appearance(declaration: &str) -> bool {
    let (name, value) = declaration.split_once(':').unwrap_or_default();
    name.trim().trim_start_matches("-webkit-") == "appearance" && value.trim().starts_with("none")
}

fn is_group(prelude: &str) -> bool {
    ["@layer", "@media", "@scope", "@supports"].iter().any(|it| after(it, prelude).is_some())
}

fn after<'a>(keyword: &str, prelude: &'a str) -> Option<&'a str> {
    let (start, rest) = prelude.split_at_checked(keyword.len())?;
    start.eq_ignore_ascii_case(keyword).then_some(rest)
}

fn group_for_blitz(prelude: &str, rules: &str) -> String {
    match after("@media", prelude) {
        Some(media) => format!("@media {}{{{rules}}}", MediaQueryList::parse(media).for_stylo()),
        None => format!("{prelude}{{{rules}}}"),
    }
}

/// `None` unless it is the valid prelude of a `@keyframes` rule.
fn renamed_keyframes(prelude: &str) -> Option<String> {
    const RESERVED: [&str; 7] =
        ["none", "default", "inherit", "initial", "revert", "revert-layer", "unset"];
    let is_among =
        |words: &[&str], word: &str| words.iter().any(|it| it.eq_ignore_ascii_case(word));
    let mut parser = Parser::new(prelude);
    let (keyword, name) = (parser.next().ok()?.clone(), parser.next().ok()?.clone());
    let name = match name {
        Token::Ident(name) if !is_among(&RESERVED, &name) => name,
        Token::QuotedString(name) => name,
        _ => return None,
    };
    let is_keyframes = matches!(&keyword, Token::AtKeyword(it) if is_among(&["keyframes", "-webkit-keyframes"], it));
    let mut renamed = String::from("@keyframes ");
    serialize_string(&format!("{KEYFRAMES_PREFIX}{name}"), &mut renamed).ok()?;
    (is_keyframes && parser.is_exhausted()).then_some(renamed)
}

/// The same rules, with the marker in the place of each declaration.
fn only_marked(css: &str, marker: &str, scope: Scope, level: usize) -> String {
    let rewrite = |item: Item| {
        let Some(block) = item.block else { return marker.to_owned() };
        let inner = || only_marked(block, marker, scope, level + 1);
        match item.prelude {
            _ if level >= DEEPEST_LEVEL => String::new(),
            prelude if is_group(prelude) => group_for_blitz(prelude, &inner()),
            prelude if markers::for_at_rule(prelude).is_some() => inner(),
            prelude if prelude.starts_with('@') => String::new(),
            prelude => format!("{}{{{}}}", rewrite_selectors(prelude, scope, level), inner()),
        }
    };
    items(css).into_iter().map(rewrite).collect()
}

/// <https://drafts.csswg.org/css-transitions-2/#defining-before-change-style>
fn only_when_starting(css: &str, level: usize) -> String {
    let gated = |selector: &str| {
        let pseudo = ["::", ":before", ":after"].iter().find_map(|it| selector.find(it));
        let (element, pseudo) = selector.split_at(pseudo.unwrap_or(selector.len()));
        format!("{element}:where([{STARTING}]){pseudo}")
    };
    let rewrite = |item: Item| match item.block {
        Some(_) if level >= DEEPEST_LEVEL => String::new(),
        Some(block) if is_group(item.prelude) => {
            format!("{}{{{}}}", item.prelude, only_when_starting(block, level + 1))
        }
        Some(_) if item.prelude.starts_with('@') => item.whole.to_owned(),
        Some(block) => {
            let selectors: Vec<_> = markers::split_selectors(item.prelude).map(gated).collect();
            format!("{}{{{block}}}", selectors.join(","))
        }
        None => format!("{}{{{}}}", gated("&"), item.whole),
    };
    items(css).into_iter().map(rewrite).collect()
}

fn rewrite_rules(css: &str, scope: Scope, level: usize) -> String {
    let rewrite = |item: Item| match item.block.filter(|_| level < DEEPEST_LEVEL) {
        Some(block) if is_group(item.prelude) => {
            group_for_blitz(item.prelude, &rewrite_rules(block, scope, level + 1))
        }
        Some(block) if after("@starting-style", item.prelude).is_some() => {
            rewrite_rules(&only_when_starting(block, level), scope, level + 1)
        }
        Some(block) if !item.prelude.starts_with(['@', '-']) => {
            let rule = |selectors: &str, block: &str| {
                format!("{}{{{block}}}", rewrite_selectors(selectors, scope, level))
            };
            let marked = markers::for_pseudo_elements(item.prelude, block);
            let block = rewrite_rules(block, scope, level + 1);
            if mentions(item.prelude, "::part(") {
                let each = |it| {
                    rule_for_part(it, &block, scope, level).unwrap_or_else(|| rule(it, &block))
                };
                return markers::split_selectors(item.prelude).map(each).collect();
            }
            rule(item.prelude, &block)
                + &marked.iter().map(|it| rule(&it.0, &it.1)).collect::<String>()
        }
        Some(block) => match markers::for_at_rule(item.prelude) {
            Some(marker) => only_marked(block, &marker, scope, level),
            None => match renamed_keyframes(item.prelude) {
                Some(prelude) => {
                    let keyframe = |it: Item| {
                        format!(
                            "{}{{{}}}",
                            it.prelude,
                            with_stand_ins(it.block.unwrap_or_default())
                        )
                    };
                    format!(
                        "{prelude}{{{}}}",
                        items(block).into_iter().map(keyframe).collect::<String>()
                    )
                }
                None => item.whole.to_owned(),
            },
        },
        None if is_plain_appearance(item.prelude) => "--jsloop-plain:none;".into(),
        None if item.block.is_some() => item.whole.to_owned(),
        None => match Import::parse(item.prelude) {
            Some(import) => import.for_blitz(scope),
            None => markers::for_declaration(item.prelude) + &with_stand_ins(item.whole),
        },
    };
    items(css).into_iter().map(rewrite).collect::<Vec<_>>().join("\n")
}

/// A part's host is the nearest element around it that is in the sheet's own tree, which `@scope` can
/// say. The rule must outweigh those of the part's tree, so it counts as having several ids.
///
/// <https://drafts.csswg.org/css-shadow-parts/#part>
fn rule_for_part(selector: &str, block: &str, scope: Scope, level: usize) -> Option<String> {
    const WEIGHT: &str = ":is(*,#_#_#_#_)";
    let (host, rest) = selector.split_at(selector.to_ascii_lowercase().find("::part(")?);
    let (names, rest) = rest["::part(".len()..].split_once(')')?;
    let tree =
        if let Scope::Shadow(number) = scope { number.to_string() } else { DOCUMENT_TREE.into() };
    let is_own = host.starts_with(":host") && !host.contains([' ', '>']);
    let test = |name| {
        if is_own { format!("[part~='{name}']") } else { format!("[{PARTS}~='{tree}:{name}']") }
    };
    let part = names.split_whitespace().map(test).collect::<String>();
    let is_bare = host.is_empty() || host.ends_with([' ', '>', '+', '~']);
    let host =
        rewrite_selectors(&format!("{host}{}", if is_bare { "*" } else { "" }), scope, level);
    let (rest, (in_scope, _)) =
        (rewrite_selectors(rest, Scope::Everything, level), tests_for(scope));
    Some(match is_own {
        _ if part.is_empty() || in_scope.is_empty() => String::new(),
        true => format!("{host} {part}{in_scope}{rest}{{{block}}}"),
        false => {
            let own_weight = if host.contains('&') { "*" } else { &host };
            let subject = format!(":where(:scope):is(*,{own_weight}) :where({part}){WEIGHT}{rest}");
            format!("@scope({host}) to ({in_scope}){{{subject}{{{block}}}}}")
        }
    })
}

/// For an element of the tree, and for its host.
fn tests_for(scope: Scope) -> (String, Option<String>) {
    match scope {
        Scope::Everything => (String::new(), None),
        Scope::Document => (format!(":where(:not([{SCOPE}]))"), None),
        Scope::Shadow(root) => {
            (format!(":where([{SCOPE}='{root}'])"), Some(format!(":where([{HOST}='{root}'])")))
        }
    }
}

fn rewrite_selectors(text: &str, scope: Scope, level: usize) -> String {
    let (in_scope, host) = tests_for(scope);
    let inner = |parser: &mut Parser| match contents(parser) {
        text if level < DEEPEST_LEVEL => rewrite_selectors(text, Scope::Everything, level + 1),
        text => text.to_owned(),
    };
    let (mut parser, mut out) = (Parser::new(text), String::new());
    // Whether the compound selector so far has yet to be confined to the scope.
    let (mut is_loose, mut is_finished, mut colons) = (false, false, 0);
    loop {
        let start = parser.position();
        let token = parser.next_including_whitespace().cloned().ok();
        let name = match &token {
            Some(Token::Colon) => {
                colons += 1;
                continue;
            }
            Some(Token::Ident(name) | Token::Function(name)) if colons > 0 => {
                name.to_ascii_lowercase()
            }
            _ => String::new(),
        };
        let ends_compound = matches!(
            token,
            None | Some(Token::WhiteSpace(_) | Token::Comma | Token::Delim('>' | '+' | '~'))
        );
        let is_pseudo_element = colons > 1 || matches!(&*name, "before" | "after");
        if (ends_compound || is_pseudo_element) && !is_finished && (is_loose || is_pseudo_element) {
            out += &in_scope;
        }
        let Some(token) = token else { return out };
        let is_function = matches!(token, Token::Function(_));
        let written = ":".repeat(std::mem::take(&mut colons)) + parser.slice_from(start);
        out += &match (&*name, &host) {
            ("host", Some(host)) if is_function => format!("{host}:is({})", inner(&mut parser)),
            ("host", Some(host)) => host.clone(),
            ("slotted", Some(_)) if is_function => {
                format!(":where(slot)>:where({})", inner(&mut parser))
            }
            // Blitz has Stylo work out no `::placeholder`, so `::selection` stands in for it.
            ("placeholder" | "-webkit-input-placeholder", _) if is_pseudo_element => {
                format!(":where([{STATE}~=placeholder-shown])::selection")
            }
            // Stylo would drop the rule, with the other selectors of its list.
            (name, _)
                if matches!(name, "first-line" | "selection")
                    || (is_pseudo_element && name.starts_with("-webkit-")) =>
            {
                ":not(*)".into()
            }
            ("state", _) if is_function => {
                format!("[{STATE}~=custom-{}]", contents(&mut parser).trim())
            }
            (name, _) if USUAL_STATES.contains(&name) => format!(":not([{STATE}~=not-{name}])"),
            (name, _) if STATES.contains(&name) => format!("[{STATE}~={name}]"),
            _ if is_function => format!("{written}{})", inner(&mut parser)),
            _ if token == Token::SquareBracketBlock => format!("[{}]", contents(&mut parser)),
            _ => written,
        };
        is_finished = !ends_compound
            && (is_finished || is_pseudo_element || name == "host" || token == Token::Delim('&'));
        is_loose = !ends_compound;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn selectors_are_confined_and_states_become_attributes() {
        let css = "@media print { a:not(:focus) > b::after, i { color: red; &:hover { top: 0 } } } @keyframes k { to { top: 0 } }";
        let rewritten = for_blitz(css, Scope::Document)
            .replace(":where(:not([jsloop-scope]))", "§")
            .replace('\n', "");
        let expected = "@media print{a:not([jsloop-state~=focus])§ > b§::after, i§ {color: red;&:hover {top: 0 }}}@keyframes \"jsloop:k\"{to { top: 0 }}";
        assert_eq!(rewritten, expected);
    }
}
