//! `--explain`: the console as a timeline.
//!
//! A heading is printed only once it is known what follows it: a line, or a stretch of silence
//! that is short enough to show.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use jsloop::Level;
use jsloop::explore::CHOICES;
use jsloop::watch::{Event, Id, Item, Kind, Lane, Place};
use rustc_hash::FxHashMap;

use super::causes::Link;
use super::long_tasks::LongTasks;
use super::{in_ms, level_name};
use crate::terminal::Colour;

const LONGEST_SILENCE_SHOWN: usize = 4;
/// Of one topic at one place.
const MOST_REMARKS_SHOWN: usize = 3;

/// Takes the parts of one line.
pub type PrintLine = fn(&[(Colour, &str)]);

enum Entry {
    /// `window` is empty if it is that of the heading around it.
    Heading {
        time: Duration,
        depth: usize,
        window: String,
        chain: Arc<Link>,
        has_finished: bool,
    },
    Silence {
        time: Duration,
        depth: usize,
        counts: BTreeMap<&'static str, u64>,
    },
}

struct Running {
    id: Id,
    window: String,
    chain: Arc<Link>,
}

#[derive(Default)]
struct Timeline {
    name: String,
    stack: Vec<Running>,
    unprinted: Vec<Entry>,
}

pub(super) struct Explanation {
    print_line: PrintLine,
    lanes: BTreeMap<Lane, Timeline>,
    /// Of what has been scheduled and has not yet run.
    causes: FxHashMap<Id, Arc<Link>>,
    /// The item that the last thing printed belongs to.
    last_shown: Option<Id>,
    /// By topic and place: the texts that were shown, and how many were not.
    remarks: BTreeMap<(&'static str, String), (Vec<String>, u64)>,
    long_tasks: LongTasks,
    has_ended: bool,
}

fn colour_of(kind: Kind) -> Colour {
    match kind {
        Kind::Task => Colour::Yellow,
        Kind::Microtask | Kind::Tick => Colour::Magenta,
        Kind::Frame | Kind::FrameCallback | Kind::Rendering => Colour::Green,
        Kind::IdleCallback => Colour::Blue,
        _ => Colour::Cyan,
    }
}

fn margin(time: Option<Duration>, depth: usize) -> String {
    let time = time.map_or(String::new(), |it| format!("{:.2} ms", in_ms(it)));
    format!("{time:>11}  {}", "  ".repeat(depth.min(20)))
}

impl Entry {
    fn has_finished(&self) -> bool {
        !matches!(self, Self::Heading { has_finished: false, .. })
    }

    fn print(&self, lane: &str, print_line: PrintLine) {
        match self {
            Self::Heading { time, depth, chain, .. } if chain.kind == Kind::Phase => print_line(&[
                (Colour::Dim, &margin(Some(*time), *depth)),
                (Colour::Cyan, &chain.label.name),
            ]),
            Self::Heading { time, depth, window, chain, has_finished } => print_line(&[
                (Colour::Dim, &margin(Some(*time), *depth)),
                (Colour::Cyan, if *depth == 0 { lane } else { "" }),
                (Colour::Cyan, window),
                (colour_of(chain.kind), &format!("{}: ", chain.kind.name())),
                (if *has_finished { Colour::Dim } else { Colour::Plain }, &chain.to_string()),
            ]),
            Self::Silence { time, depth, counts } => {
                let words = |(kind, &count): (_, &u64)| {
                    format!("{count} {kind}{}", if count == 1 { "" } else { "s" })
                };
                let counts = counts.iter().map(words).collect::<Vec<_>>().join(", ");
                let text = format!("{}{lane}… silent: {counts}", margin(Some(*time), *depth));
                print_line(&[(Colour::Dim, &text)]);
            }
        }
    }
}

impl Timeline {
    fn rename(&mut self, item: &Item) {
        let Some(running) = self.stack.last_mut() else { return };
        running.chain = running.chain.with_label(item.label.clone());
        if let Some(Entry::Heading { chain, .. }) =
            self.unprinted.iter_mut().rfind(|it| !it.has_finished())
        {
            *chain = chain.with_label(item.label.clone());
        }
    }

    fn finish(&mut self) {
        self.stack.pop();
        let Some(index) = self.unprinted.iter().rposition(|it| !it.has_finished()) else { return };
        let is_last = index + 1 == self.unprinted.len();
        match &mut self.unprinted[index] {
            Entry::Heading { chain, .. } if is_last && !chain.kind.is_scheduled() => {
                self.unprinted.pop();
            }
            Entry::Heading { has_finished, .. } => *has_finished = true,
            Entry::Silence { .. } => {}
        }
        self.fold_silence();
    }

    fn fold_silence(&mut self) {
        let start = self.unprinted.iter().rposition(|it| !it.has_finished()).map_or(0, |it| it + 1);
        let silent = &self.unprinted[start..];
        let is_folding = silent.iter().any(|it| matches!(it, Entry::Silence { .. }));
        let Some(&(Entry::Heading { time, .. } | Entry::Silence { time, .. })) =
            silent.first().filter(|_| is_folding || silent.len() > LONGEST_SILENCE_SHOWN)
        else {
            return;
        };
        let mut totals = BTreeMap::new();
        for entry in self.unprinted.drain(start..) {
            match entry {
                Entry::Heading { chain, .. } if !chain.kind.is_scheduled() => {}
                Entry::Heading { chain, .. } => *totals.entry(chain.kind.name()).or_default() += 1,
                Entry::Silence { counts, .. } if totals.is_empty() => totals = counts,
                Entry::Silence { counts, .. } => {
                    counts.into_iter().for_each(|(kind, it)| *totals.entry(kind).or_default() += it)
                }
            }
        }
        self.unprinted.push(Entry::Silence { time, depth: self.stack.len(), counts: totals });
    }
}

impl Explanation {
    pub(super) fn new(print_line: PrintLine) -> Self {
        Self {
            print_line,
            lanes: BTreeMap::new(),
            causes: FxHashMap::default(),
            last_shown: None,
            remarks: BTreeMap::new(),
            long_tasks: LongTasks::default(),
            has_ended: false,
        }
    }

    pub(super) fn tell(&mut self, lane: Lane, time: Duration, event: Event<'_>) {
        match event {
            Event::Opened { name } => self.open(lane, time, name),
            Event::Scheduled { item, cause: Some(cause), .. } => {
                let mut running = self.lanes.values().filter_map(|it| it.stack.last());
                let cause = running.find(|it| it.id == cause).map(|it| it.chain.clone());
                self.causes.extend(cause.map(|cause| (item.id, cause)));
            }
            Event::Cancelled(id) => drop(self.causes.remove(&id)),
            Event::Started(item) => self.start(lane, time, item),
            Event::Renamed(item) => self.lanes.entry(lane).or_default().rename(item),
            Event::WasLong(task) => {
                self.long_tasks.add(&self.lanes.entry(lane).or_default().name, task)
            }
            Event::Finished(_) => self.lanes.entry(lane).or_default().finish(),
            Event::Logged { level: Level::Notice, .. } => {}
            Event::Logged { level, text, .. } => {
                let (colour, text) = match level {
                    Level::Log => (Colour::Bold, text.to_owned()),
                    Level::Uncaught => (Colour::Red, text.to_owned()),
                    Level::Warning => (Colour::Yellow, format!("{}: {text}", level_name(level))),
                    _ => (Colour::Red, format!("{}: {text}", level_name(level))),
                };
                self.print_within(lane, time, "│ ", colour, &text);
            }
            Event::Remark { topic: CHOICES, text, .. } => {
                self.print_within(lane, time, "! ", Colour::Red, text)
            }
            Event::Remark { topic, text, place } => self.remark(lane, time, topic, text, place),
            _ => {}
        }
    }

    fn open(&mut self, lane: Lane, time: Duration, name: &str) {
        if self.lanes.contains_key(&lane) {
            self.print_within(
                lane,
                time,
                "! ",
                Colour::Red,
                &format!("the page gives way to {name}"),
            );
            self.causes.clear();
        }
        let name = if lane == 0 { String::new() } else { format!("[{name}] ") };
        self.lanes.insert(lane, Timeline { name, ..Timeline::default() });
    }

    fn start(&mut self, lane: Lane, time: Duration, item: &Item) {
        let timeline = self.lanes.entry(lane).or_default();
        let [shown, chain] = match item.kind {
            kind if kind.is_scheduled() => Link::new(item, self.causes.remove(&item.id)),
            Kind::Script => Link::new(item, None),
            // The indent shows what a listener is inside, but its effects need to be told.
            _ => {
                let [alone, _] = Link::new(item, None);
                let [_, chain] = Link::new(item, timeline.stack.last().map(|it| it.chain.clone()));
                [alone, chain]
            }
        };
        let depth = timeline.stack.len();
        let own = item.prefix();
        let window = match timeline.stack.last() {
            Some(outer) if outer.window == own => String::new(),
            Some(_) if own.is_empty() => "[page] ".into(),
            _ => own.clone(),
        };
        timeline.unprinted.push(Entry::Heading {
            time,
            depth,
            window,
            chain: shown,
            has_finished: false,
        });
        timeline.stack.push(Running { id: item.id, window: own, chain });
    }

    fn remark(
        &mut self,
        lane: Lane,
        time: Duration,
        topic: &'static str,
        text: &str,
        place: Option<&Place>,
    ) {
        let place = place.map_or(String::new(), |it| format!(" at {it}"));
        let (shown, unshown) = self.remarks.entry((topic, place)).or_default();
        if shown.len() == MOST_REMARKS_SHOWN || shown.iter().any(|it| it == text) {
            return *unshown += 1;
        }
        shown.push(text.into());
        self.print_within(lane, time, "! ", Colour::Red, text);
    }

    fn print_within(&mut self, lane: Lane, time: Duration, mark: &str, colour: Colour, text: &str) {
        let print_line = self.print_line;
        // What other lanes did in silence may be why this runs.
        for (_, other) in self.lanes.iter_mut().filter(|it| *it.0 != lane) {
            let finished = other.unprinted.iter().take_while(|it| it.has_finished()).count();
            other
                .unprinted
                .drain(..finished)
                .for_each(|entry| entry.print(&other.name, print_line));
        }
        let timeline = self.lanes.entry(lane).or_default();
        let innermost = timeline.stack.last();
        let has_heading = timeline.unprinted.last().is_some_and(|it| !it.has_finished());
        let is_unbroken =
            timeline.unprinted.is_empty() && innermost.map(|it| it.id) == self.last_shown;
        timeline.unprinted.drain(..).for_each(|entry| entry.print(&timeline.name, print_line));
        let depth = timeline.stack.len().saturating_sub(1);
        if let Some(Running { window, chain, .. }) =
            innermost.filter(|_| !has_heading && !is_unbroken)
        {
            let (margin, name) = (margin(Some(time), depth), &timeline.name);
            print_line(&[(Colour::Dim, &format!("{margin}{name}{window}back in {}", chain.label))]);
        }
        self.last_shown = innermost.map(|it| it.id);
        let margin = margin(None, depth) + mark;
        text.split('\n').for_each(|line| print_line(&[(Colour::Dim, &margin), (colour, line)]));
    }

    pub(super) fn end(&mut self) {
        if std::mem::replace(&mut self.has_ended, true) {
            return;
        }
        let print_line = self.print_line;
        for timeline in self.lanes.values_mut() {
            timeline.unprinted.drain(..).for_each(|entry| entry.print(&timeline.name, print_line));
        }
        for ((topic, place), (_, count)) in self.remarks.iter().filter(|it| it.1.1 > 0) {
            let text = format!("more {topic}{place}: {count}");
            print_line(&[(Colour::Dim, &(margin(None, 0) + "! ")), (Colour::Red, &text)]);
        }
        self.long_tasks.print(print_line);
    }
}
