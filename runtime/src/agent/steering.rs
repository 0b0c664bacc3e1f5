//! Lets a [`RunSchedule`] take the choices of a run that is explored or replayed.

use std::rc::Rc;
use std::sync::Arc;

use jsloop_event_loop::{Chromium, Contender, Departure, Freedom, Point, Policy};

use super::scope::Scope;
use super::trace::{Name, Tracer};
use crate::outside::cluster::ClusterMember;
use crate::outside::schedule::RunSchedule;

/// One agent's policy.
pub(crate) struct Steering {
    pub(crate) schedule: Arc<RunSchedule>,
    pub(crate) tracer: Rc<Tracer>,
    pub(crate) cluster: ClusterMember,
}

impl Steering {
    fn in_words(&self, chosen: Contender, usual: Contender) -> String {
        let name = |contender| match contender {
            Contender::Task(tag) => self.tracer.names.borrow().label(tag).to_string(),
            Contender::Frame => "the frame".into(),
            Contender::Parser => "the parser could go on".into(),
            Contender::OtherAgents => "another thread's work".into(),
            Contender::NextPhase => "the timers phase had ended".into(),
        };
        match (chosen, usual) {
            (Contender::Frame, Contender::Frame) => "the frame came sooner than usual".into(),
            _ => format!("{} came before {}", name(chosen), name(usual)),
        }
    }
}

impl Policy for Steering {
    fn choose(&mut self, freedom: &Freedom<'_>) -> usize {
        let &Freedom::Order { usual, others, fingerprint } = freedom else {
            return Chromium.choose(freedom);
        };
        let (point, options) = (self.schedule.log().points.len(), freedom.options());
        let answer = self.schedule.answer(point, options);
        let mut log = self.schedule.log();
        // One loop's fingerprint says nothing of the others.
        log.points.push(Point {
            options,
            fingerprint: (!self.cluster.has_company()).then_some(fingerprint),
        });
        if answer > 0 {
            log.schedule.push(Departure { point, answer });
            log.reasons.push(self.in_words(others[answer - 1], usual));
        }
        answer
    }
}

/// Called before each question to a loop. `frames_matter` says whether a frame could run script.
pub(crate) fn describe_surroundings(scope: &Scope, frames_matter: fn(&Scope) -> bool) {
    if scope.agent.options.schedule.is_some() {
        let others_wake = scope.agent.session.cluster.others_wake();
        let others_wake = others_wake.map(|it| it.saturating_sub(scope.agent.clock.time_before));
        let frames_matter = frames_matter(scope);
        scope.events().set_surroundings(frames_matter, others_wake);
    }
}

/// Ends a Node script that is about to change the world, if it is to be run many times.
pub(crate) fn permit_effect(scope: &Scope, effect: &str) -> boa_engine::JsResult<()> {
    let Some(schedule) = scope.agent.options.schedule.as_ref().filter(|it| !it.allows_effects)
    else {
        return Ok(());
    };
    let label = scope.tag(Name::Plain("script"));
    let place = scope.agent.tracer.names.borrow().label(label).place.clone();
    schedule.log().refusal =
        Some(place.map_or(effect.into(), |place| format!("{effect} at {place}")));
    scope.agent.is_halted.set(true);
    Err(jsloop_engine::stop())
}
