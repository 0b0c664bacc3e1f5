//! The queues, console and frame times that the panel shows. `panel.js` describes the snapshot.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use jsloop::watch::{COMPOSITOR, Event, Function, Id, Item, Kind, Lane, Place, Wait};
use serde_json::{Value, json};

use crate::views::{in_ms, level_name, shortened};

const LINES_KEPT: usize = 40;
const LONGEST_LINE: usize = 160;
const FRAMES_KEPT: usize = 90;
const MOST_ITEMS_SHOWN: usize = 4;

struct Waiting {
    item: Item,
    wait: Wait,
    /// Counts arrivals in queues.
    turn: u64,
    /// Every thread of Node's pool is busy.
    lacks_thread: bool,
}

#[derive(Default)]
pub(super) struct Model {
    pub(super) time: Duration,
    waiting: BTreeMap<Id, Waiting>,
    arrivals: u64,
    stack: Vec<Item>,
    calls: Vec<Arc<Function>>,
    last_run: Option<Item>,
    last_composited: Option<Item>,
    /// The name of each worker and worklet.
    lane_names: BTreeMap<Lane, String>,
    /// The last task of any of them.
    last_elsewhere: Option<Item>,
    /// The latest alone, since they come in floods.
    remark: String,
    page_name: String,
    lines: VecDeque<(&'static str, String)>,
    /// For each frame, the time since the one before.
    frame_times: VecDeque<f64>,
    /// When the last frame began, and whether it asked for another.
    last_frame: Option<(Duration, bool)>,
}

fn push_bounded<T>(list: &mut VecDeque<T>, value: T, most: usize) {
    if list.len() == most {
        list.pop_front();
    }
    list.push_back(value);
}

impl Model {
    /// The queues are the page's own, and the console is its workers' and its worklets' too.
    pub(super) fn tell(&mut self, lane: Lane, time: Duration, event: Event<'_>) {
        self.time = self.time.max(time);
        self.arrivals += 1;
        match event {
            Event::Logged { level, text, .. } => self.log(lane, level_name(level), text),
            Event::Remark { text, .. } => {
                self.remark = shortened(text, LONGEST_LINE).replace('`', "")
            }
            Event::Cancelled(id) => drop(self.waiting.remove(&id)),
            Event::Started(item) if lane == COMPOSITOR => self.last_composited = Some(item.clone()),
            Event::Started(item) if lane != 0 => {
                self.waiting.remove(&item.id);
                if item.kind.is_task() {
                    let window = self.lane_names.get(&lane).map(|name| name.as_str().into());
                    self.last_elsewhere = Some(Item { window, ..item.clone() });
                }
            }
            Event::Opened { name } if lane != 0 => drop(self.lane_names.insert(lane, name.into())),
            _ if lane != 0 => {}
            Event::Opened { name } => {
                (self.waiting, self.page_name) = (BTreeMap::new(), name.into())
            }
            Event::Scheduled { item, wait, .. } => {
                let (item, turn) = (item.clone(), self.arrivals);
                self.waiting.insert(item.id, Waiting { item, wait, turn, lacks_thread: false });
            }
            Event::Thread { id, is_waiting } => {
                if let Some(it) = self.waiting.get_mut(&id) {
                    it.lacks_thread = is_waiting;
                }
            }
            Event::Queued { id, source } => {
                if let Some(it) = self.waiting.get_mut(&id) {
                    (it.item.source, it.wait, it.turn) = (source, Wait::Turn, self.arrivals);
                }
            }
            Event::Started(item) => {
                self.waiting.remove(&item.id);
                self.stack.push(item.clone());
                if item.kind == Kind::Frame
                    && let Some((last, true)) = self.last_frame.replace((time, false))
                {
                    push_bounded(
                        &mut self.frame_times,
                        in_ms(time.saturating_sub(last)),
                        FRAMES_KEPT,
                    );
                }
            }
            Event::Renamed(item) => {
                self.stack.last_mut().into_iter().for_each(|it| *it = item.clone())
            }
            Event::Called { function, .. } => self.calls.push(function.clone()),
            Event::Returned(_) => drop(self.calls.pop()),
            Event::Finished(item) => {
                self.stack.pop();
                if item.kind.is_scheduled() {
                    self.last_run = Some(item.clone());
                }
                if let Some((_, is_animating)) =
                    self.last_frame.as_mut().filter(|_| item.kind == Kind::Frame)
                {
                    *is_animating = self.waiting.values().any(|it| it.wait == Wait::Frame);
                }
            }
            _ => {}
        }
    }

    fn log(&mut self, lane: Lane, level: &'static str, text: &str) {
        let prefix = match self.lane_names.get(&lane) {
            Some(name) => format!("[{name}] "),
            None => self.stack.last().map(Item::prefix).unwrap_or_default(),
        };
        push_bounded(&mut self.lines, (level, prefix + &shortened(text, LONGEST_LINE)), LINES_KEPT);
    }

    fn queue(&self, belongs: impl Fn(&Waiting) -> bool) -> Value {
        let due =
            |it: &Waiting| if let Wait::Time { due, .. } = it.wait { Some(due) } else { None };
        let mut all: Vec<_> = self.waiting.values().filter(|it| belongs(it)).collect();
        all.sort_by_key(|it| (due(it), it.turn));
        let shown = all.iter().take(MOST_ITEMS_SHOWN).map(|it| match due(it) {
            Some(due) => {
                self.row(&it.item, &format!("in {:.0} ms", in_ms(due.saturating_sub(self.time))))
            }
            None => self.row(&it.item, if it.wait == Wait::Turn { it.item.source } else { "" }),
        });
        json!({ "count": all.len(), "rows": shown.collect::<Value>() })
    }

    pub(super) fn snapshot(&self) -> Value {
        let running: Value = match self.stack.is_empty() {
            true => self.last_run.iter().map(|it| self.row(it, "has run")).collect(),
            false => self.stack.iter().take(MOST_ITEMS_SHOWN).map(|it| self.row(it, "")).collect(),
        };
        let elsewhere = self.last_composited.iter().chain(&self.last_elsewhere);
        let elsewhere: Value = elsewhere.map(|it| self.row(it, "")).collect();
        let call = |Function { name, place }: &Function| {
            let name = if name.is_empty() { "(anonymous)".into() } else { format!("{name}()") };
            json!({ "kind": "function", "name": name, "place": self.place(place) })
        };
        let calls: Value =
            self.calls.iter().rev().take(MOST_ITEMS_SHOWN).map(|it| call(it)).collect();
        json!({
            "time": in_ms(self.time),
            "queues": {
                "running": { "count": self.stack.len(), "rows": running },
                "calls": { "count": self.calls.len(), "rows": calls },
                "microtasks": self.queue(|it| it.item.kind == Kind::Microtask),
                "tasks": self.queue(|it| it.wait == Wait::Turn && it.item.kind != Kind::Microtask),
                "timers": self.queue(|it| matches!(it.wait, Wait::Time { .. })),
                "frames": self.queue(|it| it.wait == Wait::Frame),
                "idle": self.queue(|it| it.wait == Wait::IdlePeriod),
                "io": self.queue(|it| it.wait == Wait::Io && !it.lacks_thread),
                "pool": self.queue(|it| it.lacks_thread),
                "elsewhere": { "count": 0, "rows": elsewhere },
            },
            "remark": self.remark,
            "lines": self.lines,
            "frameTimes": self.frame_times,
        })
    }

    fn place(&self, place: &Place) -> String {
        let place = place.as_written();
        if place.file.name == self.page_name {
            format!("line {}", place.line)
        } else {
            place.to_string()
        }
    }

    fn row(&self, item: &Item, note: &str) -> Value {
        let place = item.label.place.as_ref().map(|it| self.place(it));
        json!({ "kind": item.kind.name(), "name": item.prefix() + &item.label.title().replace('`', ""), "note": note, "place": place })
    }
}
