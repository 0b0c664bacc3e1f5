//! A page's thread, which turns its loop and takes commands between its tasks.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use jsloop::watch::Watcher;
use jsloop::{Bitmap, Clock, Inbox, Level, Page, Progress, Remote};
use url::Url;

use super::Context;
use super::outlet::say;
use super::skipping::Skipper;
use super::tab::{Job, Tab};
use super::target::Target;
use super::warden::number_of_thread;
use crate::orders::Audience;
use crate::protocol::lock;

/// Boa is slow, so work that Chromium has done by the time of the next command may here be under
/// way. A command waits for the page to have nothing to run, but no longer than this.
const PATIENCE: Duration = Duration::from_millis(250);

pub(super) fn open(context: &Arc<Context>, id: String, url: &str, is_first: bool) {
    let ((sender, jobs), (remote, inbox)) = (channel(), Remote::with_inbox());
    let tab = Tab::new(context, sender, remote, is_first);
    tab.add_window(id, 0);
    lock(&context.tabs).push(tab.clone());
    if let Some(url) = Url::parse(url).ok().filter(|url| url.as_str() != "about:blank") {
        tab.queue(true, |page| page.act(0, "navigation", |hand| _ = hand.navigate(url, None)));
    }
    let own = tab.clone();
    let body = move || {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| run(&own, &jobs, inbox))) {
            own.end(Some(&jsloop::internal_error(&*panic)), None);
        }
    };
    if let Err(cause) =
        std::thread::Builder::new().name("page".into()).stack_size(jsloop::STACK_SIZE).spawn(body)
    {
        tab.end(Some(&format!("its thread cannot be started: {cause}")), None);
    }
}

pub(super) fn close(target: &Arc<Target>) {
    let (tab, window) = (target.tab.clone(), target.window);
    let is_last = tab.targets().len() == 1;
    if is_last {
        tab.closing_since.get_or_init(Instant::now);
    }
    target.state().dismiss_dialog();
    target.tab.queue(false, move |page| {
        let picture = last_picture(&tab, page, window);
        page.act(window, "closing of the window", |hand| hand.close_window());
        match tab.targets().iter().all(|other| other.window == window) {
            true => {
                tab.closing_since.get_or_init(Instant::now);
                tab.end(None, picture);
            }
            false => tab.remove_window(window),
        }
    });
}

fn last_picture(tab: &Tab, page: &mut Page, window: u64) -> Option<Bitmap> {
    (tab.report.is_some() && window == 0).then(|| page.screenshot().ok())?
}

fn run(tab: &Arc<Tab>, jobs: &Receiver<Job>, inbox: Inbox) {
    let Context { settings, profile, .. } = &*tab.context;
    let mut options = settings.options.clone();
    (options.clock, options.shuffle) = (Clock::Real, tab.seed());
    options.watchdog = Some(tab.watchdog.clone());
    options.watcher = tab.report.clone().map(|report| report as Arc<dyn Watcher>);
    let skipper = settings.skips_waits.then(|| Skipper::new(&mut options));
    // All else reaches the clients as events.
    let output =
        |level, text: &str| _ = (level == Level::Notice).then(|| say(Audience::Log, text.into()));
    let mut page = match Page::controlled(options, (tab.clone(), profile), output, inbox) {
        Ok(page) => page,
        Err(error) => return tab.end(Some(&error.to_string()), None),
    };
    tab.brake.get_or_init(|| (page.brake(), number_of_thread()));
    turn_loop(tab, &mut page, jobs, skipper);
    tab.end(Some("it came to a limit or an internal error, which the browser's log names"), None);
}

/// Returns when the page has ended.
fn turn_loop(tab: &Tab, page: &mut Page, jobs: &Receiver<Job>, mut skipper: Option<Skipper>) {
    let mut next = None;
    // Once that has run out, a page that never rests does not make each command wait.
    let mut patience_end = None;
    loop {
        let is_waiting = match page.step() {
            Progress::Ended(_) => return,
            progress => progress == Progress::Waiting,
        };
        let is_idle = is_waiting && !page.has_held_tasks();
        patience_end.take_if(|_| is_idle);
        next = next.or_else(|| jobs.try_recv().ok());
        let mut has_waited =
            || Instant::now() >= *patience_end.get_or_insert(Instant::now() + PATIENCE);
        if let Some(job) = next.take_if(|job| is_idle || !job.is_patient || has_waited()) {
            skipper
                .iter_mut()
                .filter(|_| job.is_patient)
                .for_each(|skipper| skipper.note_look(page));
            (job.steps)(page);
            skipper.iter_mut().for_each(Skipper::note_answer);
        } else if is_waiting {
            let until_jump = skipper
                .as_mut()
                .filter(|_| is_idle)
                .and_then(|skipper| skipper.jump_if_due(tab, page));
            let until_work = page.next_deadline().map(|time| time.saturating_sub(page.now()));
            page.listen(until_work.into_iter().chain(until_jump).min());
        }
    }
}
