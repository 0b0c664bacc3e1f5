//! <https://html.spec.whatwg.org/multipage/nav-history-apis.html#the-window-object>

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use boa_engine::JsResult;
use encoding_rs::Encoding;
use url::Url;

use super::worker::Worker;
use crate::agent::{Agent, Global, Realm, RealmSettings, Scope, ScriptHost, Turn, Wait};
use crate::apis::messaging::links::take_mail;
use crate::apis::performance::note_task_length;
use crate::apis::workers::StartWorker;
use crate::dom::freeing::{free_nodes_if_due, note_closed_window};
use crate::html::documents::document::Document;
use crate::html::documents::loading::load_document;
use crate::html::input::{self, queue_input};
use crate::html::navigation::navigable::Navigable;
use crate::html::rendering::next_frame::{
    effect_of_frame, is_next_frame_awaited, request_repaint_if_changed,
};
use crate::html::rendering::presenting::keep_screen_informed;
use crate::html::rendering::sheet_resources::repaint_for_sheet_resources;
use crate::html::rendering::update::{Rendering, note_omissions, set_hidden};
use crate::html::scripting::event_loop::{TurnSteps, take_turn};
use crate::html::scripting::web_host::WebHost;
use crate::html::window::{WINDOW, WINDOW_API, become_a_window};
use crate::html::{elements, forms, rendering, scripting};
use crate::outside::fetch::{Access, Blobs};
use crate::outside::remote::Input;
use crate::outside::source::Source;
use crate::realm::api::Exposure;
use crate::realm::globals::expose;
use crate::{apis, dom};

pub(super) static EXPOSURE: Exposure = Exposure {
    interface: &WINDOW,
    apis: &[
        &dom::EVENTS,
        &scripting::STEPS,
        &scripting::WINDOW_OR_WORKER,
        &rendering::GEOMETRY,
        &dom::NODES,
        &WINDOW_API,
        &elements::ELEMENTS,
        &forms::FORMS,
        &input::UI_EVENTS,
        &rendering::VIEW,
        &apis::animations::API,
        &apis::broadcast_channel::API,
        &apis::canvas::API,
        &apis::canvas::IMAGE_DATA,
        &apis::console::API,
        &apis::cssom::API,
        &apis::encoding::API,
        &apis::environment::API,
        &apis::crypto::API,
        &apis::fetch::API,
        &apis::file::API,
        &apis::form_data::API,
        &apis::intersection_observer::API,
        &apis::media_queries::API,
        &apis::messaging::API,
        &apis::messaging::BETWEEN_WINDOWS,
        &apis::performance::API,
        &apis::performance::NAVIGATION_TIMING,
        &apis::range::API,
        &apis::resize_observer::API,
        &apis::scheduler::API,
        &apis::storage::API,
        &apis::streams::API,
        &apis::structured_clone::API,
        &apis::svg::API,
        &apis::traversal::API,
        &apis::url::API,
        &apis::view_transitions::API,
        &apis::workers::API,
        &apis::xhr::API,
    ],
    internal: &[],
    withheld: &["FileReaderSync", "WorkerNavigator"],
};

pub(crate) struct Window;

impl Window {
    pub(crate) fn realm(url: Url, access: Arc<Access>) -> RealmSettings {
        RealmSettings { global: &Self, url, access, blobs: Blobs::default(), has_document: true }
    }

    /// Makes the current realm a window, whose document begins to load in that navigable.
    pub(crate) fn install(
        scope: &mut Scope,
        navigable: Rc<Navigable>,
        source: &Source,
    ) -> JsResult<()> {
        add_document(&scope.realm, navigable.clone(), source.encoding);
        scope.realm.slots.insert(StartWorker(Worker::start));
        if navigable.is_top_level {
            scope.events().set_refresh_interval(navigable.refresh_interval.get());
            set_hidden(scope, navigable.is_hidden.get());
        }
        expose(scope, &EXPOSURE)?;
        become_a_window(scope)?;
        load_document(scope, source);
        Ok(())
    }
}

fn add_document(realm: &Realm, navigable: Rc<Navigable>, encoding: &'static Encoding) {
    let Some(document) = realm.document else { return };
    realm.slots.insert(Document::new(encoding));
    realm.slots.insert(Rendering::new(realm, document, navigable.viewport.get()));
    realm.slots.insert(navigable);
}

impl Global for Window {
    fn script_host(&self) -> &'static dyn ScriptHost {
        &WebHost
    }

    fn take_step(&self, scope: &mut Scope) -> Turn {
        take_mail(scope);
        take_turn(scope, &TurnSteps { frame_effect: effect_of_frame, after_task, when_done })
    }

    fn receive(&self, scope: &mut Scope, input: Option<Input>) {
        match input {
            Some(input) => {
                let turns = u64::from(matches!(input, Input::Wheel { .. }));
                Navigable::of(scope).turns_received.update(|it| it + turns);
                queue_input(scope, input)
            }
            None => scope.for_each_realm(|scope| repaint_for_sheet_resources(scope)),
        }
    }

    fn pending(&self, scope: &Scope) -> Option<&'static str> {
        Rendering::of(scope).is_moving().then_some("a CSS animation")
    }

    fn close(&self, agent: &Agent, realm: &Realm) {
        let open = realm.document.filter(|&document| agent.dom.borrow().is_page(document));
        if let Some(document) = open {
            agent.dom.borrow_mut().close_page(document);
            note_closed_window(agent);
        }
        add_document(realm, Rc::new(Navigable::unseen(&agent.options)), encoding_rs::UTF_8);
    }
}

fn after_task(scope: &mut Scope) {
    note_task_length(scope);
    scope.for_each_realm(|scope| {
        note_omissions(scope);
        request_repaint_if_changed(scope);
        keep_screen_informed(scope);
    });
    free_nodes_if_due(scope);
}

fn when_done(scope: &mut Scope, repaint_at: Option<Duration>) -> Turn {
    let mut is_awaited = scope.agent.session.has_screen;
    scope.for_each_realm(|scope| is_awaited = is_awaited || is_next_frame_awaited(scope));
    let is_counting = scope.agent.options.frames.is_some() && !Navigable::of(scope).is_hidden.get();
    Turn::Wait(match repaint_at {
        // While a worker keeps the run going, frames fall whether or not anyone sees them.
        Some(time) if is_awaited || scope.agent.session.cluster.others_wake().is_some() => {
            Wait::Time(time)
        }
        // A still page must reach its frame count too.
        None if is_awaited && is_counting => {
            scope.events().request_repaint(scope.now());
            return Turn::Again;
        }
        None if is_awaited => Wait::Input,
        _ => Wait::OtherAgents,
    })
}
