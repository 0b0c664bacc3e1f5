//! The library, as an embedder uses it.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use jsloop::{
    Clock, Ending, Input, Level, Options, Page, Picture, Platform, Progress, Remote, Screen, Source,
};

use crate::support::cases;

fn open(source: Source, options: Options) -> (Page, Rc<RefCell<String>>) {
    let printed = Rc::new(RefCell::new(String::new()));
    let copy = printed.clone();
    let output = move |level, line: &str| {
        if level == Level::Log || (level == Level::Notice && !line.contains("no such file")) {
            *copy.borrow_mut() += &format!("{line}\n");
        }
    };
    (Page::new(source, options, output).unwrap(), printed)
}

fn script(code: &str) -> Source {
    Source::from_script("script.js", code.as_bytes()).unwrap()
}

#[test]
fn stepping_and_pausing_keep_the_recorded_order() {
    let drivers: [fn(&mut Page); 2] = [
        |page| while page.step() == Progress::Ran {},
        |page| _ = (1..).find_map(|count| page.run_until(count * Duration::from_micros(1300))),
    ];
    let run = move || {
        for (folder, platform) in
            [("core", Platform::Browser), ("workers", Platform::Browser), ("node", Platform::Node)]
        {
            let without_input = cases(&format!("tests/cases/{folder}"))
                .into_iter()
                .filter(|it| !it.with_extension("input").exists());
            for (case, drive) in without_input
                .filter(|it| platform == Platform::Browser || it.to_str().unwrap().contains("tim"))
                .flat_map(|case| drivers.map(|it| (case.clone(), it)))
            {
                let mut options = Options::default();
                options.platform = platform;
                let (mut page, printed) = open(Source::from_file(&case).unwrap(), options);
                drive(&mut page);
                assert_eq!(
                    *printed.borrow(),
                    crate::support::recorded_stdout(&case),
                    "{}",
                    case.display()
                );
            }
        }
    };
    std::thread::Builder::new().stack_size(jsloop::STACK_SIZE).spawn(run).unwrap().join().unwrap();
}

#[test]
fn on_the_real_clock_a_step_never_waits() {
    let mut options = Options::default();
    (options.clock, options.patience) = (Clock::Real, Duration::MAX);
    let (mut page, _) = open(script("setTimeout(() => {}, 3600e3)"), options);
    assert_eq!(page.run_until(Duration::from_millis(200)), None);
    while page.step() == Progress::Ran {}
    assert_eq!(page.step(), Progress::Waiting);
    assert!(page.next_deadline().unwrap() >= Duration::from_secs(3600));
}

#[test]
fn neither_an_exit_nor_a_panic_reaches_the_embedder() {
    let mut options = Options::default();
    options.platform = Platform::Node;
    assert_eq!(open(script("process.exit(7)"), options).0.run(), Ending::Exited(7));

    let (mut page, printed) =
        open(script("(1 << 31) % ({ length: ~0 }).length"), Options::default());
    assert_eq!(
        (page.run(), page.step(), page.evaluate("1")),
        (Ending::Stopped, Progress::Ended(Ending::Stopped), None)
    );
    assert!(printed.borrow().starts_with("internal error: "));
}

#[test]
fn a_loader_answers_requests_or_refuses_them() {
    let mut options = Options::default();
    options.offline = true;
    options.set_loader(|it| {
        Some(if it.method == "POST" {
            Ok(it.body.into())
        } else {
            Err(std::io::Error::other("not today"))
        })
    });
    let code = "fetch('echo', { method: 'POST', body: 'hello' }).then(it => it.text()).then(console.log).then(() => import('./a.js')).catch(() => {})";
    let (mut page, printed) = open(script(code), options);
    assert_eq!(page.run(), Ending::NothingPending);
    assert_eq!(*printed.borrow(), "hello\ncannot load a.js: not today\n");
}

#[test]
fn a_host_function_gets_whole_numbers_as_integers() {
    let (mut page, _) = open(script("let n = 0.5 * 4"), Options::default());
    page.register_function("show", |arguments| {
        Ok(serde_json::Value::from(arguments).to_string().into())
    });
    page.run();
    assert_eq!(page.evaluate("show(n++, [n / 2, { a: n }])").unwrap(), r#"[2,[1.5,{"a":3}]]"#);
}

/// The lines are Chromium's, for the same drafts from its debugging protocol.
#[test]
fn an_input_methods_draft_is_in_the_field_until_it_is_completed() {
    struct Blind;
    impl Screen for Blind {
        fn show(&mut self, _: Picture) {}
        fn set_title(&mut self, _: &str) {}
    }
    let markup = "<input id=a><script>a.focus(); let lines = [];
        for (const type of ['compositionstart', 'compositionupdate', 'compositionend', 'beforeinput', 'input'])
          a.addEventListener(type, (event) => lines.push(`${type} ${event.data} ${a.value}`.trim()))</script>";
    let (source, (remote, inbox)) =
        (Source::from_markup("page.html", markup.as_bytes()).unwrap(), Remote::with_inbox());
    let mut page =
        Page::on_screen(source, Options::default(), |_: Level, _: &str| {}, Blind, inbox).unwrap();
    page.run_until(Duration::from_millis(100));
    [Input::Draft("k".into()), Input::Draft("ka".into()), Input::Text("X".into())]
        .into_iter()
        .for_each(|it| remote.send(it));
    page.run_until(Duration::from_millis(200));
    let expected = "compositionstart,compositionupdate k,beforeinput k,input k k,\
        compositionupdate ka k,beforeinput ka k,input ka ka,\
        compositionupdate X ka,beforeinput X ka,input X X,compositionend X X";
    assert_eq!(page.evaluate("lines.join()").as_deref(), Some(expected));
}
