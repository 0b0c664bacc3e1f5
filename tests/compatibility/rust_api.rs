//! Every documented item of the `jsloop` crate, with its exact type. A break fails to compile.

use std::fmt::Debug;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, SystemTime};

use jsloop::{
    Actions, Bitmap, Button, Clock, Ending, Error, Inbox, Input, Key, Level, Modifiers, Options,
    Output, Page, Picture, Platform, Progress, Rasterizer, Remote, RenderError, Resource,
    STACK_SIZE, Screen, Source, Stats, Viewport,
};
use serde_json::Value;

type Started = Result<Page, Error>;
type Loaded = Result<Source, Error>;
type Loader = fn(Resource) -> Option<io::Result<Vec<u8>>>;
type Print = fn(Level, &str);
type Function = fn(&[Value]) -> Result<Value, String>;

const _: fn(Source, Options, Print) -> Started = Page::new;
const _: fn(Source, Options, Lines, Lines, Inbox) -> Started = Page::on_screen;
const _: fn(&mut Page, fn(Duration, Picture)) = Page::record;
const _: fn(&mut Page, &str, Function) = Page::register_function;
const _: fn(&mut Page) -> bool = Page::is_stopped;
const _: fn(&mut Page) -> Duration = Page::now;
const _: fn(&mut Page) -> Vec<String> = Page::pending;
const _: fn(&mut Page, &str) -> Option<String> = Page::evaluate;
const _: fn(&mut Page) -> String = Page::markup;
const _: fn(&mut Page) -> Result<Bitmap, RenderError> = Page::screenshot;
const _: fn(&Page) -> Stats = Page::stats;
const _: fn(&mut Page) -> Ending = Page::run;
const _: fn(&mut Page) -> Progress = Page::step;
const _: fn(&mut Page, Duration) -> Option<Ending> = Page::run_until;
const _: fn(&mut Page) -> Option<Duration> = Page::next_deadline;

const _: fn(&Path) -> Loaded = Source::from_file;
const _: fn(&str) -> Loaded = Source::from_url;
const _: fn(PathBuf, &[u8]) -> Loaded = Source::from_markup;
const _: fn(String, &[u8]) -> Loaded = Source::from_script;
const _: fn(&'static str, io::Empty) -> Loaded = Source::from_reader;
const _: fn(Source, &str) -> Source = Source::with_suffix;
const _: fn(&Source) -> bool = Source::is_script;

const _: fn(&mut Options, fn() -> Duration) = Options::set_clock;
const _: fn(&mut Options, Loader) = Options::set_loader;
const _: fn(&[u8]) -> Result<Actions, Error> = Actions::parse;
const _: fn() -> (Remote, Inbox) = Remote::with_inbox;
const _: fn(&Remote, Input) = Remote::send;
const _: fn(&mut Rasterizer, Picture) -> Result<Bitmap, RenderError> = Rasterizer::rasterize;
const _: (usize, u32) = (STACK_SIZE, Viewport::LARGEST_SIDE);

// Fields, and the variants of enums that may grow.
const _: fn(Options) = |it| {
    let _: (Platform, Vec<String>, Clock) = (it.platform, it.arguments, it.clock);
    let _: (Option<Duration>, Option<u64>, Duration) = (it.until, it.frames, it.patience);
    let _: (f64, Viewport, Option<u64>) = (it.refresh_rate, it.viewport, it.seed);
    let _: (Option<SystemTime>, bool, bool) = (it.date, it.lay_out_frames, it.stats);
    let _: (Option<PathBuf>, bool, Actions) = (it.root, it.offline, it.actions);
};
const _: fn(Resource<'_>) -> (&str, &str, &[u8]) = |it| (it.url, it.method, it.body);
const _: fn(Stats) -> (u64, u64, Vec<Duration>) = |it| (it.tasks, it.microtasks, it.frame_starts);
const _: [Platform; 3] = [Platform::Browser, Platform::Node, Platform::Node10];
const _: [Level; 5] = [Level::Log, Level::Warning, Level::Error, Level::Uncaught, Level::Notice];
const _: [Ending; 5] =
    [Ending::NothingPending, Ending::Bound, Ending::OutOfPatience, Ending::Closed, Ending::Stopped];
const _: fn(i32) -> Ending = Ending::Exited;
const _: fn(String, io::Error) -> Error = |name, cause| Error::Unreadable { name, cause };
const _: fn(usize, String) -> Error = |line, problem| Error::Actions { line, problem };
const _: [fn(String) -> Error; 2] = [Error::NotForNode, Error::Engine];
const _: [fn(f64, f64) -> Input; 2] =
    [|x, y| Input::MouseMoved { x, y }, |x, y| Input::Wheel { x, y }];
const _: [fn(Button) -> Input; 2] = [Input::MouseDown, Input::MouseUp];
const _: [fn(Key) -> Input; 2] = [Input::KeyDown, Input::KeyUp];
const _: fn(String) -> Input = Input::Text;
const _: fn(Modifiers) -> Input = Input::Modifiers;
const _: fn(Viewport) -> Input = Input::Resized;
const _: fn(f64) -> Input = Input::RefreshRate;
const _: fn(bool) -> Input = Input::Hidden;
const _: [Input; 2] = [Input::MouseLeft, Input::Close];

// These may not grow, since a user can build them whole, or match them with no wildcard.
const _: fn(u32, u32, Vec<u8>) -> Bitmap = |width, height, rgba| Bitmap { width, height, rgba };
const _: fn(u32, u32, f64) -> Viewport = |width, height, scale| Viewport { width, height, scale };
const _: fn(String, String) -> Key = |key, code| Key { key, code };
const _: Modifiers = Modifiers { shift: true, control: true, alt: true, meta: true };
const _: fn(Clock) = |(Clock::Real | Clock::Virtual)| {};
const _: fn(Button) = |(Button::Main | Button::Auxiliary | Button::Secondary)| {};
const _: fn(Progress) -> Option<Ending> = |progress| match progress {
    Progress::Ran | Progress::Waiting => None,
    Progress::Ended(ending) => Some(ending),
};

const fn is_plain<T: Copy + Debug + Eq + Send + Sync>() {}
const fn is_comparable<T: Clone + Debug + PartialEq + Send + Sync>() {}
const fn is_data<T: Clone + Debug + Send + Sync>() {}
const fn is_error<T: std::error::Error + Send + Sync + 'static>() {}
const fn has_default<T: Default>() {}
const fn has_eq<T: Eq>() {}
const fn is_copied<T: Copy>() {}
const fn is_cloned<T: Clone>() {}
const fn is_sent<T: Send>() {}

const _: () = {
    is_plain::<(Button, Clock, Ending, Level, Modifiers, Platform, Progress)>();
    is_comparable::<(Bitmap, Input, Key, RenderError, Viewport)>();
    is_data::<(Actions, Options, Resource, Source, Stats)>();
    is_error::<Error>();
    is_error::<RenderError>();
    has_default::<(Actions, Modifiers, Options, Rasterizer, Stats)>();
    has_eq::<(Bitmap, Key, RenderError)>();
    is_copied::<(Resource, Viewport)>();
    is_cloned::<(Picture, Remote)>();
    is_sent::<(Inbox, Picture, Remote)>();
};

/// Has only the methods that the traits had.
struct Lines(Sender<String>);

impl Output for Lines {
    fn print(&mut self, level: Level, text: &str) {
        self.0.send(format!("print {level:?} {text}")).unwrap();
    }

    fn write(&mut self, level: Level, text: &str) {
        self.0.send(format!("write {level:?} {text}")).unwrap();
    }
}

impl Screen for Lines {
    fn show(&mut self, _: Picture) {}

    fn set_title(&mut self, title: &str) {
        self.0.send(title.into()).unwrap();
    }
}

#[test]
fn an_output_is_called_as_it_was() {
    let (sender, lines) = channel();
    let run = move || {
        let mut options = Options::default();
        options.platform = Platform::Node;
        let code =
            b"console.log(1); console.error(2); process.stdout.write('3\\n'); process.exit(4)";
        Page::new(Source::from_script("a.js", code).unwrap(), options, Lines(sender)).unwrap().run()
    };
    let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(run).unwrap();
    assert_eq!(thread.join().unwrap(), Ending::Exited(4));
    let lines: Vec<_> = lines.try_iter().collect();
    assert_eq!(lines, ["print Log 1", "print Error 2", "write Log 3\n"]);
}

#[test]
fn defaults_and_numbers() {
    let it = Options::default();
    assert_eq!((it.platform, it.clock), (Platform::Browser, Clock::Virtual));
    assert_eq!((it.patience, it.refresh_rate), (Duration::from_secs(60), 60.0));
    assert_eq!(it.viewport, Viewport { width: 800, height: 600, scale: 1.0 });
    assert_eq!((it.until, it.frames, it.seed, it.date, it.root), (None, None, None, None, None));
    assert_eq!([it.lay_out_frames, it.stats, it.offline], [false; 3]);
    let buttons = [Button::Main, Button::Auxiliary, Button::Secondary];
    assert_eq!(buttons.map(|button| button as u8), [0, 1, 2]);
}
