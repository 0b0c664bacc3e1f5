//! A document's way from its first byte to its `load` event.

use std::rc::Rc;
use std::time::Duration;

use jsloop_dom::{DocumentParser, Dom, Pause};
use jsloop_engine::SourceText;
use jsloop_event_loop::{Freedom, TaskSource};

use super::document_write::Writing;
use crate::Source;
use crate::dom::{EVENT, Flags, construct_event, field, fields};
use crate::host::Scope;
use crate::source::Kind;
use crate::webidl::Interface;

pub(super) static PAGE_TRANSITION_EVENT: Interface =
    Interface::new("PageTransitionEvent", &[&[field("persisted", fields::BOOLEAN)]])
        .extends(&EVENT)
        .constructor(1, construct_event);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    /// After `document.open`, the parser has had all that was written.
    AwaitingWrites,
    /// The parser is running, or a task to resume it is queued.
    #[default]
    Parsing,
    /// The parser waits for a script, or the script for style sheets.
    Blocked,
    RunningDeferredScripts,
    FiringContentLoaded,
    AwaitingResources,
    Complete,
}

#[derive(Default)]
pub(super) struct Loading {
    pub(super) stage: Stage,
    pub(super) parser: Option<Rc<DocumentParser>>,
    pub(super) writing: Writing,
    /// Resources that delay the `load` event.
    delays: u32,
    /// Style sheets that scripts and the first frame wait for.
    pub(super) blocking_sheets: u32,
    is_firing_load: bool,
    has_loaded: bool,
}

impl Loading {
    pub(super) fn ready_state(&self) -> &'static str {
        match self.stage {
            Stage::AwaitingWrites | Stage::Parsing | Stage::Blocked => "loading",
            Stage::Complete => "complete",
            _ => "interactive",
        }
    }
}

impl Scope<'_> {
    pub(crate) fn load_document(&mut self, &Source { ref text, kind, .. }: &Source) {
        let access = self.host.loader.borrow().access.clone();
        self.add_policies_from(&access.page_headers, &access.page);
        // The parser would do this anyway; done first, its lines and ours are the same.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let file = SourceText::whole_file(&self.document().file_name, &text);
        self.keep_file(&file);
        let (markup, content_type) = match kind {
            Kind::Markup(content_type) => (text.as_str(), content_type),
            _ => ("<!doctype html><body>", Dom::HTML),
        };
        let parser = DocumentParser::new(self.host.dom.clone(), markup, content_type);
        self.document().loading.parser = Some(Rc::new(parser));
        self.events().set_render_blocked(true);
        self.queue_task("start of parsing", TaskSource::Networking, move |scope| {
            if !matches!(kind, Kind::Markup(_)) {
                scope.parse_to_next_script();
            }
            match kind {
                Kind::Script => scope.with_insertion_point(|it| drop(it.run_classic_script(file))),
                Kind::Module => scope.defer_module(file),
                Kind::Markup(_) => {}
            }
            scope.parse();
        });
    }

    fn queue_parsing(&self) {
        self.queue_parser_task("rest of parsing", |scope| scope.parse());
    }

    /// The steps are dropped if `document.open` has replaced the parser by then.
    fn queue_parser_task(&self, name: &'static str, steps: fn(&mut Scope)) {
        self.queue_task(name, TaskSource::Networking, move |scope| {
            if scope.document().loading.stage == Stage::Parsing {
                steps(scope);
            }
        });
    }

    /// Parses, and runs the scripts that it meets, until it has to wait or chooses to.
    fn parse(&mut self) {
        let started = self.now();
        loop {
            let has_more =
                self.document().scripts.is_blocking_parser() || self.parse_to_next_script();
            if self.document().loading.stage != Stage::Parsing {
                return;
            } else if !has_more && self.document().loading.writing.awaits_close {
                self.document().loading.stage = Stage::AwaitingWrites;
                return self.unblock_rendering_if_ready();
            } else if !has_more {
                // Deviation: as in Chromium, the end is one task, and zero-delay timers come first.
                return self.queue_parser_task("end of parsing", |scope| scope.stop_parsing());
            }
            if self.parser_yields(started) {
                return self.queue_parsing();
            }
            if !self.document().scripts.is_blocking_parser() {
                continue;
            }
            let Some(was_awaited) = self.execute_parser_blocking_script() else {
                return self.document().loading.stage = Stage::Blocked;
            };
            if was_awaited || self.parser_yields(started) {
                return self.queue_parsing();
            }
        }
    }

    /// Returns false at the end of the markup.
    fn parse_to_next_script(&mut self) -> bool {
        let script = loop {
            let Some(parser) = self.document().loading.parser.clone() else { return false };
            match parser.resume(self.has_custom_elements()) {
                Some(Pause::CustomElement(element)) => self.construct_for_parser(element),
                Some(Pause::Script(script)) => break Some(script),
                None => break None,
            }
        };
        self.react_to_mutations();
        let Some(script) = script else { return false };
        self.unblock_rendering_if_ready();
        self.perform_a_microtask_checkpoint();
        self.prepare_script(script);
        true
    }

    fn parser_yields(&self, started: Duration) -> bool {
        let in_body = self.dom().body(Dom::DOCUMENT).is_some();
        let parsing_for = self.host.clock.last_read().saturating_sub(started);
        self.describe_surroundings();
        let policy = &mut **self.host.policy.borrow_mut();
        Freedom::ParserYields { parsing_for, in_body }.taken_by(policy)
            || self.events().parser_is_overtaken(self.now(), policy)
    }

    /// <https://html.spec.whatwg.org/multipage/dom.html#render-blocked>
    pub(super) fn unblock_rendering_if_ready(&self) {
        let loading = &self.document().loading;
        let has_content =
            loading.stage > Stage::Blocked || self.dom().body(Dom::DOCUMENT).is_some();
        if has_content && loading.blocking_sheets == 0 {
            self.events().set_render_blocked(false);
        }
    }

    pub(super) fn finish_parser(&mut self) {
        let parser = self.document().loading.parser.take();
        parser.iter().for_each(|it| it.finish());
        self.react_to_mutations();
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#stop-parsing>
    pub(super) fn stop_parsing(&mut self) {
        self.finish_parser();
        self.perform_a_microtask_checkpoint();
        self.document().loading.stage = Stage::RunningDeferredScripts;
        self.fire(Dom::DOCUMENT, "readystatechange", Flags::NONE);
        self.continue_loading();
    }

    pub(super) fn delay_load_event(&self) {
        self.document().loading.delays += 1;
    }

    /// Called when something that [delayed the load event](Self::delay_load_event) is done.
    pub(super) fn resource_finished(&mut self) {
        self.document().loading.delays -= 1;
        self.continue_loading();
    }

    /// Goes as far as what has arrived allows.
    fn continue_loading(&mut self) {
        self.unblock_rendering_if_ready();
        let stage = |scope: &Self| scope.document().loading.stage;
        if stage(self) == Stage::Blocked && self.execute_parser_blocking_script().is_some() {
            self.document().loading.stage = Stage::Parsing;
            self.queue_parsing();
        }
        if stage(self) == Stage::RunningDeferredScripts && self.execute_deferred_scripts() {
            self.document().loading.stage = Stage::FiringContentLoaded;
            self.scroll_to_fragment();
            self.fire(Dom::DOCUMENT, "DOMContentLoaded", Flags::BUBBLES);
            // Deviation: as in Chromium, a document that a listener has left open loads all the same.
            if matches!(stage(self), Stage::FiringContentLoaded | Stage::AwaitingWrites) {
                self.document().loading.stage = Stage::AwaitingResources;
            }
        }
        if stage(self) == Stage::AwaitingResources && self.document().loading.delays == 0 {
            self.document().loading.stage = Stage::Complete;
            self.fire(Dom::DOCUMENT, "readystatechange", Flags::NONE);
            self.fire_load_event();
        }
    }

    /// Not within itself, as when a listener opens and closes the document.
    fn fire_load_event(&mut self) {
        if std::mem::replace(&mut self.document().loading.is_firing_load, true) {
            return;
        }
        self.fire_for_document(&EVENT, "load", Flags::NONE);
        self.fire_for_document(&PAGE_TRANSITION_EVENT, "pageshow", Flags::BUBBLES_AND_CANCELABLE);
        self.document().loading.is_firing_load = false;
        if !std::mem::replace(&mut self.document().loading.has_loaded, true) {
            self.start_actions();
        }
    }
}
