//! What is held back while a sheet and its imports load.
//!
//! <https://html.spec.whatwg.org/multipage/semantics.html#interactions-of-styling-and-scripting>

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use jsloop_dom::NodeId;
use jsloop_event_loop::TaskSource;
use rustc_hash::FxHashSet;
use url::Url;

use super::media::matches_media;
use super::style_sheets::restyle;
use crate::agent::Scope;
use crate::html::documents::document::Document;
use crate::html::documents::loading::{
    Stage, block_rendering, delay_load_event, resource_finished, resume_parser_after_sheet,
};
use crate::html::elements::link::has_keyword;

/// What waits, besides the window's `load`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Blocked {
    Nothing,
    Rendering,
    ScriptsAndRendering,
    /// Deviation: Chromium's parser stops at a sheet in the body, and frames go on.
    Parser,
}

/// Empty once it has been given up.
#[derive(Clone)]
pub(crate) struct Hold(Rc<Cell<Option<Blocked>>>);

impl Hold {
    pub(crate) fn new(scope: &Scope, node: NodeId, is_alternate: bool) -> Self {
        let dom = scope.dom();
        let is_from_parser = dom.element(node).is_some_and(|it| it.line.is_some())
            && Document::of(scope).loading.stage <= Stage::Parsing;
        let is_in_body = dom.body(scope.document()).is_some_and(|body| dom.contains(body, node));
        let asks_to_block =
            dom.element(node).is_some_and(|it| has_keyword(it, "blocking", "render"));
        let blocked = match (is_from_parser, is_in_body) {
            _ if is_alternate || !matches_media(scope, dom.attribute(node, "media")) => {
                Blocked::Nothing
            }
            (true, true) => Blocked::Parser,
            (true, false) => Blocked::ScriptsAndRendering,
            _ if asks_to_block && block_rendering(scope) => Blocked::Rendering,
            _ => Blocked::Nothing,
        };
        match blocked {
            Blocked::ScriptsAndRendering => Document::of(scope).loading.blocking_sheets += 1,
            Blocked::Parser => Document::of(scope).loading.sheets_in_body += 1,
            Blocked::Nothing | Blocked::Rendering => {}
        }
        delay_load_event(scope);
        Self(Rc::new(Cell::new(Some(blocked))))
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// Returns what it had blocked. The caller is to call `resource_finished`, unless that is `None`.
    fn lift(&self, scope: &Scope) -> Option<Blocked> {
        let blocked = self.0.take()?;
        match blocked {
            Blocked::Nothing => {}
            Blocked::Rendering => Document::of(scope).loading.render_blockers -= 1,
            Blocked::ScriptsAndRendering => Document::of(scope).loading.blocking_sheets -= 1,
            Blocked::Parser => resume_parser_after_sheet(scope),
        }
        Some(blocked)
    }

    /// For a sheet that is no longer wanted. Script may be running, so what waited goes on in a task.
    pub(crate) fn abandon(&self, scope: &Scope) {
        if self.lift(scope).is_some() {
            scope.queue_task("removal of a sheet", TaskSource::Networking, resource_finished);
        }
    }
}

/// When a sheet has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum When {
    /// Within the change that asked for it.
    AtOnce,
    InOwnTask,
}

/// Takes the event that the element is to get.
type Announce = Box<dyn FnOnce(&mut Scope, &'static str)>;

/// It ends when the last of its clones has been [released](Self::release).
#[derive(Clone)]
pub(crate) struct Wait(Rc<WaitState>);

struct WaitState {
    hold: Hold,
    announce: Announce,
    has_failed: Cell<bool>,
    imports: RefCell<FxHashSet<Url>>,
}

impl Wait {
    pub(crate) fn new(
        hold: Hold,
        announce: impl FnOnce(&mut Scope, &'static str) + 'static,
    ) -> Self {
        let announce = Box::new(announce);
        Self(Rc::new(WaitState {
            hold,
            announce,
            has_failed: false.into(),
            imports: RefCell::default(),
        }))
    }

    /// Returns false if it has met this import before.
    pub(super) fn meet(&self, import: &Url) -> bool {
        self.0.imports.borrow_mut().insert(import.clone())
    }

    pub(crate) fn release(self, scope: &mut Scope, has_failed: bool, when: When) {
        self.0.has_failed.update(|any_has_failed| any_has_failed || has_failed);
        let Some(WaitState { hold, announce, has_failed, .. }) = Rc::into_inner(self.0) else {
            return;
        };
        let Some(blocked) = hold.lift(scope) else { return };
        restyle(scope);
        let finish = move |scope: &mut Scope| {
            announce(scope, if has_failed.get() { "error" } else { "load" });
            resource_finished(scope);
        };
        if when == When::InOwnTask && blocked != Blocked::ScriptsAndRendering {
            return finish(scope);
        } else if when == When::InOwnTask {
            // A script that has been waiting runs before the element hears.
            delay_load_event(scope);
            resource_finished(scope);
        }
        scope.queue_task("style sheet event", TaskSource::Networking, finish);
    }
}
