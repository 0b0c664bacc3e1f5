//! `document.write`, `open` and `close`.
//!
//! <https://html.spec.whatwg.org/multipage/dynamic-markup-insertion.html#document-write-steps>

use std::rc::Rc;

use jsloop_dom::{DocumentParser, Dom, Written};

use super::loading::{Loading, Stage};
use crate::host::Scope;
use crate::webidl::{Call, Outcome};

/// As in Chromium, a write from deeper than this is ignored.
const DEEPEST_WRITE: u32 = 21;

#[derive(Default)]
pub(super) struct Writing {
    /// Whether a script that the parser met is running, and so has a place to write to.
    has_insertion_point: bool,
    /// Written text that waits behind a script which has yet to load.
    held: Vec<Written>,
    depth: u32,
    /// Whether the parser is `document.open`'s, and so has no end of input until `close`.
    pub(super) awaits_close: bool,
}

impl Writing {
    pub(super) fn is_within_parser(&self) -> bool {
        self.has_insertion_point || self.depth > 0
    }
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

    /// <https://html.spec.whatwg.org/multipage/dynamic-markup-insertion.html#document-open-steps>
    pub(super) fn open_document(&mut self) -> Outcome {
        self.require_page()?;
        if !self.document().loading.writing.is_within_parser() {
            self.erase_all_listeners();
            self.mutate(|dom| dom.replace_all(None, Dom::DOCUMENT));
            let parser = Rc::new(DocumentParser::new(self.host.dom.clone(), "", Dom::HTML));
            self.document().scripts.forget_those_of_the_parser();
            let loading = &mut self.document().loading;
            (loading.parser, loading.stage) = (Some(parser), Stage::AwaitingWrites);
            loading.writing.awaits_close = true;
        }
        self.ret(Dom::DOCUMENT)
    }

    pub(super) fn close_document(&mut self) -> Outcome {
        self.require_page()?;
        if std::mem::take(&mut self.document().loading.writing.awaits_close) {
            self.settle_opened_parser();
        }
        self.ret(())
    }

    pub(super) fn write_document(&mut self, markup: &str) -> Outcome {
        self.require_page()?;
        let current_parser = |scope: &Scope| {
            let Loading { parser, writing, .. } = &scope.document().loading;
            parser.clone().filter(|_| writing.awaits_close || writing.is_within_parser())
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
        let Some(parser) = current_parser(self).filter(|_| depth < DEEPEST_WRITE) else {
            return self.ret(());
        };
        if self.document().loading.is_waiting_with_input() {
            parser.append(parser.accept(markup));
        } else {
            self.document().loading.writing.depth = depth + 1;
            self.parse_written(&parser, parser.accept(markup));
            self.document().loading.writing.depth = depth;
            self.settle_opened_parser();
        }
        self.ret(())
    }
}

impl Loading {
    /// Whether the parser has stopped short, to go on in a later task.
    fn is_waiting_with_input(&self) -> bool {
        matches!(self.stage, Stage::Parsing | Stage::Blocked) && !self.writing.is_within_parser()
    }
}

impl Scope<'_> {
    pub(crate) fn is_parsing(&self) -> bool {
        self.document().loading.parser.is_some()
    }

    fn parse_written(&mut self, parser: &DocumentParser, written: Written) {
        while !self.document().scripts.is_blocking_parser() {
            let script = parser.parse_written(&written);
            self.react_to_mutations();
            let Some(script) = script else { return };
            self.prepare_script(script);
            if self.dom().element(script).is_some_and(|it| it.script_source().is_none()) {
                self.execute_written_script();
            }
        }
        self.document().loading.writing.held.push(written);
    }

    /// After a write or a close from outside the parser: it waits for a script or for more, or ends.
    fn settle_opened_parser(&mut self) {
        let (stage, awaits_close) = match &self.document().loading {
            it if it.writing.is_within_parser() || it.is_waiting_with_input() => return,
            it => (it.stage, it.writing.awaits_close),
        };
        if self.document().scripts.is_blocking_parser() {
            self.release_written();
            self.document().loading.stage = Stage::Blocked;
        } else if awaits_close {
            self.unblock_rendering_if_ready();
        } else if stage == Stage::AwaitingWrites || self.document().scripts.has_deferred() {
            self.stop_parsing();
        } else {
            // The document has loaded meanwhile, and does not do so again.
            self.finish_parser();
        }
    }

    /// For running a script that the parser has met.
    pub(super) fn with_insertion_point(&mut self, run: impl FnOnce(&mut Self)) {
        self.document().loading.writing.has_insertion_point = true;
        run(self);
        self.document().loading.writing.has_insertion_point = false;
        self.release_written();
    }

    fn release_written(&self) {
        let loading = &mut self.document().loading;
        let held = std::mem::take(&mut loading.writing.held);
        if let Some(parser) = &loading.parser {
            parser.put_back(held);
        }
    }
}
