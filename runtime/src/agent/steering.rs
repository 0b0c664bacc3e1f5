//! Lets a [`RunSchedule`] take the choices of a run that is explored or replayed.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use jsloop_dom::NodeId;
use jsloop_event_loop::{
    Beginning, CONSOLE, Chromium, Contender, DelayKey, FrameEffect, Freedom, IoId, Point, Policy,
    Tag, Turn,
};

use super::scope::Scope;
use super::shuffling::responses::{Awaited, consider_holding};
use super::slack_of;
use super::trace::{Name, Tracer};
use crate::outside::cluster::ClusterMember;
use crate::outside::schedule::{CHOICES, RunSchedule};
use crate::outside::watch::Event;

/// One agent's policy.
pub(crate) struct Steering {
    schedule: Arc<RunSchedule>,
    tracer: Rc<Tracer>,
    cluster: ClusterMember,
    /// For each hold that has yet to end, the index of its reason.
    holds: BTreeMap<DelayKey, usize>,
    files: BTreeMap<DelayKey, String>,
    /// The reasons for the turn that is about to start.
    untold: Vec<String>,
    last_turn: Option<String>,
    last_action: Option<Tag>,
}

impl Steering {
    pub(crate) fn new(
        schedule: Arc<RunSchedule>,
        tracer: Rc<Tracer>,
        cluster: ClusterMember,
    ) -> Self {
        Self {
            schedule,
            tracer,
            cluster,
            holds: BTreeMap::new(),
            files: BTreeMap::new(),
            untold: Vec::new(),
            last_turn: None,
            last_action: None,
        }
    }

    fn name(&self, contender: Contender) -> String {
        match contender {
            Contender::Task(tag) => {
                let names = self.tracer.names.borrow();
                match (names.name(tag), self.last_action) {
                    (Name::Input(_), Some(action)) => {
                        format!("{} of {}", names.label(tag), names.label(action))
                    }
                    _ => names.label(tag).to_string(),
                }
            }
            Contender::Frame => "the frame".into(),
            Contender::NextFrame => "the next frame".into(),
            Contender::Parser => "the parser could go on".into(),
            Contender::OtherAgents => "another thread's work".into(),
            Contender::NextPhase => "the timers phase had ended".into(),
        }
    }

    fn departure_in_words(&self, chosen: Contender, usual: Contender) -> String {
        match (chosen, usual) {
            (Contender::Frame, Contender::Frame) => "the frame came sooner than usual".into(),
            _ => format!("{} came before {}", self.name(chosen), self.name(usual)),
        }
    }

    /// A call on a descriptor goes by the file that the call before it named.
    fn file_of(&self, beginning: Beginning) -> Option<String> {
        let names = self.tracer.names.borrow();
        match names.name(beginning.tag) {
            Name::Load(url) => Some(names.files.file_name(url)),
            Name::OfFile(_, url) => {
                let is_continued = self.schedule.log().course.is_turn_inert(self.cluster.lane);
                let earlier =
                    || self.files.get(&beginning.anchor.filter(|_| is_continued)?).cloned();
                url.as_ref().map(|it| names.files.file_name(it)).or_else(earlier)
            }
            _ => None,
        }
    }

    fn hold_in_words(&self, tag: Tag, file: Option<String>, length: Duration) -> String {
        let subject =
            file.map_or_else(|| self.name(Contender::Task(tag)), |file| format!("`{file}`"));
        // The tasks that come between take a little time too.
        match (length + Duration::from_micros(100)).as_millis() {
            0 => format!("{subject} took a little longer"),
            milliseconds => format!("{subject} took more than {milliseconds} ms"),
        }
    }

    fn tell(&self, text: &str) {
        if self.tracer.is_on() {
            self.tracer.tell(Event::Remark { topic: CHOICES, text, place: None });
        }
    }
}

impl Policy for Steering {
    fn choose(&mut self, freedom: &Freedom<'_>) -> usize {
        let &Freedom::Order { usual, others, fingerprint } = freedom else {
            return Chromium.choose(freedom);
        };
        let point = self.schedule.log().course.points.len();
        let answer = self.schedule.answer(point, others.len() + 1);
        let mut log = self.schedule.log();
        // One loop's fingerprint says nothing of the others.
        let fingerprint = (!self.cluster.has_company()).then_some(fingerprint);
        log.course.note_point(
            Point { agent: self.cluster.lane, usual, others: others.into(), fingerprint },
            answer,
        );
        if answer > 0 {
            let reason = self.departure_in_words(others[answer - 1].contender, usual.contender);
            log.reasons.push(reason.clone());
            self.untold.push(reason);
        }
        answer
    }

    fn delay(&mut self, beginning: Beginning) -> Option<(DelayKey, Duration)> {
        let (key, until) = self.schedule.begin_delay(self.cluster.lane, beginning)?;
        let file = self.file_of(beginning);
        self.files.extend(file.clone().map(|file| (key, file)));
        if until > beginning.time {
            let reason = self.hold_in_words(beginning.tag, file, until - beginning.time);
            // It may be given up before it ends.
            self.tell(&format!("in this run, {reason}"));
            let reasons = &mut self.schedule.log().reasons;
            self.holds.insert(key, reasons.len());
            reasons.push(reason);
        }
        Some((key, until))
    }

    fn note_turn(&mut self, turn: Turn) {
        let ended = turn.anchor.and_then(|key| self.holds.remove(&key));
        if let Some((index, last)) = ended.zip(self.last_turn.as_ref()) {
            let reason = &mut self.schedule.log().reasons[index];
            *reason += &format!(", and came after {last}");
            self.untold.push(reason.clone());
        }
        std::mem::take(&mut self.untold).iter().for_each(|it| self.tell(it));
        if let Name::Action(_) = self.tracer.names.borrow().name(turn.tag) {
            self.last_action = Some(turn.tag);
        }
        // What follows at once on a load goes by the name of its file.
        if let Some(key) = turn.anchor.filter(|_| turn.due.is_some()) {
            self.files.remove(&key);
        }
        let file = turn.anchor.and_then(|key| self.files.get(&key));
        if !turn.is_blank_frame && !self.holds.is_empty() {
            let task = turn.id.map_or(Contender::Frame, |_| Contender::Task(turn.tag));
            self.last_turn = Some(file.map_or_else(|| self.name(task), |file| format!("`{file}`")));
        }
        self.schedule.log().course.note_turn(self.cluster.lane, turn);
    }
}

/// Called before each question to a loop.
pub(crate) fn describe_surroundings(
    scope: &mut Scope,
    frame_effect: fn(&mut Scope) -> FrameEffect,
) {
    if slack_of(&scope.agent.options).is_some() {
        let others_wake = scope.agent.session.cluster.others_wake();
        let others_wake = others_wake.map(|it| it.saturating_sub(scope.agent.clock.time_before));
        let frame_effect = frame_effect(scope);
        scope.events().set_surroundings(frame_effect, others_wake);
    }
}

/// For a load or a file operation that has just begun.
pub(crate) fn may_take_any_time(scope: &Scope, id: IoId, kind: Awaited) -> IoId {
    consider_holding(scope, id, kind);
    scope.events().may_take_any_time(scope.now(), id, &mut **scope.agent.policy.borrow_mut());
    id
}

/// Says that the running task does nothing but schedule another, which makes it no matter what comes before it.
pub(crate) fn note_inert_task(scope: &Scope) {
    let lane = scope.agent.session.cluster.lane;
    scope.agent.options.schedule.iter().for_each(|it| it.log().course.note_inert_turn(lane));
}

pub(super) fn note_end_of_task(scope: &Scope) {
    if let Some(schedule) = &scope.agent.options.schedule {
        let nodes = scope.dom_mut().take_touched();
        let course = &mut schedule.log().course;
        course.note_touches(nodes.into_iter().map(NodeId::number));
        course.reads_clock |= scope.agent.clock.end_task() && course.count_of_delays() > 0;
    }
}

pub(super) fn note_printing(scope: &Scope) {
    scope.agent.options.schedule.iter().for_each(|it| it.log().course.note_touches([CONSOLE]));
}

/// Called where the result may depend on how far an animation has come.
pub(crate) fn note_look_at_animations(scope: &Scope) {
    if let Some(schedule) =
        scope.agent.options.schedule.as_ref().filter(|_| scope.script_depth() > 0)
    {
        schedule.log().course.sees_blank_frames = true;
    }
}

pub(crate) fn note_missing_script(scope: &Scope) {
    scope.agent.options.schedule.iter().for_each(|it| it.log().lacks_script = true);
}

/// Whether the run is one of many, and so must not change the world.
pub(crate) fn forbids_effects(scope: &Scope) -> bool {
    scope.agent.options.schedule.as_ref().is_some_and(|it| !it.rules.allows_effects)
}

/// Ends a Node script that is about to change the world, if it is to be run many times.
pub(crate) fn permit_effect(scope: &Scope, effect: &str) -> boa_engine::JsResult<()> {
    let Some(schedule) = scope.agent.options.schedule.as_ref().filter(|_| forbids_effects(scope))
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
