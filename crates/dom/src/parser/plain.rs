//! Most markup that script writes is a few common elements, nested as they should be. Its tree is
//! just what it says, and is built here for less than it costs to start html5ever.
//!
//! Anything for which the [standard's rules](https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inbody)
//! do more than open and close an element is left to html5ever.

use html5ever::{LocalName, QualName, local_name as tag, ns};

use super::sink::parsed_script;
use crate::{Attribute, Dom, NodeData, NodeId};

const DEEPEST: usize = 32;
/// Each is compared with those before it.
const MOST_ATTRIBUTES: usize = 32;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Inline,
    Void,
    /// It would close an open `<p>`.
    Block,
    Heading,
}

enum Token<'a> {
    Start(LocalName, Vec<Attribute>),
    Text(&'a str),
    End,
}

fn kind_of(name: &LocalName) -> Option<Kind> {
    Some(match *name {
        tag!("a") | tag!("b") | tag!("button") | tag!("code") | tag!("em") => Kind::Inline,
        tag!("i") | tag!("label") | tag!("small") | tag!("span") | tag!("strong") => Kind::Inline,
        tag!("br") | tag!("img") | tag!("input") => Kind::Void,
        tag!("article") | tag!("div") | tag!("footer") | tag!("header") | tag!("li") => Kind::Block,
        tag!("main") | tag!("ol") | tag!("p") | tag!("section") | tag!("ul") => Kind::Block,
        tag!("h1") | tag!("h2") | tag!("h3") | tag!("h4") | tag!("h5") | tag!("h6") => {
            Kind::Heading
        }
        _ => return None,
    })
}

/// Whether a start tag might close one of the open elements.
fn may_close(name: &LocalName, kind: Kind, open: &[LocalName]) -> bool {
    let is_list = |it: &LocalName| matches!(*it, tag!("ol") | tag!("ul"));
    let closes_its_like = match *name {
        tag!("a") | tag!("button") => open.contains(name),
        tag!("li") => open.iter().rev().take_while(|it| !is_list(it)).any(|it| it == name),
        _ => kind == Kind::Heading && open.last().and_then(kind_of) == Some(kind),
    };
    closes_its_like || (matches!(kind, Kind::Block | Kind::Heading) && open.contains(&tag!("p")))
}

fn take_name<'a>(text: &mut &'a str) -> Option<&'a str> {
    let is_of_name = |it: &u8| it.is_ascii_lowercase() || it.is_ascii_digit() || *it == b'-';
    let name;
    (name, *text) = text.split_at(text.bytes().take_while(is_of_name).count());
    Some(name).filter(|it| !it.is_empty())
}

/// Takes all that follows a start tag's name.
fn take_attributes(text: &mut &str) -> Option<Vec<Attribute>> {
    let mut attributes = Vec::<Attribute>::new();
    loop {
        *text = text.trim_ascii_start();
        if let Some(rest) = text.strip_prefix('>').or_else(|| text.strip_prefix("/>")) {
            *text = rest;
            return Some(attributes);
        }
        let (name, mut value) = (LocalName::from(take_name(text)?), "");
        if let Some(rest) = text.strip_prefix('=') {
            let quote = rest.chars().next().filter(|it| matches!(it, '"' | '\''))?;
            (value, *text) = rest[1..].split_once(quote)?;
        }
        let is_repeated = attributes.iter().any(|it| it.name.local == name);
        if is_repeated || &*name == "is" || attributes.len() == MOST_ATTRIBUTES {
            return None;
        }
        // The element keeps this list, and most have one attribute.
        attributes.reserve_exact(1);
        attributes.push(Attribute { name: QualName::new(None, ns!(), name), value: value.into() });
    }
}

fn tokens_of(mut text: &str) -> Option<Vec<Token<'_>>> {
    if text.bytes().any(|it| matches!(it, b'&' | b'\r' | 0)) {
        return None;
    }
    let (mut tokens, mut open) = (Vec::with_capacity(16), Vec::<LocalName>::new());
    loop {
        let (before, after) = text.split_at(text.find('<').unwrap_or(text.len()));
        tokens.extend((!before.is_empty()).then_some(Token::Text(before)));
        let Some(rest) = after.strip_prefix('<') else { return Some(tokens) };
        if let Some(rest) = rest.strip_prefix('/') {
            text = rest.strip_prefix(&*open.pop()?)?.strip_prefix('>')?;
            tokens.push(Token::End);
            continue;
        }
        text = rest;
        let name = LocalName::from(take_name(&mut text)?);
        let kind = kind_of(&name).filter(|&it| !may_close(&name, it, &open))?;
        tokens.push(Token::Start(name.clone(), take_attributes(&mut text)?));
        match kind {
            Kind::Void => tokens.push(Token::End),
            _ if open.len() < DEEPEST => open.push(name),
            _ => return None,
        }
    }
}

/// `None`, with no node made, unless the markup and its context are plain.
pub(super) fn parse_plain_fragment(dom: &mut Dom, context: NodeId, markup: &str) -> Option<NodeId> {
    let around = &dom.element(context).filter(|it| it.is_html())?.name.local;
    let is_like_body = kind_of(around).is_some() || matches!(*around, tag!("body") | tag!("td"));
    let tokens = is_like_body.then(|| tokens_of(markup))??;
    let document = dom[context].document;
    let fragment = dom.create_fragment(document);
    let mut parent = fragment;
    for token in tokens {
        match token {
            Token::Start(name, attributes) => {
                let name = QualName::new(None, ns!(html), name);
                let element = dom.create_element(document, name, attributes);
                dom.update_script(element, |state| *state = parsed_script(false));
                dom.insert(element, parent, None);
                parent = element;
            }
            Token::Text(text) => {
                let text = dom.create(document, NodeData::Text(text.into()));
                dom.insert(text, parent, None);
            }
            Token::End => parent = dom[parent].parent.unwrap_or(fragment),
        }
    }
    Some(fragment)
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::rc::Rc;

    use super::super::{ShadowTemplates, parse_any_fragment};
    use super::*;

    const NAMES: &str = "a b button code em i label small span strong br img input article div \
        footer header li main ol p section ul h1 h2 h6 body td tr table select textarea svg x-y B";
    const ATTRIBUTES: [&str; 16] = [
        "",
        "",
        "",
        "",
        " id=\"a\"",
        " id='>\"'",
        " hidden",
        "\tdata-x=\"\"",
        " a=\"1\"b='2'",
        " /",
        "/",
        " c = \"d\"",
        " e=f",
        " is=\"x-y\"",
        " G=\"é\"",
        " type=\"hidden\"\u{c}",
    ];
    const TEXTS: [&str; 14] = [
        "x", "y z", " ", "\n", "é", ">", "\u{feff}", "x", "<", "&amp;", "\r\n", "\0", "<!--c-->",
        "</>",
    ];

    fn random_markup(random: &mut fastrand::Rng, names: &[&str], depth: u32) -> String {
        let piece = |random: &mut fastrand::Rng| {
            let name = names[random.usize(..names.len())];
            let attributes = ATTRIBUTES[random.usize(..ATTRIBUTES.len())];
            let more = ATTRIBUTES[random.usize(..6)];
            match random.u8(..12) {
                0 => format!("<{name}{attributes}>"),
                1 if random.bool() => format!("</{name}>"),
                2.. if depth > 0 && random.u8(..4) > 0 => {
                    let within = random_markup(random, names, depth - 1);
                    format!("<{name}{more}{attributes}>{within}</{name}>")
                }
                _ => TEXTS[random.usize(..TEXTS.len())].into(),
            }
        };
        (0..random.usize(1..3)).map(|_| piece(random)).collect()
    }

    fn describe(dom: &Dom, node: NodeId) -> String {
        let children: Vec<_> = dom.children(node).map(|it| describe(dom, it)).collect();
        format!("{:?} in {:?} {children:?}", dom[node].data, dom[node].document)
    }

    #[test]
    fn the_tree_is_that_which_html5ever_builds() {
        let all: Vec<_> = NAMES.split_ascii_whitespace().collect();
        let mut plain_count = 0;
        for seed in 0..200_000 {
            let random = &mut fastrand::Rng::with_seed(seed);
            // With few names, an element is often within its like.
            let names = [(); 3].map(|()| all[random.usize(..all.len())]);
            let markup = random_markup(random, &names, seed as u32 % 6);
            let markup = &markup[..markup.floor_char_boundary(random.usize(..markup.len() * 8))];
            let (mut dom, around) = (Dom::default(), all[random.usize(..all.len())]);
            let document = dom.create_document();
            let context = dom.create_html_element(document, around.into());
            let Some(plain) = parse_plain_fragment(&mut dom, context, markup) else { continue };
            plain_count += usize::from(markup.contains("</"));
            let dom = Rc::new(RefCell::new(dom));
            let general = parse_any_fragment(&dom, context, markup, ShadowTemplates::Keep);
            let [plain, general] = [plain, general].map(|it| describe(&dom.borrow(), it));
            assert_eq!(plain, general, "{markup:?} in <{around}>");
        }
        assert!(plain_count > 3000, "only {plain_count} were plain");
    }
}
