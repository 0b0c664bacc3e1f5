//! A browser context's process. Its pages share cookies and storage, and each has a thread.
//!
//! ```text
//!  standard input ──> main thread ──> jobs ──> a page's thread ──> news ──> Target ──> standard output
//!                         └── what must not wait for the page, such as the answer to a dialog
//! ```
//!
//! | Part | Job |
//! |---|---|
//! | `outlet` | Answers and events on their way out |
//! | `target`, `frames`, `requests` | What the clients know of one window |
//! | `tab` | One thread's windows, and how its page reaches them |
//! | `domains` | The commands |
//! | `page_thread`, `skipping` | Turning a page's loop between commands |
//! | `warden` | Finds a page that is stuck |

mod domains;
mod frames;
mod outlet;
mod page_thread;
mod requests;
mod skipping;
mod tab;
mod target;
mod warden;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use jsloop::control::{Persona, SharedProfile};
use jsloop::watch::Watcher;
use jsloop::{Bitmap, Options};

use self::outlet::{Answer, report};
use self::tab::Tab;
use self::target::Target;
use crate::orders::{Order, Report, SessionKey, read_lines};
use crate::protocol::{lock, random_number};

pub struct ContextSettings {
    /// Those of every page.
    pub options: Options,
    pub persona: Persona,
    pub shuffle: Option<Seed>,
    /// Whether the clock jumps over a page's waits.
    pub skips_waits: bool,
    /// The real time after which one task counts as stuck.
    pub script_timeout: Option<Duration>,
    /// In bytes.
    pub memory_limit: Option<usize>,
    pub new_report: Option<Box<dyn Fn() -> Arc<dyn PageReport> + Send + Sync>>,
}

#[derive(Clone, Copy, Debug)]
pub enum Seed {
    Given(u64),
    Random,
}

impl Seed {
    /// A random one is short enough to type.
    pub fn draw(self) -> u64 {
        match self {
            Self::Given(seed) => seed,
            Self::Random => random_number() % 1_000_000,
        }
    }
}

pub trait PageReport: Watcher {
    /// `name` tells the page from others, and may have any characters. Returns where it went.
    fn save(&self, name: &str, last_picture: Option<Bitmap>) -> Result<PathBuf, String>;
}

struct Context {
    settings: ContextSettings,
    profile: SharedProfile,
    /// Those whose threads have yet to end, or to be given up.
    tabs: Mutex<Vec<Arc<Tab>>>,
    /// Pages that are open together have one seed, so that it alone repeats their test.
    seed: Mutex<Weak<u64>>,
    /// The origins that may use the clipboard. `None` stands for all.
    clipboard_users: Mutex<Vec<Option<String>>>,
}

impl Context {
    /// The page that the browser starts with may stay open through many tests.
    fn seed_for_page(&self, is_first: bool) -> Option<Arc<u64>> {
        let (own, mut shared) = (Arc::new(self.settings.shuffle?.draw()), lock(&self.seed));
        if is_first {
            return Some(own);
        }
        let seed = shared.upgrade().unwrap_or(own);
        *shared = Arc::downgrade(&seed);
        Some(seed)
    }

    fn tabs(&self) -> Vec<Arc<Tab>> {
        let tabs = &mut *lock(&self.tabs);
        tabs.retain(|tab| !tab.has_ended());
        tabs.clone()
    }

    fn target(&self, id: &str) -> Option<Arc<Target>> {
        self.tabs().iter().flat_map(|tab| tab.targets()).find(|target| target.id == id)
    }
}

/// Obeys the browser's process on standard input, and returns when that ends.
pub fn run_context(settings: ContextSettings) {
    let profile = SharedProfile::default();
    let context = Arc::new(Context {
        settings,
        profile,
        tabs: Mutex::default(),
        seed: Mutex::default(),
        clipboard_users: Mutex::default(),
    });
    warden::start(context.clone());
    let mut sessions = HashMap::<SessionKey, Weak<Target>>::new();
    for order in read_lines(std::io::stdin().lock()) {
        match order {
            Order::Open { target, url, is_first } => {
                page_thread::open(&context, target, &url, is_first)
            }
            Order::Close { target } => match context.target(&target) {
                Some(target) => page_thread::close(&target),
                None => report(&Report::Closed { target }),
            },
            Order::Resize { target, size } => {
                context.target(&target).inspect(|target| domains::resize_window(target, size));
            }
            Order::Attach { target, session, waits } => {
                let target =
                    context.target(&target).inspect(|it| it.state().attach(session, waits));
                sessions.insert(session, target.as_ref().map_or_else(Weak::new, Arc::downgrade));
            }
            Order::Introduced { target } => {
                context.target(&target).inspect(|target| target.state().note_introduction());
            }
            Order::Detach { session } => {
                sessions
                    .remove(&session)
                    .and_then(|it| it.upgrade())
                    .inspect(|it| it.state().detach(session));
            }
            Order::Command { session, id, method, message } => {
                let answer = Answer::new(session, id);
                match sessions.get(&session).map(Weak::upgrade) {
                    Some(Some(target)) => domains::obey(target, method, &message, answer),
                    Some(None) => answer.send(Err("Target closed".into())),
                    None => answer.send(domains::obey_for_context(&context, &method, &message)),
                }
            }
        }
    }
    if context.settings.new_report.is_some() {
        context.tabs().iter().flat_map(|tab| tab.targets()).for_each(|it| page_thread::close(&it));
        while !context.tabs().is_empty() {
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}
