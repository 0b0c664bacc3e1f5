//! Where the time of a long task went.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use crate::outside::watch::{Function, Item, Kind, Label, LongTask};

/// A task that takes this long costs a frame.
const LONG: Duration = Duration::from_millis(16);
/// Boa is far slower than a browser's engine, so less than this would be no long task there.
const LONG_IN_BOA: Duration = Duration::from_millis(200);
const MOST_SHARES: usize = 3;

/// By the page's clock, and by the wall's.
#[derive(Clone, Copy, Default)]
struct Spent {
    page: Duration,
    real: Duration,
}

enum Spender {
    Function(Arc<Function>),
    /// Code that is in none of the author's functions, or a step of rendering.
    Item(Kind, Arc<Label>),
}

/// Of the running task.
#[derive(Default)]
pub(super) struct Costs {
    start: Duration,
    processor_time_before: Duration,
    last: Option<(Duration, Instant)>,
    /// By the address of the function or of the label.
    spenders: FxHashMap<usize, (Spender, Spent)>,
    /// By the address of the label, the time of each script, listener and callback.
    handlers: FxHashMap<usize, (Arc<Label>, Spent)>,
}

/// Of this thread. It leaves out the time that a busy machine gave to others.
#[cfg(unix)]
fn processor_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    time.try_into().unwrap_or_default()
}

#[cfg(not(unix))]
fn processor_time() -> Duration {
    static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    START.elapsed()
}

impl Costs {
    pub(super) fn begin(&mut self, now: Duration) {
        self.spenders.clear();
        self.handlers.clear();
        (self.start, self.processor_time_before) = (now, processor_time());
        self.last = Some((now, Instant::now()));
    }

    /// Gives the time since the last call to the function, or else to the item.
    pub(super) fn charge(&mut self, now: Duration, item: &Item, function: Option<&Arc<Function>>) {
        let (Some(last), moment) = (&mut self.last, (now, Instant::now())) else { return };
        let (page, real) = (now.saturating_sub(last.0), moment.1 - last.1);
        *last = moment;
        let of_item = Arc::as_ptr(&item.label).addr();
        let spender = || {
            function.map_or_else(
                || Spender::Item(item.kind, item.label.clone()),
                |it| Spender::Function(it.clone()),
            )
        };
        let key = function.map_or(of_item, |it| Arc::as_ptr(it).addr());
        let own = &mut self.spenders.entry(key).or_insert_with(|| (spender(), Spent::default())).1;
        let handler = (item.kind != Kind::Rendering).then(|| {
            &mut self
                .handlers
                .entry(of_item)
                .or_insert_with(|| (item.label.clone(), Spent::default()))
                .1
        });
        for spent in handler.into_iter().chain([own]) {
            (spent.page, spent.real) = (spent.page + page, spent.real + real);
        }
    }

    /// `None` unless the task was long. `start` is left as a time of this document's.
    pub(super) fn end(&mut self, now: Duration, task: &Item, is_virtual: bool) -> Option<LongTask> {
        self.last.take()?;
        let (page, hidden) =
            (now.saturating_sub(self.start), self.hidden_time().filter(|_| is_virtual));
        // A wait that spins on the virtual clock takes real time too, and that is not hidden.
        let hidden = hidden.filter(|(real, _)| *real > page * 2);
        if page < LONG && hidden.is_none() {
            return None;
        }
        let time_of =
            |spent: &Spent| hidden.map_or(spent.page, |(_, share)| spent.real.mul_f64(share));
        let took = hidden.map_or(page, |(real, _)| real);
        let busiest = self.handlers.values().max_by_key(|(_, spent)| time_of(spent));
        let handler =
            busiest.filter(|(_, spent)| time_of(spent) > took / 3).map_or(&task.label, |it| &it.0);
        let describe = |(spender, spent): &(Spender, Spent)| match spender {
            Spender::Function(function) => Some((time_of(spent), function.to_string())),
            Spender::Item(Kind::Rendering, _) if hidden.is_some() => None,
            Spender::Item(Kind::Rendering, label) => Some((time_of(spent), label.to_string())),
            Spender::Item(_, label) => {
                Some((time_of(spent), format!("{label}, outside your functions")))
            }
        };
        let notable = self.spenders.values().filter(|(_, spent)| time_of(spent) >= took / 20);
        let mut shares: Vec<_> = notable.filter_map(describe).collect();
        shares.sort_by(|a, b| b.cmp(a));
        shares.truncate(MOST_SHARES);
        let (handler, window) = (handler.clone(), task.prefix());
        Some(LongTask {
            start: self.start,
            took,
            is_hidden: hidden.is_some(),
            handler,
            window,
            shares,
        })
    }

    /// The processor's time for the task's script if that is long, and its share of the wall's time.
    fn hidden_time(&self) -> Option<(Duration, f64)> {
        let of_script: Duration = self.handlers.values().map(|(_, spent)| spent.real).sum();
        let whole: Duration =
            (of_script >= LONG_IN_BOA).then(|| self.spenders.values().map(|it| it.1.real).sum())?;
        let used = processor_time().saturating_sub(self.processor_time_before);
        let share = used.div_duration_f64(whole).min(1.0);
        Some((of_script.mul_f64(share), share)).filter(|(real, _)| *real >= LONG_IN_BOA)
    }
}
