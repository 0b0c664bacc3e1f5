//! `document.write`, `open` and `close`.
//!
//! <https://html.spec.whatwg.org/multipage/dynamic-markup-insertion.html#document-write-steps>

use std::rc::Rc;

use jsloop_dom::{DocumentParser, Dom, Written};

use super::loading::Stage;
use crate::host::Scope;
use crate::webidl::{Call, Outcome};

/// As in Chromium, a write from deeper than this is ignored.
const DEEPEST_WRITE: u32 = 21;

#[derive(Default)]
pub(super) struct Writing {
    /// Whether a script that the parser met is running, and so has a place to write to.
    pub(super) has_insertion_point: bool,
    /// Written text that waits behind a script which has yet to load.
    held: Vec<Written>,
    depth: u32,
    /// The parser that `document.open` made.
    opened: Option<Rc<DocumentParser>>,
}

impl Call<'_> {
    fn require_page(&mut self) -> boa_engine::JsResult<()> {
        match self.node()? {
            Dom::DOCUMENT => Ok(()),
            _ => Err(self.dom_exception(
                "NotSupportedError",
                "jsloop can write only to the window's document.",
            )),
        }
    }

    pub(super) fn open_document(&mut self) -> Outcome {
        self.require_page()?;
        if !self.document().loading.writing.has_insertion_point {
            self.mutate(|dom| dom.replace_all(None, Dom::DOCUMENT));
            let parser = Rc::new(DocumentParser::new(self.host.dom.clone(), "", Dom::HTML));
            let loading = &mut self.document().loading;
            (loading.parser, loading.writing.opened) = (None, Some(parser));
        }
        self.ret(Dom::DOCUMENT)
    }

    pub(super) fn close_document(&mut self) -> Outcome {
        self.require_page()?;
        let parser = self.document().loading.writing.opened.take();
        parser.iter().for_each(|it| it.finish());
        self.react_to_mutations();
        self.ret(())
    }

    pub(super) fn write_document(&mut self, markup: &str) -> Outcome {
        self.require_page()?;
        let current_parser = |scope: &Scope| {
            let loading = &scope.document().loading;
            loading
                .writing
                .opened
                .clone()
                .or(loading.parser.clone().filter(|_| loading.writing.has_insertion_point))
        };
        if current_parser(self).is_none() {
            let script = self.document().scripts.current;
            if script.is_some_and(|it| self.dom().has_attribute(it, "src")) {
                self.note_once(
                    "ignored document.write: a script that was loaded asynchronously cannot write",
                );
                return self.ret(());
            }
            self.open_document()?;
        }
        let depth = self.document().loading.writing.depth;
        if let Some(parser) = current_parser(self).filter(|_| depth < DEEPEST_WRITE) {
            self.document().loading.writing.depth = depth + 1;
            self.parse_written(&parser, parser.accept(markup));
            self.document().loading.writing.depth = depth;
        }
        self.ret(())
    }
}

impl Scope<'_> {
    pub(crate) fn is_parsing(&self) -> bool {
        let loading = &self.document().loading;
        loading.parser.is_some() || loading.writing.opened.is_some()
    }

    fn parse_written(&mut self, parser: &DocumentParser, written: Written) {
        let is_opened = self.document().loading.writing.opened.is_some();
        while is_opened || !self.document().scripts.is_blocking_parser() {
            let script = parser.parse_written(&written);
            self.react_to_mutations();
            let Some(script) = script else { return };
            if is_opened || self.document().loading.stage > Stage::Blocked {
                self.dom_mut().update_script(script, |it| it.parser_inserted = false);
            }
            self.prepare_script(script);
            if self.dom().element(script).is_some_and(|it| it.script_source().is_none()) {
                self.execute_written_script();
            }
        }
        self.document().loading.writing.held.push(written);
    }

    /// Called when the script that the parser met has ended.
    pub(super) fn release_written(&self) {
        let loading = &mut self.document().loading;
        let held = std::mem::take(&mut loading.writing.held);
        if let Some(parser) = &loading.parser {
            parser.put_back(held);
        }
    }
}
