//! Drives html5ever, pausing at each `</script>`.

mod sink;

use std::cell::RefCell;
use std::rc::Rc;

use html5ever::TokenizerResult;
use html5ever::driver::{ParseOpts, Parser, parse_document, parse_fragment_for_element};
use html5ever::tendril::TendrilSink;
use html5ever::tokenizer::BufferQueue;

use self::sink::Sink;
use crate::{Attribute, Dom, NodeId};

/// Why the parser stopped short of the end of its input.
#[derive(Debug)]
pub enum Pause {
    Script(NodeId),
    CustomElement(HeldElement),
}

/// An element as its constructor is to see it: before it has attributes, children or a parent.
#[derive(Debug)]
pub struct HeldElement {
    pub node: NodeId,
    attributes: Vec<Attribute>,
    parent: NodeId,
    next: Option<NodeId>,
}

impl HeldElement {
    pub fn restore_attributes(&self, dom: &mut Dom) {
        for Attribute { name, value } in self.attributes.iter().cloned() {
            dom.change_attribute(self.node, name, Some(value));
        }
    }

    /// The element is dropped if script has taken its place away.
    pub fn insert(&self, dom: &mut Dom) {
        let _ = dom.pre_insert(self.node, self.parent, self.next);
    }
}

/// Parses markup into the window's document. The [`Dom`] must not be borrowed during a call.
pub struct DocumentParser(Parser<Sink>);

/// Text for the parser, of which it may leave some.
#[derive(Default)]
pub struct Written(BufferQueue);

impl DocumentParser {
    pub fn new(dom: Rc<RefCell<Dom>>, markup: &str) -> Self {
        let parser = parse_document(Sink::new(dom, Dom::DOCUMENT), ParseOpts::default());
        parser.input_buffer.push_back(markup.into());
        Self(parser)
    }

    fn sink(&self) -> &Sink {
        &self.0.tokenizer.sink.sink
    }

    /// Parses the file's own markup. Returns `None` at its end.
    pub fn resume(&self, pauses_for_custom_elements: bool) -> Option<Pause> {
        let input = &self.0.input_buffer;
        if !pauses_for_custom_elements {
            return self.feed(input).map(Pause::Script);
        }
        while let Some(mut rest) = input.pop_front() {
            let length = rest.find('>').map_or(rest.len32(), |at| at as u32 + 1);
            let piece = BufferQueue::default();
            piece.push_back(rest.subtendril(0, length));
            rest.pop_front(length);
            input.push_front(rest);
            self.sink().holds_custom_elements.set(true);
            let script = self.feed(&piece);
            self.sink().holds_custom_elements.set(false);
            let pause =
                self.sink().held.take().map(Pause::CustomElement).or(script.map(Pause::Script));
            if pause.is_some() {
                return pause;
            }
        }
        None
    }

    fn feed(&self, input: &BufferQueue) -> Option<NodeId> {
        loop {
            match self.0.tokenizer.feed(input) {
                TokenizerResult::Script(script) => return Some(script),
                TokenizerResult::Done => return None,
                // The text was decoded before it came here.
                TokenizerResult::EncodingIndicator(_) => {}
            }
        }
    }

    /// Takes text from `document.write`.
    pub fn accept(&self, markup: &str) -> Written {
        self.sink()
            .written_lines
            .update(|lines| lines.saturating_add(markup.matches('\n').count() as u32));
        let written = Written::default();
        written.0.push_back(markup.into());
        written
    }

    /// Parses written text up to the next script's end tag, and returns that script.
    pub fn parse_written(&self, written: &Written) -> Option<NodeId> {
        self.feed(&written.0)
    }

    /// Puts what is left of these texts, in this order, ahead of the file's own markup.
    pub fn put_back(&self, texts: Vec<Written>) {
        let pieces: Vec<_> =
            texts.iter().flat_map(|it| std::iter::from_fn(|| it.0.pop_front())).collect();
        pieces.into_iter().rev().for_each(|piece| self.0.input_buffer.push_front(piece));
    }

    /// Takes the end of the file, which closes open elements and supplies missing ones.
    pub fn finish(&self) {
        self.0.tokenizer.end();
    }
}

/// Returns a new document, whose scripts will never run.
pub fn parse_html(dom: &Rc<RefCell<Dom>>, markup: &str) -> NodeId {
    let document = dom.borrow_mut().create_document();
    let mut options = ParseOpts::default();
    options.tree_builder.scripting_enabled = false;
    parse_document(Sink::new(dom.clone(), document), options).one(markup);
    document
}

/// Returns a new document. If the markup is not well formed, it holds a `parsererror` element.
pub fn parse_xml(dom: &Rc<RefCell<Dom>>, markup: &str) -> NodeId {
    let document = dom.borrow_mut().create_xml_document();
    let sink = Sink::new(dom.clone(), document);
    let error = sink.first_error.clone();
    xml5ever::driver::parse_document(sink, Default::default()).one(markup);
    let mut dom = dom.borrow_mut();
    if let Some(declaration) = dom[document].first_child.filter(|_| markup.starts_with("<?xml ")) {
        dom.remove(declaration);
    }
    let root = dom.document_element(document);
    if error.get().is_some() || root.is_none() {
        let report = dom.create_html_element(document, "parsererror".into());
        dom.set_text_content(report, error.get().cloned().unwrap_or_default());
        let parent = root.unwrap_or(document);
        let first = dom[parent].first_child;
        dom.insert(report, parent, first);
    }
    document
}

/// Returns a fragment of `context`'s document. Its scripts will never run.
///
/// <https://html.spec.whatwg.org/multipage/parsing.html#html-fragment-parsing-algorithm>
pub fn parse_fragment(dom: &Rc<RefCell<Dom>>, context: NodeId, markup: &str) -> NodeId {
    let fragment = {
        let mut dom = dom.borrow_mut();
        let document = dom[dom.markup_parent(context)].document;
        dom.create_fragment(document)
    };
    let sink = Sink::new(dom.clone(), fragment);
    parse_fragment_for_element(sink, ParseOpts::default(), context, true, None).one(markup);

    // The parser put everything under an `html` element.
    let mut dom = dom.borrow_mut();
    if let Some(html) = dom[fragment].first_child {
        dom.remove(html);
        while let Some(child) = dom[html].first_child {
            dom.insert(child, fragment, None);
        }
    }
    fragment
}
