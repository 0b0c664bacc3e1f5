//! Two-way channels whose ends may be in different agents: between a worker and its owner, or
//! between ports of which one has been transferred.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use boa_engine::{JsData, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_event_loop::TaskSource;

use super::WorkerScope;
use crate::dom::{EVENT, Flags};
use crate::host::Scope;
use crate::html::Uncaught;
use crate::portable::Portable;
use crate::trace::Name;
use crate::watch::{Id, Label, Lane};
use crate::webidl::{Call, Outcome, ToJs};

/// From one agent to another, on the virtual clock.
const LATENCY: Duration = Duration::from_micros(100);

enum Content {
    Message(Portable),
    /// A worker's uncaught error; `None` if its script could not be run at all.
    Error(Option<Uncaught>),
}

struct Letter {
    content: Content,
    label: Arc<Label>,
    id: Option<Id>,
}

#[derive(Default)]
struct End {
    letters: VecDeque<Letter>,
    /// Who is listening, and how many have before. A task for an earlier listener takes nothing.
    reader: (Option<Lane>, u64),
    is_closed: bool,
}

/// One end.
#[derive(Clone, Trace, Finalize, JsData)]
pub(crate) struct Link {
    #[unsafe_ignore_trace]
    ends: Arc<[Mutex<End>; 2]>,
    side: usize,
}

pub(super) type Key = (usize, usize);

pub(super) struct Reader {
    /// Keeps its key from being given to another.
    _link: Link,
    target: JsObject,
    /// Gets each message, and fires its event.
    steps: JsObject,
}

/// Tells an agent that a letter is on its way to a link on which it listens.
pub(crate) struct Notice {
    /// From the start of the run.
    pub(crate) arrival: Duration,
    link: Link,
    reader: (Option<Lane>, u64),
    label: Arc<Label>,
    id: Option<Id>,
}

impl Link {
    pub(super) fn pair() -> [Self; 2] {
        let ends = Arc::<[Mutex<End>; 2]>::default();
        [0, 1].map(|side| Self { ends: ends.clone(), side })
    }

    fn end(&self) -> MutexGuard<'_, End> {
        self.ends[self.side].lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn far_end(&self) -> Self {
        Self { ends: self.ends.clone(), side: 1 - self.side }
    }

    fn key(&self) -> Key {
        (Arc::as_ptr(&self.ends).addr(), self.side)
    }

    fn notice(&self, end: &End, letter: &Letter, arrival: Duration) -> Notice {
        Notice {
            arrival,
            link: self.clone(),
            reader: end.reader,
            label: letter.label.clone(),
            id: letter.id,
        }
    }
}

impl ToJs for Link {
    fn to_js(self, _: &mut Scope) -> Outcome {
        Ok(JsObject::from_proto_and_data(None, self).into())
    }
}

pub(crate) fn link_of(value: &JsValue) -> Option<Link> {
    value.as_object()?.downcast_ref::<Link>().map(|it| it.clone())
}

fn link_argument(c: &Call) -> JsResult<Link> {
    link_of(&c.arg(0)).ok_or_else(|| c.wrong_argument(0, "Link"))
}

/// Takes the link, a name for the task, and the serialized message.
pub(super) fn post(c: &mut Call) -> Outcome {
    let (link, name, message) = (link_argument(c)?, c.string(1)?, c.arg(2));
    let message = Portable::from_js(&message, c)?;
    // So that a worker which posts without end lets others run, and can be stopped.
    c.host.clock.tick();
    if c.host.is_halted() {
        return Err(jsloop_engine::stop());
    }
    c.post_letter(&link, Name::Task(name.into()), Content::Message(message));
    c.ret(())
}

/// Takes the link, and a list of serialized messages.
pub(super) fn put_back(c: &mut Call) -> Outcome {
    let (link, messages, tag) = (link_argument(c)?, c.arg(1), c.tag("port message"));
    for message in c.sequence_of(&messages)?.iter().rev() {
        let (content, label) = (
            Content::Message(Portable::from_js(message, c)?),
            c.host.tracer.names.borrow().label(tag),
        );
        link.end().letters.push_front(Letter {
            content,
            id: c.host.tracer.send(label.clone()),
            label,
        });
    }
    c.ret(())
}

/// Takes the link, the target of its events, and the steps for a message.
pub(super) fn listen(c: &mut Call) -> Outcome {
    let (link, target, steps) = (link_argument(c)?, c.arg(1).to_object(c.js)?, c.function(2)?);
    let mut end = link.end();
    end.reader = (Some(c.host.session.agent.lane), end.reader.1 + 1);
    end.letters.iter().for_each(|it| c.queue_delivery(link.notice(&end, it, Duration::ZERO)));
    drop(end);
    c.host.workers.borrow_mut().readers.insert(link.key(), Reader { _link: link, target, steps });
    c.ret(())
}

/// Takes the link, and whether it is closed for good.
pub(super) fn stop_listening(c: &mut Call) -> Outcome {
    let link = link_argument(c)?;
    c.host.workers.borrow_mut().readers.remove(&link.key());
    let mut end = link.end();
    (end.reader.0, end.is_closed) = (None, c.boolean(1));
    if end.is_closed {
        end.letters.clear();
    }
    c.ret(())
}

/// Takes the channel's name.
pub(super) fn join_broadcast(c: &mut Call) -> Outcome {
    let (name, [link, _]) = (c.string(0)?, Link::pair());
    c.host.session.agent.with_broadcasts(|all| all.push((name, link.clone())));
    c.ret(link)
}

/// Takes the channel's name and its own link.
pub(super) fn broadcast_peers(c: &mut Call) -> Outcome {
    let (name, own) = (c.string(0)?, link_of(&c.arg(1)).map(|it| it.key()));
    let peers = c.host.session.agent.with_broadcasts(|all| {
        all.retain(|it| !it.1.end().is_closed);
        all.iter()
            .filter(|it| it.0 == name && Some(it.1.key()) != own)
            .map(|it| it.1.far_end())
            .collect::<Vec<_>>()
    });
    c.ret(peers)
}

impl Scope<'_> {
    pub(crate) fn post_error(&self, worker: &WorkerScope, error: Option<Uncaught>) {
        self.post_letter(&worker.link, "error from a worker".into(), Content::Error(error));
    }

    fn post_letter(&self, from: &Link, name: Name, content: Content) {
        let (to, tag) = (from.far_end(), self.tag(name));
        let (clock, agent, mut end) = (&self.host.clock, &self.host.session.agent, to.end());
        if end.is_closed {
            return;
        }
        let label = self.host.tracer.names.borrow().label(tag);
        let letter = Letter { content, id: self.host.tracer.send(label.clone()), label };
        let arrival =
            if clock.is_virtual() { clock.run_time(clock.now()) + LATENCY } else { Duration::ZERO };
        match end.reader.0 {
            Some(lane) if lane == agent.lane => {
                self.queue_delivery(to.notice(&end, &letter, Duration::ZERO))
            }
            Some(lane) => agent.send(lane, to.notice(&end, &letter, arrival)),
            None => {}
        }
        end.letters.push_back(letter);
    }

    pub(crate) fn take_mail(&self) {
        if self.host.session.agent.has_company() {
            self.host.session.agent.take_mail().into_iter().for_each(|it| self.queue_delivery(it));
        }
    }

    fn queue_delivery(&self, Notice { arrival, link, reader, label, id }: Notice) {
        let deliver = Box::new(move |scope: &mut Scope| {
            let letter = Some(link.end())
                .filter(|it| it.reader == reader)
                .and_then(|mut it| it.letters.pop_front());
            letter.into_iter().for_each(|letter| scope.deliver(&link, letter.content));
        });
        let tag = self.host.tracer.names.borrow_mut().import(&label);
        let (now, arrival) = (self.now(), arrival.saturating_sub(self.host.clock.time_before));
        self.host.tracer.expect(id);
        match arrival > now {
            true => {
                self.events().tagged(tag).queue_task_at(arrival, TaskSource::PostedMessage, deliver)
            }
            false => self.events().tagged(tag).queue_task(now, TaskSource::PostedMessage, deliver),
        };
    }

    fn deliver(&mut self, link: &Link, content: Content) {
        let reader = self
            .host
            .workers
            .borrow()
            .readers
            .get(&link.key())
            .map(|it| (it.target.clone(), it.steps.clone()));
        let Some((target, steps)) = reader else { return };
        match content {
            Content::Message(message) => {
                let message = message.to_js(self).unwrap_or_default();
                self.run_steps(steps, vec![message]);
            }
            Content::Error(Some(uncaught)) => {
                if self.fire_error_event(target, &uncaught, JsValue::null()) {
                    self.report_uncaught(uncaught, JsValue::null());
                }
            }
            Content::Error(None) => {
                let event = self.new_event(&EVENT, "error", Flags::CANCELABLE, []);
                self.dispatch(&event, target);
            }
        }
    }
}
