//! `document.write`, `open` and `close`.
//!
//! <https://html.spec.whatwg.org/multipage/dynamic-markup-insertion.html#document-write-steps>

use std::rc::Rc;

use jsloop_dom::{DocumentParser, Dom, Pause, Written};

use super::document::Document;
use super::loading::{
    Loading, Stage, create_parser, finish_parser, stop_parsing, unblock_rendering_if_ready,
};
use crate::agent::Scope;
use crate::html::elements::custom_elements::construction::construct_for_parser;
use crate::html::navigation::fetching::cancel_fetch;
use crate::html::navigation::history::add_history_entry;
use crate::html::scripting::script_element::{execute_written_script, prepare_script};
use crate::outside::control::News;
use crate::realm::webidl::{Call, Outcome};
use crate::realm::wrappers::Wrappers;

/// As in Chromium, a write from deeper than this is ignored.
const DEEPEST_WRITE: u32 = 21;

#[derive(Default)]
pub(crate) struct Writing {
    /// Whether a script that the parser met is running, and so has a place to write to.
    has_insertion_point: bool,
    /// Written text that waits behind a script which has yet to load.
    held: Vec<Written>,
    depth: u32,
    /// <https://html.spec.whatwg.org/multipage/dynamic-markup-insertion.html#throw-on-dynamic-markup-insertion-counter>
    refusals: u32,
    /// Whether the parser is `document.open`'s, and so has no end of input until `close`.
    pub(crate) awaits_close: bool,
}

impl Writing {
    pub(crate) fn is_within_parser(&self) -> bool {
        self.has_insertion_point || self.depth > 0
    }
}

fn require_writable(c: &mut Call) -> boa_engine::JsResult<()> {
    if c.node()? != c.document() {
        let message = "jsloop can write only to the window's document.";
        Err(c.dom_exception("NotSupportedError", message))
    } else if Document::of(c).loading.writing.refusals > 0 {
        let method = c.member.trim_end_matches("ln");
        let problem = format!("Custom Element constructor should not use {method}()");
        Err(c.exception("InvalidStateError", &problem))
    } else {
        Ok(())
    }
}

/// Runs steps during which `open`, `write` and `close` throw.
pub(crate) fn without_markup_insertion(scope: &mut Scope, steps: impl FnOnce(&mut Scope)) {
    Document::of(scope).loading.writing.refusals += 1;
    steps(scope);
    Document::of(scope).loading.writing.refusals -= 1;
}

/// <https://html.spec.whatwg.org/multipage/dynamic-markup-insertion.html#document-open-steps>
pub(crate) fn open_document(c: &mut Call) -> Outcome {
    require_writable(c)?;
    if !Document::of(c).loading.writing.is_within_parser() && !is_being_left(c) {
        cancel_fetch(c);
        erase_all_listeners(c);
        let document = c.document();
        c.mutate(|dom| dom.replace_all(None, document));
        take_url_of_caller(c);
        c.tell_controller(|| News::Reopened);
        Document::of(c).is_initial_blank = false;
        let parser = Rc::new(create_parser(c, "", Dom::HTML));
        Document::of(c).scripts.forget_those_of_the_parser();
        let loading = &mut Document::of(c).loading;
        (loading.parser, loading.stage) = (Some(parser), Stage::AwaitingWrites);
        loading.writing.awaits_close = true;
    }
    c.ret(c.document())
}

fn is_being_left(scope: &Scope) -> bool {
    Document::of(scope).is_leaving && !scope.realm.is_closed()
}

fn take_url_of_caller(scope: &Scope) {
    if let Some(caller) = scope.incumbent_realm().filter(|_| !scope.realm.is_closed()) {
        let mut url = caller.url();
        url.set_fragment(None);
        add_history_entry(scope, url, None, true);
    }
}

pub(crate) fn close_document(c: &mut Call) -> Outcome {
    require_writable(c)?;
    if std::mem::take(&mut Document::of(c).loading.writing.awaits_close) {
        settle_opened_parser(c);
    }
    c.ret(())
}

pub(crate) fn write_document(c: &mut Call, markup: &str) -> Outcome {
    require_writable(c)?;
    let current_parser = |scope: &Scope| {
        let Loading { parser, writing, .. } = &Document::of(scope).loading;
        parser.clone().filter(|_| writing.awaits_close || writing.is_within_parser())
    };
    if current_parser(c).is_none() {
        let script = Document::of(c).scripts.current;
        if script.is_some_and(|it| c.dom().has_attribute(it, "src")) {
            c.note_once(
                "ignored document.write: a script that was loaded asynchronously cannot write",
            );
            return c.ret(());
        }
        open_document(c)?;
    }
    let depth = Document::of(c).loading.writing.depth;
    let Some(parser) = current_parser(c).filter(|_| depth < DEEPEST_WRITE) else {
        return c.ret(());
    };
    if Document::of(c).loading.is_waiting_with_input() {
        parser.append(parser.accept(markup));
    } else {
        Document::of(c).loading.writing.depth = depth + 1;
        parse_written(c, &parser, parser.accept(markup));
        Document::of(c).loading.writing.depth = depth;
        settle_opened_parser(c);
    }
    c.ret(())
}

impl Loading {
    /// Whether the parser has stopped short, to go on in a later task.
    fn is_waiting_with_input(&self) -> bool {
        matches!(self.stage, Stage::Parsing | Stage::Blocked) && !self.writing.is_within_parser()
    }
}

pub(crate) fn is_parsing(scope: &Scope) -> bool {
    Document::of(scope).loading.parser.is_some()
}

fn parse_written(scope: &mut Scope, parser: &DocumentParser, written: Written) {
    while !Document::of(scope).scripts.is_blocking_parser() {
        let pause = parser.parse_written(&written);
        scope.react_to_mutations();
        let script = match pause {
            Some(Pause::Script(script)) => script,
            Some(Pause::CustomElement(element)) => {
                construct_for_parser(scope, parser, element);
                continue;
            }
            Some(Pause::Iframe) => continue,
            None => return,
        };
        prepare_script(scope, script);
        if scope.dom().element(script).is_some_and(|it| it.script_source().is_none()) {
            execute_written_script(scope);
        }
    }
    Document::of(scope).loading.writing.held.push(written);
}

/// After a write or a close from outside the parser: it waits for a script or for more, or ends.
fn settle_opened_parser(scope: &mut Scope) {
    let (stage, awaits_close) = match &Document::of(scope).loading {
        it if it.writing.is_within_parser() || it.is_waiting_with_input() => return,
        it => (it.stage, it.writing.awaits_close),
    };
    if Document::of(scope).scripts.is_blocking_parser() {
        release_written(scope);
        Document::of(scope).loading.stage = Stage::Blocked;
    } else if awaits_close {
        unblock_rendering_if_ready(scope);
    } else if stage == Stage::AwaitingWrites || Document::of(scope).scripts.has_deferred() {
        stop_parsing(scope);
    } else {
        // The document has loaded meanwhile, and does not do so again.
        finish_parser(scope);
    }
}

/// For running a script that the parser has met.
pub(crate) fn with_insertion_point(scope: &mut Scope, run: impl FnOnce(&mut Scope)) {
    Document::of(scope).loading.writing.has_insertion_point = true;
    run(scope);
    Document::of(scope).loading.writing.has_insertion_point = false;
    release_written(scope);
}

fn release_written(scope: &Scope) {
    let loading = &mut Document::of(scope).loading;
    let held = std::mem::take(&mut loading.writing.held);
    if let Some(parser) = &loading.parser {
        parser.put_back(held);
    }
}

/// Those of the window, and of every node in its document.
pub(crate) fn erase_all_listeners(scope: &Scope) {
    let known: Vec<_> = scope.shared::<Wrappers>().nodes.iter().cloned().collect();
    let is_here =
        |node| scope.dom()[node].connected && scope.dom()[node].document == scope.document();
    let in_page = known.into_iter().filter(|it| is_here(it.0)).map(|it| it.1);
    for target in in_page.chain([scope.window()]).filter_map(|it| scope.target_of(it)) {
        target.borrow_mut().data_mut().listeners.clear();
    }
}
