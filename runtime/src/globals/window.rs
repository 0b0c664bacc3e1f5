//! <https://html.spec.whatwg.org/multipage/nav-history-apis.html#the-window-object>

use std::rc::Rc;
use std::time::Duration;

use super::worker::Worker;
use super::worklet::Worklet;
use crate::agent::driver::Engine;
use crate::agent::{AgentSettings, Global, Realm, RealmSettings, Scope, ScriptHost, Turn, Wait};
use crate::apis::broadcast_channel::post_from_afar;
use crate::apis::buckets::release_abandoned_locks;
use crate::apis::messaging::links::take_mail;
use crate::apis::paint_worklet::StartWorklet;
use crate::apis::performance::note_task_length;
use crate::apis::storage::announce_change_from_afar;
use crate::apis::workers::StartWorker;
use crate::dom::freeing::free_nodes_if_due;
use crate::html::documents::document::Document;
use crate::html::input::{self, queue_input};
use crate::html::navigation::commit::{NewDocument, add_document, fill_window};
use crate::html::navigation::navigable::Navigable;
use crate::html::navigation::tab::Tab;
use crate::html::rendering::next_frame::{
    effect_of_frame, is_next_frame_awaited, request_repaint_if_changed,
};
use crate::html::rendering::presenting::keep_screen_informed;
use crate::html::rendering::sheet_resources::repaint_for_sheet_resources;
use crate::html::rendering::update::{Rendering, note_omissions, set_hidden, update_the_rendering};
use crate::html::scripting::event_loop::{TurnSteps, take_turn};
use crate::html::scripting::web_host::WebHost;
use crate::html::window::{WINDOW, WINDOW_API};
use crate::html::{elements, forms, rendering, scripting};
use crate::outside::neighbours::Word;
use crate::outside::remote::Input;
use crate::outside::source::Error;
use crate::realm::api::{Api, Exposure};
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
        &apis::beacon::API,
        &apis::broadcast_channel::API,
        &apis::buckets::API,
        &apis::canvas::API,
        &apis::canvas::IMAGE_DATA,
        &apis::canvas::offscreen::API,
        &apis::canvas::PATHS_AND_PAINTS,
        &apis::clipboard::API,
        &apis::console::API,
        &apis::cssom::API,
        &apis::encoding::API,
        &apis::environment::API,
        &apis::environment::SCREEN,
        &apis::crypto::API,
        &apis::event_source::API,
        &apis::fetch::API,
        &apis::file::API,
        &apis::fonts::API,
        &apis::form_data::API,
        &apis::indexed_db::API,
        &apis::intersection_observer::API,
        &apis::locks::API,
        &apis::media_queries::API,
        &apis::messaging::API,
        &apis::messaging::BETWEEN_WINDOWS,
        &apis::paint_worklet::API,
        &apis::performance::API,
        &apis::performance::NAVIGATION_TIMING,
        &apis::performance::RESOURCE_TIMING,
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
        &apis::web_socket::API,
        &apis::workers::API,
        &apis::xhr::API,
        &apis::xpath::API,
        &OTHER_AGENTS,
    ],
    internal: &[],
    withheld: &["FileReaderSync", "WorkerNavigator"],
};

static OTHER_AGENTS: Api = Api {
    install: |scope| {
        scope.realm.slots.insert(StartWorker(Worker::start));
        scope.realm.slots.insert(StartWorklet(Worklet::start));
    },
    ..Api::NONE
};

pub(crate) struct Window;

impl Window {
    /// Makes an agent, in whose first window the document begins to load.
    pub(crate) fn start(
        settings: AgentSettings,
        tab: &Rc<Tab>,
        document: &NewDocument,
    ) -> Result<Engine, Error> {
        let realm = RealmSettings::new(&Self, document.source.url.clone(), document.access.clone());
        Engine::start(settings, RealmSettings { has_document: true, ..realm }, |scope| {
            tab.give_to_agent(scope);
            scope.agent.options.persona().inspect(|persona| _ = persona.preferences.adopt());
            scope.events().set_refresh_interval(tab.refresh_interval.get());
            set_hidden(scope, tab.is_hidden.get());
            fill_window(scope, &EXPOSURE, tab.shown(), document)
        })
    }
}

impl Global for Window {
    fn script_host(&self) -> &'static dyn ScriptHost {
        &WebHost
    }

    fn take_step(&self, scope: &mut Scope) -> Turn {
        release_abandoned_locks(scope);
        take_mail(scope);
        take_turn(
            scope,
            &TurnSteps {
                frame_effect: effect_of_frame,
                render: update_the_rendering,
                after_task,
                when_done,
            },
        )
    }

    fn receive(&self, scope: &mut Scope, input: Option<Input>) {
        match input {
            Some(input) => {
                let turns = u64::from(matches!(input, Input::Wheel { .. }));
                Tab::of(scope).turns_received.update(|it| it + turns);
                queue_input(scope, input)
            }
            None => scope.for_each_realm(|scope| repaint_for_sheet_resources(scope)),
        }
    }

    fn hear(&self, scope: &mut Scope, word: Word) {
        match word {
            Word::Broadcast(name, message) => post_from_afar(scope, &name, &message),
            Word::Stored(key, change, url) => announce_change_from_afar(scope, &key, change, &url),
        }
    }

    fn pending(&self, scope: &Scope) -> Option<&'static str> {
        let is_moving =
            |realm: &Realm| realm.slots.find::<Rendering>().is_some_and(|it| it.is_moving());
        scope.agent.find_realm(is_moving).map(|_| "a CSS animation")
    }

    fn release(&self, realm: &Realm) {
        let navigable = realm.slots.find::<Rc<Navigable>>().map(|navigable| navigable.clone());
        realm.slots.clear();
        navigable
            .into_iter()
            .for_each(|navigable| add_document(realm, navigable, Document::closed()));
    }
}

pub(crate) fn after_task(scope: &mut Scope) {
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
    let is_counting = scope.agent.options.frames.is_some() && !Tab::of(scope).is_hidden.get();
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
