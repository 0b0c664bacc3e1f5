//! A document's way from its first byte to its `load` event.

use std::rc::Rc;
use std::time::Duration;

use jsloop_dom::{DocumentParser, Dom, Pause};
use jsloop_engine::Dialect;
use jsloop_engine::SourceText;
use jsloop_event_loop::{Freedom, TaskSource};
use url::Position;

use super::document::Document;
use super::document_write::{Writing, with_insertion_point};
use crate::agent::Scope;
use crate::agent::steering::describe_surroundings;
use crate::dom::dispatch::{Flags, fire, fire_for_document};
use crate::dom::event::{EVENT, construct_event, field, fields};
use crate::html::elements::custom_elements::construction::construct_for_parser;
use crate::html::elements::iframe::{fire_iframe_load_event, stop_delaying_parent};
use crate::html::input::playing::start_actions;
use crate::html::navigation::commit::NavigationType;
use crate::html::navigation::fetching::is_fetching;
use crate::html::navigation::fragments::scroll_to_fragment;
use crate::html::navigation::navigable::Navigable;
use crate::html::navigation::refresh::{add_refresh, start_refresh};
use crate::html::navigation::sandbox::{Permission, Sandbox};
use crate::html::navigation::timing::{Milestone, reach};
use crate::html::navigation::traversal::{restore_controls, restore_scroll_position};
use crate::html::rendering::animation_events::style_for_animations;
use crate::html::rendering::next_frame::effect_of_frame;
use crate::html::scripting::csp::add_policies_from;
use crate::html::scripting::script_element::{
    defer_module, execute_deferred_scripts, execute_parser_blocking_script, prepare_script,
};
use crate::outside::control::News;
use crate::outside::fetch::headers;
use crate::outside::source::{Kind, Source};
use crate::realm::resource_timing::tell_of_timings;
use crate::realm::webidl::Interface;

pub(crate) static PAGE_TRANSITION_EVENT: Interface =
    Interface::new("PageTransitionEvent", &[&[field("persisted", fields::BOOLEAN)]])
        .extends(&EVENT)
        .constructor(1, construct_event);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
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
pub(crate) struct Loading {
    pub(crate) stage: Stage,
    pub(crate) parser: Option<Rc<DocumentParser>>,
    pub(crate) writing: Writing,
    /// Resources that delay the `load` event.
    delays: u32,
    /// Style sheets that scripts and the first frame wait for.
    pub(crate) blocking_sheets: u32,
    /// Style sheets that the parser waits for.
    pub(crate) sheets_in_body: u32,
    is_parser_paused: bool,
    /// Scripts and sheets that the first frame waits for, having `blocking="render"`.
    pub(crate) render_blockers: u32,
    is_firing_load: bool,
    has_loaded: bool,
    /// Whether its iframe has fired `load` for it.
    pub(crate) has_told_container: bool,
}

impl Loading {
    pub(crate) fn complete() -> Self {
        Self { stage: Stage::Complete, has_loaded: true, ..Self::default() }
    }

    /// Whether the `load` event is over.
    pub(crate) fn has_finished(&self) -> bool {
        self.stage == Stage::Complete && self.has_loaded && !self.is_firing_load
    }

    pub(crate) fn ready_state(&self) -> &'static str {
        match self.stage {
            Stage::AwaitingWrites | Stage::Parsing | Stage::Blocked => "loading",
            Stage::Complete => "complete",
            _ => "interactive",
        }
    }
}

pub(crate) fn load_document(scope: &mut Scope, &Source { ref text, kind, .. }: &Source) {
    let access = scope.realm.access();
    add_policies_from(scope, &access.page_headers, &access.page);
    if let Some(content) = headers::get(&access.page_headers, "refresh") {
        add_refresh(scope, &content);
    }
    if Document::of(scope).is_initial_blank {
        create_parser(scope, "", Dom::HTML).finish();
        return Document::of(scope).loading = Loading::complete();
    }
    // The parser would do this anyway; done first, its lines and ours are the same.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    tell_apart_from_namesakes(scope);
    let file = SourceText::whole_file(&scope.realm.file_name(), &text);
    scope.keep_file(&file);
    if !matches!(kind, Kind::Markup(_)) {
        scope.note_source_map(&file);
    }
    let parser = match kind {
        Kind::Markup(content_type) => create_parser(scope, &text, content_type),
        _ => create_parser(scope, "<!doctype html><body>", Dom::HTML),
    };
    Document::of(scope).loading.parser = Some(Rc::new(parser));
    set_render_blocked(scope, true);
    scope.queue_task("start of parsing", TaskSource::Networking, move |scope| {
        if Document::of(scope).loading.stage != Stage::Parsing {
            return;
        }
        if !matches!(kind, Kind::Markup(_)) {
            parse_to_next_script(scope);
        }
        match kind {
            Kind::Script if is_module_in_dialect(&file) => defer_module(scope, file),
            Kind::Script => with_insertion_point(scope, |it| drop(it.run_classic_script(file))),
            Kind::Module => defer_module(scope, file),
            Kind::Markup(_) => {}
        }
        parse(scope);
    });
}

/// TypeScript's and JSX's extensions do not tell a script from a module.
fn is_module_in_dialect(file: &SourceText) -> bool {
    Dialect::of(&file.start.url).is_some_and(|dialect| dialect.is_module(&file.text))
}

pub(super) fn create_parser(
    scope: &Scope,
    markup: &str,
    content_type: &'static str,
) -> DocumentParser {
    let (dom, document) = (scope.agent.dom.clone(), scope.document());
    let has_scripting = Sandbox::of(scope).allows(Permission::Scripts);
    match scope.realm.url()[..Position::AfterPath] == *"about:srcdoc" {
        true => DocumentParser::for_srcdoc(dom, document, markup, has_scripting),
        false => DocumentParser::new(dom, document, markup, content_type, has_scripting),
    }
}

/// Every `srcdoc` has the same URL, but a line must be quoted from the right one.
fn tell_apart_from_namesakes(scope: &Scope) {
    let name = scope.realm.file_name();
    let is_free = |name: &Rc<str>| {
        scope
            .agent
            .find_realm(|realm| realm.owner != scope.realm.owner && realm.file_name() == *name)
            .is_none()
    };
    if name.starts_with("about:") && !is_free(&name) {
        let free = (2..).map(|number| format!("{name}#{number}").into()).find(is_free);
        free.into_iter().for_each(|name| scope.realm.set_file_name(name));
    }
}

/// Another document does not hold up the frames of the one that is seen.
fn set_render_blocked(scope: &Scope, is_blocked: bool) {
    if Navigable::of(scope).is_the_page() {
        scope.events().set_render_blocked(is_blocked);
    }
}

fn queue_parsing(scope: &Scope) {
    queue_parser_task(scope, "rest of parsing", parse);
}

/// The steps are dropped if `document.open` has replaced the parser by then.
fn queue_parser_task(scope: &Scope, name: &'static str, steps: fn(&mut Scope)) {
    scope.queue_task(name, TaskSource::Networking, move |scope| {
        if Document::of(scope).loading.stage == Stage::Parsing {
            steps(scope);
        }
    });
}

/// Parses, and runs the scripts that it meets, until it has to wait or chooses to.
fn parse(scope: &mut Scope) {
    let started = scope.now();
    loop {
        let has_more =
            Document::of(scope).scripts.is_blocking_parser() || parse_to_next_script(scope);
        if Document::of(scope).loading.stage != Stage::Parsing {
            return;
        } else if Document::of(scope).loading.sheets_in_body > 0 {
            Document::of(scope).loading.is_parser_paused = true;
            return unblock_rendering_if_ready(scope);
        } else if !has_more && Document::of(scope).loading.writing.awaits_close {
            Document::of(scope).loading.stage = Stage::AwaitingWrites;
            return unblock_rendering_if_ready(scope);
        } else if !has_more {
            // Deviation: as in Chromium, the end is one task, and zero-delay timers come first.
            return queue_parser_task(scope, "end of parsing", stop_parsing);
        }
        if parser_yields(scope, started) {
            return queue_parsing(scope);
        }
        if !Document::of(scope).scripts.is_blocking_parser() {
            continue;
        }
        let Some(was_awaited) = execute_parser_blocking_script(scope) else {
            return Document::of(scope).loading.stage = Stage::Blocked;
        };
        if Document::of(scope).loading.stage == Stage::Complete {
            return;
        }
        if was_awaited || parser_yields(scope, started) {
            return queue_parsing(scope);
        }
    }
}

/// Called when a sheet in the body has loaded.
pub(crate) fn resume_parser_after_sheet(scope: &Scope) {
    let mut document = Document::of(scope);
    document.loading.sheets_in_body -= 1;
    if document.loading.sheets_in_body == 0
        && std::mem::take(&mut document.loading.is_parser_paused)
    {
        drop(document);
        queue_parsing(scope);
    }
}

/// Returns false at the end of the markup.
fn parse_to_next_script(scope: &mut Scope) -> bool {
    let script = loop {
        let Some(parser) = Document::of(scope).loading.parser.clone() else { return false };
        match parser.resume() {
            Some(Pause::CustomElement(element)) => construct_for_parser(scope, &parser, element),
            Some(Pause::Iframe) => scope.react_to_mutations(),
            Some(Pause::Script(script)) => break Some(script),
            None => break None,
        }
    };
    scope.react_to_mutations();
    let Some(script) = script else { return false };
    unblock_rendering_if_ready(scope);
    scope.perform_a_microtask_checkpoint();
    prepare_script(scope, script);
    true
}

fn parser_yields(scope: &mut Scope, started: Duration) -> bool {
    let in_body = scope.dom().body(scope.document()).is_some();
    let parsing_for = scope.agent.clock.last_read().saturating_sub(started);
    describe_surroundings(scope, effect_of_frame);
    let policy = &mut **scope.agent.policy.borrow_mut();
    Freedom::ParserYields { parsing_for, in_body }.taken_by(policy)
        || scope.events().parser_is_overtaken(scope.now(), policy)
}

/// <https://html.spec.whatwg.org/multipage/dom.html#render-blocked>
pub(crate) fn unblock_rendering_if_ready(scope: &Scope) {
    let loading = &Document::of(scope).loading;
    let has_content =
        loading.stage > Stage::Blocked || scope.dom().body(scope.document()).is_some();
    if has_content && loading.blocking_sheets == 0 && loading.render_blockers == 0 {
        set_render_blocked(scope, false);
    }
}

/// Adds one to `render_blockers`. Returns false if it is too late for that.
///
/// <https://html.spec.whatwg.org/multipage/dom.html#block-rendering>
pub(crate) fn block_rendering(scope: &Scope) -> bool {
    let is_in_time = scope.dom().body(scope.document()).is_none();
    Document::of(scope).loading.render_blockers += u32::from(is_in_time);
    is_in_time
}

pub(crate) fn finish_parser(scope: &mut Scope) {
    let parser = Document::of(scope).loading.parser.take();
    parser.iter().for_each(|it| it.finish());
    scope.react_to_mutations();
}

/// <https://html.spec.whatwg.org/multipage/parsing.html#stop-parsing>
pub(crate) fn stop_parsing(scope: &mut Scope) {
    finish_parser(scope);
    scope.perform_a_microtask_checkpoint();
    if Document::of(scope).has_said_goodbye {
        return;
    }
    Document::of(scope).loading.stage = Stage::RunningDeferredScripts;
    reach(scope, Milestone::DomInteractive);
    fire(scope, scope.document(), "readystatechange", Flags::NONE);
    continue_loading(scope);
}

pub(crate) fn delay_load_event(scope: &Scope) {
    Document::of(scope).loading.delays += 1;
}

/// Called when something that [delayed the load event](delay_load_event) is done.
pub(crate) fn resource_finished(scope: &mut Scope) {
    let delays = Document::of(scope).loading.delays.saturating_sub(1);
    Document::of(scope).loading.delays = delays;
    continue_loading(scope);
}

/// Goes as far as what has arrived allows.
fn continue_loading(scope: &mut Scope) {
    unblock_rendering_if_ready(scope);
    let stage = |scope: &Scope| Document::of(scope).loading.stage;
    // A script may end the loading, as by navigating.
    let is_over = |scope: &Scope| stage(scope) == Stage::Complete;
    if stage(scope) == Stage::Blocked
        && execute_parser_blocking_script(scope).is_some()
        && !is_over(scope)
    {
        Document::of(scope).loading.stage = Stage::Parsing;
        queue_parsing(scope);
    }
    if stage(scope) == Stage::RunningDeferredScripts
        && execute_deferred_scripts(scope)
        && !is_over(scope)
    {
        Document::of(scope).loading.stage = Stage::FiringContentLoaded;
        scroll_to_fragment(scope);
        reach(scope, Milestone::DomContentLoadedEventStart);
        fire(scope, scope.document(), "DOMContentLoaded", Flags::BUBBLES);
        reach(scope, Milestone::DomContentLoadedEventEnd);
        scope.tell_controller(|| News::ContentLoaded);
        style_for_animations(scope);
        // Deviation: as in Chromium, a document that a listener has left open loads all the same.
        if matches!(stage(scope), Stage::FiringContentLoaded | Stage::AwaitingWrites) {
            Document::of(scope).loading.stage = Stage::AwaitingResources;
        }
    }
    if stage(scope) == Stage::AwaitingResources && Document::of(scope).loading.delays == 0 {
        Document::of(scope).loading.stage = Stage::Complete;
        reach(scope, Milestone::DomComplete);
        fire(scope, scope.document(), "readystatechange", Flags::NONE);
        fire_load_event(scope);
    }
}

/// Not within itself, as when a listener opens and closes the document.
fn fire_load_event(scope: &mut Scope) {
    if std::mem::replace(&mut Document::of(scope).loading.is_firing_load, true) {
        return;
    }
    if Document::of(scope).navigation_type != NavigationType::Navigate && !has_loaded(scope) {
        restore_scroll_position(scope);
    }
    reach(scope, Milestone::LoadEventStart);
    fire_for_document(scope, &EVENT, "load", Flags::NONE);
    reach(scope, Milestone::LoadEventEnd);
    if Document::of(scope).navigation_type == NavigationType::Traversal {
        restore_controls(scope);
    }
    scope.tell_controller(|| News::Loaded { title: scope.dom().title(scope.document()) });
    tell_of_timings(scope);
    fire_iframe_load_event(scope);
    if !scope.realm.is_closed() {
        fire_for_document(scope, &PAGE_TRANSITION_EVENT, "pageshow", Flags::BUBBLES_AND_CANCELABLE);
        style_for_animations(scope);
    }
    Document::of(scope).loading.is_firing_load = false;
    if !is_fetching(scope) {
        start_refresh(scope);
    }
    finish_loading(scope);
}

/// Lets those go on who have waited for the document, unless they must wait for the next one.
pub(crate) fn finish_loading(scope: &mut Scope) {
    if is_fetching(scope)
        || scope.realm.is_closed()
        || Document::of(scope).loading.stage != Stage::Complete
    {
        return;
    }
    if !std::mem::replace(&mut Document::of(scope).loading.has_loaded, true) {
        start_actions(scope);
    }
    stop_delaying_parent(scope, &Navigable::of(scope));
}

/// The rest of the markup is never parsed, and there is no `load` event.
pub(crate) fn drop_parser(scope: &Scope) {
    let document = &mut *Document::of(scope);
    document.scripts.forget_those_of_the_parser();
    (document.loading.parser, document.loading.stage) = (None, Stage::Complete);
    document.loading.writing.awaits_close = false;
}

/// Deviation: as in Chromium, this happens as a navigation begins, and not when its document comes.
///
/// <https://html.spec.whatwg.org/multipage/document-lifecycle.html#abort-a-document>
pub(crate) fn abort_loading(scope: &mut Scope) {
    if Document::of(scope).loading.stage != Stage::Complete {
        drop_parser(scope);
        set_render_blocked(scope, false);
        fire(scope, scope.document(), "readystatechange", Flags::NONE);
    }
}

pub(crate) fn has_loaded(scope: &Scope) -> bool {
    Document::of(scope).loading.has_loaded
}
