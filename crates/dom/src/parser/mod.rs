//! Drives html5ever, pausing at each `</script>`.

mod sink;

use std::cell::RefCell;
use std::rc::Rc;

use html5ever::TokenizerResult;
use html5ever::driver::{ParseOpts, Parser, parse_document, parse_fragment_for_element};
use html5ever::tendril::TendrilSink;

use self::sink::Sink;
use crate::{Dom, NodeId};

/// Parses markup into the window's document. The [`Dom`] must not be borrowed during a call.
pub struct DocumentParser(Parser<Sink>);

impl DocumentParser {
    pub fn new(dom: Rc<RefCell<Dom>>, markup: &str) -> Self {
        let parser = parse_document(Sink::new(dom, Dom::DOCUMENT), ParseOpts::default());
        parser.input_buffer.push_back(markup.into());
        Self(parser)
    }

    /// Parses up to the next script's end tag and returns that script, or `None` at the end.
    pub fn next_script(&self) -> Option<NodeId> {
        loop {
            match self.0.tokenizer.feed(&self.0.input_buffer) {
                TokenizerResult::Script(script) => return Some(script),
                TokenizerResult::Done => return None,
                // The text was decoded before it came here.
                TokenizerResult::EncodingIndicator(_) => {}
            }
        }
    }

    /// Takes the end of the file, which closes open elements and supplies missing ones.
    pub fn finish(self) {
        self.0.finish();
    }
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
