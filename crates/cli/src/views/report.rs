//! `--report`: gathers a run, and writes it into one page that replays it.
//!
//! Each item holds the steps at which its state changed, so any step can be shown without
//! replaying those before it. `report/data.d.ts` describes the data.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use jsloop::Bitmap;
use jsloop::watch::{self, Event, Id, Item, Lane, Place, Wait};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::thumbnails::{Frame, Thumbnails};
use super::{in_ms, level_name, shortened};
use crate::output_file::OutputFile;

const MOST_STEPS: usize = 20_000;
const LONGEST_TEXT: usize = 2000;
const LONGEST_SOURCE_LINE: usize = 400;
/// Of a longer file, only the lines near a step are kept.
const LONGEST_WHOLE_FILE: usize = 3000;
const CONTEXT_LINES: u32 = 15;

pub(super) struct Report {
    /// `None` once finished.
    output: Option<(OutputFile, Thumbnails)>,
    lanes: BTreeMap<Lane, (String, Vec<usize>)>,
    /// Each with the lines that are referred to.
    files: Vec<(Arc<watch::File>, BTreeSet<u32>)>,
    items: Vec<Value>,
    waiting: FxHashMap<Id, usize>,
    steps: Vec<Value>,
    steps_left_out: u64,
    last_time: Duration,
}

impl Report {
    pub(super) fn new(file: OutputFile) -> Self {
        Self {
            output: Some((file, Thumbnails::new())),
            lanes: BTreeMap::new(),
            files: Vec::new(),
            items: Vec::new(),
            waiting: FxHashMap::default(),
            steps: Vec::new(),
            steps_left_out: 0,
            last_time: Duration::ZERO,
        }
    }

    fn is_full(&self) -> bool {
        self.steps.len() >= MOST_STEPS
    }

    pub(super) fn wants_picture(&self, time: Duration) -> bool {
        !self.is_full() && self.output.as_ref().is_some_and(|it| it.1.is_due(time))
    }

    pub(super) fn add_last_picture(&mut self, bitmap: Bitmap) {
        let (step, is_full) = (self.steps.len(), self.is_full());
        if let Some((_, thumbnails)) = self.output.as_mut().filter(|_| !is_full) {
            thumbnails.add(step, self.last_time, Frame::Rasterized(bitmap));
        }
    }

    pub(super) fn tell(&mut self, lane: Lane, time: Duration, event: Event<'_>) {
        if self.is_full() {
            let is_step =
                !matches!(event, Event::Finished(_) | Event::Painted(_) | Event::Opened { .. });
            return self.steps_left_out += u64::from(is_step);
        }
        self.last_time = time;
        let now = self.steps.len();
        let innermost = self.lanes.get(&lane).and_then(|it| it.1.last().copied());
        let mut step = match event {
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
                stack.push(index);
                json!({ "type": "started", "item": index })
            }
            Event::Finished(_) => {
                let index = self.lanes.entry(lane).or_default().1.pop();
                return index.into_iter().for_each(|it| self.items[it]["ended"] = now.into());
            }
            Event::IdlePeriod { deadline } => {
                json!({ "type": "idle", "deadline": in_ms(deadline) })
            }
            Event::Logged { level, text, place } => {
                let (text, place) = (shortened(text, LONGEST_TEXT), self.place(place));
                json!({ "type": "logged", "item": innermost, "level": level_name(level), "text": text, "place": place })
            }
            Event::Remark { text, place, .. } => {
                json!({ "type": "remark", "item": innermost, "text": text, "place": self.place(place) })
            }
            Event::Painted(picture) => {
                if let Some((_, thumbnails)) = self.output.as_mut().filter(|it| it.1.is_due(time)) {
                    thumbnails.add(now.saturating_sub(1), time, Frame::Painted(picture.clone()));
                }
                return;
            }
        };
        (step["time"], step["lane"]) = (in_ms(time).into(), lane.into());
        self.steps.push(step);
    }

    fn add_item(&mut self, lane: Lane, item: &Item, cause: Option<usize>) -> usize {
        self.items.push(json!({ "kind": item.kind.name(), "source": item.source, "lane": lane, "cause": cause }));
        self.describe(self.items.len() - 1, item);
        self.items.len() - 1
    }

    fn describe(&mut self, index: usize, item: &Item) {
        let label = &item.label;
        let place = self.place(label.place.as_ref());
        let it = &mut self.items[index];
        (it["name"], it["phrase"], it["place"]) =
            ((item.prefix() + &label.name).into(), label.to_string().into(), place);
    }

    fn place(&mut self, place: Option<&Place>) -> Value {
        let Some(Place { file, line }) = place else { return Value::Null };
        let index = self
            .files
            .iter()
            .position(|it| Arc::ptr_eq(&it.0, file) || it.0 == *file)
            .unwrap_or_else(|| {
                self.files.push((file.clone(), BTreeSet::new()));
                self.files.len() - 1
            });
        self.files[index].1.insert(*line);
        json!([index, line])
    }

    pub(super) fn finish(&mut self) -> Result<(), String> {
        let Some((file, thumbnails)) = self.output.take() else { return Ok(()) };
        let are_sampled = thumbnails.are_sampled();
        let thumbnail =
            |(step, time, url)| json!({ "step": step, "time": in_ms(time), "url": url });
        self.steps.push(json!({ "type": "end", "time": in_ms(self.last_time), "lane": 0 }));
        let data = json!({
            "lanes": self.lanes.iter().map(|(id, it)| json!({ "id": id, "name": it.0 })).collect::<Value>(),
            "files": self.files.iter().map(|(file, lines)| excerpts(file, lines)).collect::<Value>(),
            "items": self.items,
            "steps": self.steps,
            "stepsLeftOut": self.steps_left_out,
            "thumbnails": thumbnails.finish().into_iter().map(thumbnail).collect::<Value>(),
            "thumbnailsAreSampled": are_sampled,
        });
        let script = [
            include_str!("report/model.js"),
            include_str!("report/timeline.js"),
            include_str!("report/panes.js"),
            include_str!("report/player.js"),
        ];
        // Joined into one module, they need no imports.
        let script = script
            .iter()
            .flat_map(|it| it.split_inclusive('\n'))
            .filter(|it| !it.starts_with("import "));
        // The page's text goes in last, and with no `<` it cannot end its element.
        let page = include_str!("report/report.html")
            .replace("/* style */", include_str!("report/report.css"))
            .replace("/* script */", &script.collect::<String>())
            .replace("/* data */", &data.to_string().replace('<', "\\u003c"));
        file.write(page.as_bytes())
    }
}

fn excerpts(file: &watch::File, wanted: &BTreeSet<u32>) -> Value {
    let is_whole = file.text.lines().nth(LONGEST_WHOLE_FILE).is_none();
    let is_near = |line: u32| {
        wanted.range(line.saturating_sub(CONTEXT_LINES)..=line + CONTEXT_LINES).next().is_some()
    };
    let lines = (1..).zip(file.text.lines()).filter(|(line, _)| is_whole || is_near(*line));
    let lines: Value =
        lines.map(|(line, text)| json!([line, shortened(text, LONGEST_SOURCE_LINE)])).collect();
    json!({ "name": file.name, "lines": lines })
}
