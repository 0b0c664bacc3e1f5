//! The commands for a page, by the protocol's domains.

mod accessibility;
mod cookies;
mod dom;
mod emulation;
mod input;
mod network;
mod page;
mod permissions;
mod runtime;
mod screenshots;

use std::ops::Deref;
use std::sync::{Arc, MutexGuard};

use jsloop::control::Hand;

pub(super) use self::emulation::resize_window;
use super::Context;
use super::outlet::Answer;
use super::target::{Session, State, Target, Topic};
use crate::protocol::{Failure, Outcome, Params, done};

/// How a method is carried out.
#[derive(Clone, Copy)]
enum Handler {
    /// Without waiting for the page, which may itself be waiting for this.
    AtOnce(fn(&mut Call) -> Outcome),
    /// On the page's thread, after the commands that came before it.
    InTurn(fn(&mut Call) -> Outcome),
    /// The same, as a task.
    Task(fn(&mut Call, &mut Hand) -> Outcome),
    /// The same, once the page has finished what it has in hand.
    Patient(fn(&mut Call, &mut Hand) -> Outcome),
}

type Methods = &'static [(&'static str, Handler)];

/// What they ask for is already so, or is about something that jsloop does not have. The manual says which.
const NOTHING_TO_DO: [&str; 8] = [
    "Audits.enable",
    "Emulation.setFocusEmulationEnabled",
    "Inspector.enable",
    "Network.clearBrowserCache",
    "Network.setBypassServiceWorker",
    "Network.setCacheDisabled",
    "Page.bringToFront",
    "Performance.enable",
];

const DOMAINS: [Methods; 9] = [
    accessibility::METHODS,
    cookies::METHODS,
    dom::METHODS,
    emulation::METHODS,
    input::METHODS,
    network::METHODS,
    page::METHODS,
    runtime::METHODS,
    screenshots::METHODS,
];

/// One command, whose parameters it gives.
struct Call {
    target: Arc<Target>,
    params: Params,
    answer: Answer,
}

impl Deref for Call {
    type Target = Params;

    fn deref(&self) -> &Params {
        &self.params
    }
}

impl Call {
    /// It must not be held while the page is called.
    fn state(&self) -> MutexGuard<'_, State> {
        self.target.state()
    }

    fn change_session(&self, change: impl FnOnce(&mut Session)) -> Outcome {
        self.state().sessions.entry(self.answer.session).and_modify(change);
        done()
    }

    /// Returns whether the session has only now begun to hear of it.
    fn subscribe(&self, topic: Topic, is_on: bool) -> bool {
        let mut state = self.state();
        let Some(Session { topics, .. }) = state.sessions.get_mut(&self.answer.session) else {
            return false;
        };
        topics.retain(|other| is_on || *other != topic);
        is_on && topics.insert(topic)
    }

    fn switch(&self, topic: Topic, is_on: bool) -> Outcome {
        self.subscribe(topic, is_on);
        done()
    }

    /// With none named, it is the top-level one.
    fn frame(&self) -> Result<u64, Failure> {
        let Some(id) = self.text("frameId")? else { return Ok(self.target.window) };
        Ok(self.state().frame_named(&id).ok_or(NO_FRAME)?)
    }

    fn handle(&self) -> Result<u64, Failure> {
        handle_named(&self.get::<String>("objectId")?)
    }

    fn finish(mut self, steps: impl FnOnce(&mut Self) -> Outcome) {
        let outcome = steps(&mut self);
        self.answer.send(outcome);
    }
}

const NO_FRAME: &str = "Frame with the given id was not found.";

fn handle_named(id: &str) -> Result<u64, Failure> {
    id.parse().map_err(|_| "Invalid remote object id".into())
}

pub(super) fn obey(target: Arc<Target>, method: String, message: &str, answer: Answer) {
    let known = DOMAINS.into_iter().flatten().find(|(name, _)| *name == method);
    let (handler, params) = match (known, Params::of(message)) {
        (Some((_, handler)), Ok(params)) => (*handler, params),
        (Some(_), Err(failure)) => return answer.send(Err(failure)),
        (None, _) if NOTHING_TO_DO.contains(&&*method) => return answer.send(done()),
        (None, _) => return answer.send(obey_for_context(&target.tab.context, &method, message)),
    };
    if page::LEAVES_DOCUMENT.contains(&&*method) {
        target.state().dismiss_dialog();
    }
    let (tab, window) = (target.tab.clone(), target.window);
    let call = Call { target, params, answer };
    match handler {
        Handler::AtOnce(steps) => call.finish(steps),
        Handler::InTurn(steps) => tab.queue(false, move |_| call.finish(steps)),
        Handler::Task(steps) | Handler::Patient(steps) => {
            tab.queue(matches!(handler, Handler::Patient(_)), move |page| {
                page.act(window, &format!("the test's `{method}`"), |hand| {
                    call.finish(|call| steps(call, hand))
                });
            });
        }
    }
}

/// For a command that needs no page.
pub(super) fn obey_for_context(context: &Context, method: &str, message: &str) -> Outcome {
    match method {
        "Browser.grantPermissions" => permissions::grant(context, &Params::of(message)?),
        "Browser.resetPermissions" => permissions::reset(context),
        "Network.clearBrowserCookies" | "Storage.clearCookies" => cookies::clear(&context.profile),
        "Network.getAllCookies" | "Storage.getCookies" => cookies::list(&context.profile, None),
        "Network.setCookies" | "Storage.setCookies" => {
            cookies::set(&context.profile, &Params::of(message)?)
        }
        _ => Err(Failure::unknown_method(method)),
    }
}
