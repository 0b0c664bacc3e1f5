//! `--trace`: a file in the Trace Event Format, which Perfetto opens.
//!
//! Each flush ends the JSON and then steps back over that ending, so the file is always valid.
//!
//! <https://docs.google.com/document/d/1CvAClvFfyA5R-PhYUmn5OOQtYMH4h6I0nSsKchNAySU>

use std::collections::BTreeMap;
use std::io::{Seek, Write};
use std::sync::Arc;
use std::time::Duration;

use jsloop::watch::{COMPOSITOR, Event, Id, Item, Label, Lane, Place};
use rustc_hash::FxHashMap;
use serde_json::json;

use super::{level_name, shortened};
use crate::output_file::{Draft, OutputFile};

const OPENING: &str = r#"{"displayTimeUnit":"ms","traceEvents":[
{"ph":"M","pid":1,"name":"process_name","args":{"name":"jsloop"}}"#;
const ENDING: &[u8] = b"\n]}\n";
const BUFFER_SIZE: usize = 1 << 16;
const LONGEST_TEXT: usize = 1000;
/// Much takes no time on the virtual clock, yet a slice needs a width if it is to nest.
const LEAST_STEP_NS: u64 = 10;
/// The page's idle periods have a row of their own, since its tasks overlap them.
const IDLE_ROW: u64 = 2;
/// It is past those of workers.
const COMPOSITOR_ROW: u64 = i32::MAX as u64;

/// A label's address, and a window.
type LabelKey = (usize, Option<Arc<str>>);

#[derive(Default)]
struct Row {
    last_ns: u64,
    depth: usize,
}

pub(super) struct Trace {
    output: OutputFile,
    /// `None` until there is something to write. A failure stands.
    draft: Option<Result<Draft, String>>,
    is_finished: bool,
    buffer: Vec<u8>,
    rows: BTreeMap<Lane, Row>,
    /// Where the arrow to each scheduled item begins.
    arrows: FxHashMap<Id, (Lane, u64)>,
    /// The JSON for each label in each window. Holding the label keeps its address its own.
    labels: FxHashMap<LabelKey, (Arc<Label>, String)>,
    /// Its start and its deadline. The next may cut it short.
    idle_period: Option<(u64, u64)>,
}

fn row_of(lane: Lane) -> u64 {
    match lane {
        0 => 1,
        COMPOSITOR => COMPOSITOR_ROW,
        _ => IDLE_ROW + u64::from(lane),
    }
}

fn nanoseconds(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}

impl Trace {
    pub(super) fn new(output: OutputFile) -> Self {
        Self {
            output,
            draft: None,
            is_finished: false,
            buffer: OPENING.into(),
            rows: BTreeMap::new(),
            arrows: FxHashMap::default(),
            labels: FxHashMap::default(),
            idle_period: None,
        }
    }

    pub(super) fn tell(&mut self, lane: Lane, time: Duration, event: Event<'_>) {
        if matches!(event, Event::Called { .. } | Event::Returned(_)) {
            return;
        }
        let row = self.rows.entry(lane).or_default();
        row.last_ns = nanoseconds(time).max(row.last_ns.saturating_add(LEAST_STEP_NS));
        let now = row.last_ns;
        match event {
            Event::Opened { name } => {
                self.name_row(row_of(lane), name);
                if lane == 0 {
                    self.name_row(IDLE_ROW, "idle periods");
                    self.arrows.clear();
                }
            }
            Event::Scheduled { item, cause: Some(_), .. } => {
                _ = self.arrows.insert(item.id, (lane, now))
            }
            Event::Cancelled(id) => _ = self.arrows.remove(&id),
            Event::Started(item) => {
                row.depth += 1;
                self.begin_slice(lane, now, item);
            }
            Event::Finished(_) => {
                row.depth = row.depth.saturating_sub(1);
                self.event("E", row_of(lane), now).push(b'}');
            }
            Event::IdlePeriod { deadline } => {
                self.end_idle_period(now);
                self.idle_period = Some((now, nanoseconds(deadline).max(now)));
            }
            Event::Logged { level, text, place } => {
                self.mark(lane, now, level_name(level), text, place)
            }
            Event::Remark { text, place, .. } => self.mark(lane, now, "remark", text, place),
            _ => {}
        }
        if self.buffer.len() >= BUFFER_SIZE {
            self.flush();
        }
    }

    /// Begins an event. The caller adds any other members, and the closing brace.
    fn event(&mut self, phase: &str, row: u64, ns: u64) -> &mut Vec<u8> {
        let buffer = &mut self.buffer;
        for part in [",\n{\"ph\":\"", phase, "\",\"pid\":1,\"tid\":"] {
            buffer.extend(part.as_bytes());
        }
        push_number(buffer, row);
        buffer.extend(b",\"ts\":");
        push_number(buffer, ns / 1000);
        buffer.push(b'.');
        buffer.extend([100, 10, 1].map(|unit| b'0' + (ns / unit % 10) as u8));
        buffer
    }

    fn add(&mut self, event: &serde_json::Value) {
        self.buffer.extend(format!(",\n{event}").as_bytes());
    }

    fn name_row(&mut self, row: u64, name: &str) {
        self.add(&json!({ "ph": "M", "pid": 1, "tid": row, "name": "thread_name", "args": { "name": name } }));
    }

    fn begin_slice(&mut self, lane: Lane, now: u64, item: &Item) {
        self.event("B", row_of(lane), now);
        let describe = || {
            let (name, place) = (item.label.title(), &item.label.place);
            let name = format!("{}{}: {}", item.prefix(), item.kind.name(), name.replace('`', ""));
            let place = place.iter().map(|it| format!("\"at\":{},", json!(it.to_string())));
            let (name, kind, place) = (json!(name), item.kind.name(), place.collect::<String>());
            (
                item.label.clone(),
                format!(r#","name":{name},"cat":"{kind}","args":{{{place}"source":""#),
            )
        };
        let (_, members) = self
            .labels
            .entry((Arc::as_ptr(&item.label).addr(), item.window.clone()))
            .or_insert_with(describe);
        for part in [members, item.source, "\"}}"] {
            self.buffer.extend(part.as_bytes());
        }
        let Some((from, since)) = self.arrows.remove(&item.id) else { return };
        for (phase, lane, ns, binding) in
            [("s", from, since, "}"), ("f", lane, now, r#","bp":"e"}"#)]
        {
            let buffer = self.event(phase, row_of(lane), ns);
            buffer.extend(br#","name":"cause","cat":"cause","id":"#);
            push_number(buffer, item.id);
            buffer.extend(binding.as_bytes());
        }
    }

    fn mark(&mut self, lane: Lane, now: u64, category: &str, text: &str, place: Option<&Place>) {
        let (name, place) =
            (json!(shortened(text, LONGEST_TEXT)), json!(place.map(Place::to_string)));
        let members =
            format!(r#","s":"t","name":{name},"cat":"{category}","args":{{"at":{place}}}}}"#);
        self.event("i", row_of(lane), now).extend(members.as_bytes());
    }

    fn end_idle_period(&mut self, by: u64) {
        if let Some((start, deadline)) = self.idle_period.take() {
            self.event("B", IDLE_ROW, start).extend(br#","name":"idle period","cat":"idle"}"#);
            self.event("E", IDLE_ROW, deadline.min(by)).push(b'}');
        }
    }

    pub(super) fn flush(&mut self) {
        if self.is_finished {
            self.buffer.clear();
        } else if !self.rows.is_empty() && !self.buffer.is_empty() {
            self.write_buffer();
        }
    }

    fn write_buffer(&mut self) {
        let draft = self.draft.get_or_insert_with(|| self.output.visible_draft());
        let ending = if self.is_finished || !self.output.is_stream() { ENDING } else { b"" };
        self.buffer.extend(ending);
        if let Ok(Draft { file, .. }) = draft {
            let mut written = file.write_all(&self.buffer);
            if !self.output.is_stream() {
                written = written.and_then(|()| file.seek_relative(-(ENDING.len() as i64)));
            }
            if let Err(error) = written {
                *draft = Err(self.output.failure(&error));
            }
        }
        self.buffer.clear();
    }

    pub(super) fn finish(&mut self) -> Result<(), String> {
        self.end_idle_period(u64::MAX);
        for (lane, Row { last_ns, depth }) in std::mem::take(&mut self.rows) {
            (0..depth).for_each(|_| self.event("E", row_of(lane), last_ns).push(b'}'));
        }
        self.is_finished = true;
        self.write_buffer();
        self.draft.take().map_or(Ok(()), |draft| draft?.finish())
    }
}

fn push_number(buffer: &mut Vec<u8>, number: u64) {
    serde_json::to_writer(buffer, &number).expect("writing to memory cannot fail");
}
