//! Drives html5ever, pausing at each `</script>`.

mod plain;
mod sink;
mod tokenizer;
mod xml;

use std::cell::RefCell;
use std::rc::Rc;

use html5ever::TokenizerResult;
use html5ever::driver::{ParseOpts, parse_document, parse_fragment_for_element};
use html5ever::tokenizer::BufferQueue;

use self::plain::parse_plain_fragment;
use self::sink::Sink;
use self::tokenizer::{Tokenizer, put_back, queue_of, script_of};
pub use self::xml::{parse_xml, parse_xml_fragment};
use crate::{Attribute, Dom, NodeData, NodeId};

/// The parser's work for each tag grows with the depth. Chromium flattens what is below 512.
pub const DEEPEST_MARKUP: usize = 5000;

/// Why the parser stopped short of the end of its input.
#[derive(Debug)]
pub enum Pause {
    Script(NodeId),
    CustomElement(HeldElement),
    /// An iframe has just been inserted, and may load before the next tag is parsed.
    Iframe,
}

/// Whether a `<template>` with a `shadowrootmode` becomes a shadow root.
///
/// <https://dom.spec.whatwg.org/#document-allow-declarative-shadow-roots>
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShadowTemplates {
    Attach,
    Keep,
}

/// An element that has a definition, before it has attributes, children or a parent.
#[derive(Debug)]
pub struct HeldElement {
    pub node: NodeId,
    attributes: Vec<Attribute>,
    parent: NodeId,
    next: Option<NodeId>,
}

impl HeldElement {
    pub fn append_attributes(&mut self, dom: &mut Dom) {
        for Attribute { name, value } in self.attributes.drain(..) {
            dom.change_attribute(self.node, name, Some(value));
        }
    }

    /// The element is dropped if script has taken its place away.
    pub fn insert(&self, dom: &mut Dom) {
        let _ = dom.pre_insert(self.node, self.parent, self.next);
    }
}

/// Parses markup into a window's document. The [`Dom`] must not be borrowed during a call.
pub struct DocumentParser {
    tokenizer: Tokenizer,
    input: BufferQueue,
}

/// Text for the parser, of which it may leave some.
#[derive(Default)]
pub struct Written(BufferQueue);

impl DocumentParser {
    pub fn new(
        dom: Rc<RefCell<Dom>>,
        document: NodeId,
        markup: &str,
        content_type: &'static str,
        has_scripting: bool,
    ) -> Self {
        dom.borrow_mut().node_mut(document).data =
            NodeData::Document { quirks: false, content_type };
        let tokenizer = match content_type {
            Dom::HTML => for_html(Sink::new(dom, document, ShadowTemplates::Attach), has_scripting),
            _ => for_xml(Sink::new(dom, document, ShadowTemplates::Keep)),
        };
        Self { tokenizer, input: queue_of(markup) }
    }

    /// An iframe's `srcdoc` is never in quirks mode.
    pub fn for_srcdoc(
        dom: Rc<RefCell<Dom>>,
        document: NodeId,
        markup: &str,
        has_scripting: bool,
    ) -> Self {
        let mut options = options(has_scripting);
        options.tree_builder.iframe_srcdoc = true;
        let sink = Sink::new(dom, document, ShadowTemplates::Attach);
        Self {
            tokenizer: Tokenizer::Html(parse_document(sink, options).into()),
            input: queue_of(markup),
        }
    }

    fn sink(&self) -> &Sink {
        self.tokenizer.sink()
    }

    /// Parses the file's own markup. Returns `None` at its end.
    pub fn resume(&self) -> Option<Pause> {
        self.parse_to_next_pause(&self.input)
    }

    fn parse_to_next_pause(&self, input: &BufferQueue) -> Option<Pause> {
        let sink = self.sink();
        let may_hold = sink.has_definitions();
        loop {
            sink.holds_custom_elements.set(may_hold);
            let result = self.tokenizer.feed_piece(input, may_hold);
            sink.holds_custom_elements.set(false);
            if let Some(script) = script_of(result?) {
                sink.release_held_element();
                return Some(Pause::Script(script));
            } else if let Some(element) = sink.held.take() {
                return Some(Pause::CustomElement(element));
            } else if sink.has_made_iframe.take() {
                return Some(Pause::Iframe);
            }
        }
    }

    /// Goes on with the element that a constructor has returned, in place of the one that was held.
    pub fn substitute(&self, held: &mut HeldElement, constructed: NodeId) {
        self.sink().substitute(std::mem::replace(&mut held.node, constructed), constructed);
    }

    /// Takes text from `document.write`.
    pub fn accept(&self, markup: &str) -> Written {
        self.sink()
            .written_lines
            .update(|lines| lines.saturating_add(markup.matches('\n').count() as u32));
        Written(queue_of(markup))
    }

    /// Returns `None` at the end of the text.
    pub fn parse_written(&self, written: &Written) -> Option<Pause> {
        self.parse_to_next_pause(&written.0)
    }

    /// Puts what is left of these texts, in this order, ahead of the file's own markup.
    pub fn put_back(&self, texts: Vec<Written>) {
        put_back(texts.iter().map(|it| &it.0), &self.input);
    }

    /// Puts text behind all the markup that waits.
    pub fn append(&self, text: Written) {
        std::iter::from_fn(|| text.0.pop_front()).for_each(|it| self.input.push_back(it));
    }

    /// Takes the end of the file, which closes open elements and supplies missing ones.
    pub fn finish(&self) {
        self.tokenizer.end();
    }
}

fn options(has_scripting: bool) -> ParseOpts {
    let mut options = ParseOpts::default();
    options.tree_builder.scripting_enabled = has_scripting;
    // It would be looked for at the start of every piece.
    options.tokenizer.discard_bom = false;
    options
}

fn for_html(sink: Sink, has_scripting: bool) -> Tokenizer {
    Tokenizer::Html(parse_document(sink, options(has_scripting)).into())
}

fn for_xml(sink: Sink) -> Tokenizer {
    Tokenizer::Xml(xml5ever::driver::parse_document(sink, Default::default()).into())
}

/// The first label in a `<meta>` element that `accept` takes.
pub fn declared_encoding<T>(markup: &str, accept: impl Fn(&str) -> Option<T>) -> Option<T> {
    let dom = Rc::<RefCell<Dom>>::default();
    let document = dom.borrow_mut().open_page();
    let sink = Sink::new(dom, document, ShadowTemplates::Keep);
    let (tokenizer, input) = (for_html(sink, false), queue_of(markup));
    std::iter::from_fn(|| tokenizer.feed_piece(&input, false)).find_map(|result| match result {
        TokenizerResult::EncodingIndicator(label) => accept(&label),
        _ => None,
    })
}

/// Returns a new document, whose scripts will never run.
pub fn parse_html(dom: &Rc<RefCell<Dom>>, markup: &str, templates: ShadowTemplates) -> NodeId {
    let document = dom.borrow_mut().create_document();
    for_html(Sink::new(dom.clone(), document, templates), false).parse_whole(markup);
    document
}

/// Returns a fragment of `context`'s document. Its scripts will never run.
///
/// <https://html.spec.whatwg.org/multipage/parsing.html#html-fragment-parsing-algorithm>
pub fn parse_fragment(
    dom: &Rc<RefCell<Dom>>,
    context: NodeId,
    markup: &str,
    templates: ShadowTemplates,
) -> NodeId {
    let plain = parse_plain_fragment(&mut dom.borrow_mut(), context, markup);
    plain.unwrap_or_else(|| parse_any_fragment(dom, context, markup, templates))
}

fn parse_any_fragment(
    dom: &Rc<RefCell<Dom>>,
    context: NodeId,
    markup: &str,
    templates: ShadowTemplates,
) -> NodeId {
    let fragment = {
        let mut dom = dom.borrow_mut();
        let document = dom[dom.markup_parent(context)].document;
        dom.create_fragment(document)
    };
    let sink = Sink::new(dom.clone(), fragment, templates);
    let parser = parse_fragment_for_element(sink, options(true), context, true, None);
    Tokenizer::Html(parser.into()).parse_whole(markup);

    // The parser put everything under an `html` element, which may as well be the fragment.
    let mut dom = dom.borrow_mut();
    let Some(html) = dom[fragment].first_child else { return fragment };
    dom.remove(html);
    dom.discard(fragment);
    dom.node_mut(html).data = NodeData::Fragment { host: None };
    html
}
