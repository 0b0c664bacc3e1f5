//! `--report`: gathers a run, and writes it into one page that replays it.
//!
//! Each item holds the steps at which its state changed, so any step can be shown without
//! replaying those before it. `data.d.ts` describes the data.

mod calls;
pub mod document;
mod sources;

use std::collections::BTreeMap;
use std::time::Duration;

use jsloop::watch::{Event, Id, Item, Lane, LongTask, Wait};
use jsloop::{Bitmap, Level};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use self::calls::CallStack;
use self::sources::Sources;
use super::thumbnails::{Frame, Thumbnails};
use super::{in_ms, level_name, shortened};
use crate::output_file::OutputFile;

const MOST_STEPS: usize = 20_000;
const LONGEST_TEXT: usize = 2000;
const MOST_LONG_TASKS: usize = 200;

pub(super) struct Report {
    /// `None` once finished.
    thumbnails: Option<Thumbnails>,
    lanes: BTreeMap<Lane, (String, Vec<usize>)>,
    pub(super) is_of_script: bool,
    sources: Sources,
    call_stacks: BTreeMap<Lane, CallStack>,
    /// How many of the steps are calls and returns, and how many of those have been left out.
    call_steps: (usize, u64),
    long_tasks: Vec<Value>,
    items: Vec<Value>,
    waiting: FxHashMap<Id, usize>,
    steps: Vec<Value>,
    steps_left_out: u64,
    last_time: Duration,
}

impl Report {
    pub(super) fn new(is_of_script: bool) -> Self {
        Self {
            thumbnails: Some(Thumbnails::new()),
            lanes: BTreeMap::new(),
            is_of_script,
            sources: Sources::default(),
            call_stacks: BTreeMap::new(),
            call_steps: (0, 0),
            long_tasks: Vec::new(),
            items: Vec::new(),
            waiting: FxHashMap::default(),
            steps: Vec::new(),
            steps_left_out: 0,
            last_time: Duration::ZERO,
        }
    }

    fn is_full(&self) -> bool {
        self.steps.len() - self.call_steps.0 >= MOST_STEPS
    }

    pub(super) fn wants_picture(&self, time: Duration) -> bool {
        !self.is_of_script
            && !self.is_full()
            && self.thumbnails.as_ref().is_some_and(|it| it.is_due(time))
    }

    pub(super) fn add_last_picture(&mut self, bitmap: Bitmap) {
        let (step, is_full) = (self.steps.len(), self.is_full());
        if let Some(thumbnails) = self.thumbnails.as_mut().filter(|_| !is_full) {
            thumbnails.add(step, self.last_time, Frame::Rasterized(bitmap));
        }
    }

    pub(super) fn tell(&mut self, lane: Lane, time: Duration, event: Event<'_>) {
        if self.is_full() {
            return self.steps_left_out += u64::from(is_step(event));
        }
        self.last_time = time;
        if is_step(event) {
            self.show_calls(lane, time);
        }
        let now = self.steps.len();
        let innermost = self.lanes.get(&lane).and_then(|it| it.1.last().copied());
        let step = match event {
            Event::Opened { name } => {
                if self.lanes.insert(lane, (name.into(), Vec::new())).is_some() {
                    self.waiting.drain().for_each(|(_, it)| self.items[it]["ended"] = now.into());
                }
                return;
            }
            Event::Scheduled { item, cause, wait } => {
                let index = self.add_item(lane, item, cause.and(innermost));
                let (wait, due) = match wait {
                    Wait::Turn => ("turn", None),
                    Wait::Time { due, .. } => ("time", Some(in_ms(due))),
                    Wait::Io => ("io", None),
                    Wait::Frame => ("frame", None),
                    Wait::IdlePeriod => ("idle", None),
                };
                self.waiting.insert(item.id, index);
                if self.is_unseen(item) {
                    return self.items[index]["isUnseen"] = true.into();
                }
                let it = &mut self.items[index];
                (it["scheduled"], it["wait"], it["due"]) = (now.into(), wait.into(), due.into());
                json!({ "type": "scheduled", "item": index })
            }
            Event::Queued { id, source } => {
                let Some(&index) = self.waiting.get(&id) else { return };
                let it = &mut self.items[index];
                (it["queued"], it["source"], it["lane"]) = (now.into(), source.into(), lane.into());
                json!({ "type": "queued", "item": index })
            }
            Event::Thread { id, is_waiting } => {
                let Some(&index) = self.waiting.get(&id) else { return };
                let change = if is_waiting { "threadWanted" } else { "threadGot" };
                self.items[index][change] = now.into();
                json!({ "type": change, "item": index })
            }
            Event::Cancelled(id) => {
                let Some(index) = self.waiting.remove(&id) else { return };
                self.items[index]["ended"] = now.into();
                json!({ "type": "cancelled", "item": index })
            }
            Event::Started(item) => {
                let known = self.waiting.remove(&item.id);
                let index = known.unwrap_or_else(|| self.add_item(lane, item, innermost));
                self.describe(index, item);
                let stack = &mut self.lanes.entry(lane).or_default().1;
                let it = &mut self.items[index];
                (it["started"], it["depth"], it["lane"]) =
                    (now.into(), stack.len().into(), lane.into());
                it["startTime"] = in_ms(time).into();
                stack.push(index);
                self.call_stacks.entry(lane).or_default().begin_item();
                if self.is_unseen(item) {
                    return self.items[index]["isUnseen"] = true.into();
                }
                json!({ "type": "started", "item": index })
            }
            Event::Renamed(item) => {
                return innermost.into_iter().for_each(|it| self.describe(it, item));
            }
            Event::Called { function, is_resumed } => {
                return self.call(lane, time, function, is_resumed);
            }
            Event::Returned(place) => return self.end_call(lane, time, place),
            Event::WasLong(task) => return self.add_long_task(innermost, task),
            Event::Finished(_) => {
                let index = self.lanes.entry(lane).or_default().1.pop();
                let Some(it) = index.map(|index| &mut self.items[index]) else { return };
                return (it["ended"], it["endTime"]) = (now.into(), in_ms(time).into());
            }
            Event::IdlePeriod { deadline } => {
                json!({ "type": "idle", "deadline": in_ms(deadline) })
            }
            Event::Logged { level, text, place } => {
                let (text, place) = (shortened(text, LONGEST_TEXT), self.sources.place(place));
                json!({ "type": "logged", "item": innermost, "level": level_name(level), "isUncaught": level == Level::Uncaught, "text": text, "place": place })
            }
            Event::Remark { text, place, .. } => {
                json!({ "type": "remark", "item": innermost, "text": text, "place": self.sources.place(place) })
            }
            Event::Painted(picture) => {
                if let Some(thumbnails) = self.thumbnails.as_mut().filter(|it| it.is_due(time)) {
                    thumbnails.add(now.saturating_sub(1), time, Frame::Painted(picture.clone()));
                }
                return;
            }
        };
        self.add_step(lane, time, step);
    }

    fn add_step(&mut self, lane: Lane, time: Duration, mut step: Value) {
        (step["time"], step["lane"]) = (in_ms(time).into(), lane.into());
        self.steps.push(step);
    }

    /// A script has an empty document around it, whose parsing would only puzzle.
    fn is_unseen(&self, item: &Item) -> bool {
        self.is_of_script && item.window.is_none() && item.label.name.ends_with(" of parsing")
    }

    fn add_long_task(&mut self, item: Option<usize>, task: &LongTask) {
        if self.long_tasks.len() < MOST_LONG_TASKS {
            let shares: Value =
                task.shares.iter().map(|(time, spender)| json!([in_ms(*time), spender])).collect();
            self.long_tasks.push(json!({ "item": item, "took": in_ms(task.took), "isHidden": task.is_hidden, "shares": shares }));
        }
    }

    fn add_item(&mut self, lane: Lane, item: &Item, cause: Option<usize>) -> usize {
        self.items.push(json!({ "kind": item.kind.name(), "source": item.source, "lane": lane, "cause": cause }));
        self.describe(self.items.len() - 1, item);
        self.items.len() - 1
    }

    fn describe(&mut self, index: usize, item: &Item) {
        let label = &item.label;
        let place = self.sources.place(label.place.as_ref());
        let it = &mut self.items[index];
        (it["name"], it["place"]) = (label.name.as_str().into(), place);
        (it["callback"], it["window"]) =
            (label.callback.clone().into(), item.window.as_deref().into());
    }

    pub(super) fn finish(&mut self, file: &OutputFile) -> Result<(), String> {
        let Some(thumbnails) = self.thumbnails.take() else { return Ok(()) };
        let are_sampled = thumbnails.are_sampled();
        let thumbnail =
            |(step, time, url)| json!({ "step": step, "time": in_ms(time), "url": url });
        self.steps.push(json!({ "type": "end", "time": in_ms(self.last_time), "lane": 0 }));
        let data = json!({
            "lanes": self.lanes.iter().map(|(id, it)| json!({ "id": id, "name": it.0 })).collect::<Value>(),
            "files": self.sources.excerpts(),
            "items": self.items,
            "steps": self.steps,
            "stepsLeftOut": self.steps_left_out,
            "callsLeftOut": self.call_steps.1,
            "longTasks": self.long_tasks,
            "thumbnails": thumbnails.finish().into_iter().map(thumbnail).collect::<Value>(),
            "thumbnailsAreSampled": are_sampled,
        });
        file.write(document::report(&data).as_bytes())
    }
}

fn is_step(event: Event<'_>) -> bool {
    use Event::*;
    matches!(
        event,
        Scheduled { .. }
            | Queued { .. }
            | Thread { .. }
            | Cancelled(_)
            | Started(_)
            | IdlePeriod { .. }
            | Logged { .. }
            | Remark { .. }
    )
}
