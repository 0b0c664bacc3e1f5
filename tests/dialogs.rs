//! `alert`, `confirm` and `prompt`, and what else a page asks of its screen.

use std::sync::mpsc::{Sender, channel};

use jsloop::{Level, Options, Page, Picture, Progress, Remote, Screen, Source};

use crate::support::desktop::{Desktop, eventually};
use crate::support::{Run, page, run_script};

const BUTTONS: &str = "<button id=c onclick='console.log(confirm(`Delete?`))'>c</button>
    <button id=p onclick='alert(); console.log(JSON.stringify(prompt(`Name?`, `Ann`)))'>p</button>";

fn play(markup: &str, input: &str) -> Run {
    page(markup).with("a.input", input).run_page(&["--input=a.input"])
}

#[test]
fn with_nobody_to_answer_a_dialog_is_printed_and_dismissed() {
    let run = run_script("console.log(alert('a'), confirm('b'), prompt('c', 'd'))", &[]);
    assert_eq!(
        (run.status, &*run.stdout, run.stderr.lines().count()),
        (0, "undefined false null\n", 3)
    );
    assert!(
        run.stderr.starts_with("jsloop: alert: a\njsloop: confirm: b (dismissed"),
        "{}",
        run.stderr
    );
}

#[test]
fn an_answer_is_for_the_next_question() {
    for (input, expected) in [
        ("accept\nclick #c\nclick #c", "true\nfalse\n"),
        ("click #c\naccept\nclick #c", "false\ntrue\n"),
        ("dismiss\naccept\nclick #c\nclick #c", "false\ntrue\n"),
        ("click #c\nclick #c\naccept\nwait 10", "false\ntrue\n"),
        ("accept\nclick #p\naccept  two words \nclick #p", "\"Ann\"\n\"two words\"\n"),
        ("accept \"\"\nclick #p\ndismiss\nclick #p", "\"\"\nnull\n"),
    ] {
        let run = play(BUTTONS, input);
        assert_eq!((run.status, &*run.stdout), (0, expected), "{input}");
    }
    assert_eq!(play("<script>console.log(confirm())</script>", "accept").stdout, "true\n");
}

#[test]
fn an_answer_that_nothing_asks_for_fails_the_run() {
    let run = play(BUTTONS, "accept\naccept\nclick #c");
    assert!(
        run.status == 1 && run.stderr.contains("line 2: no `confirm` or `prompt` came"),
        "{run:?}"
    );
}

/// The colour of the dialog's OK button.
const OK: [u8; 3] = [0x2f, 0x54, 0xd6];

#[test]
fn a_window_shows_each_dialog_and_the_loop_waits_for_its_answer() {
    let mut desktop = Desktop::new(page(
        "<title>page</title><body style='background: red'><script>
          onkeydown = ({ key }) => key === 'a' || console.log('the page got', key);
          const next = [() => alert('<b>'), () => confirm('?'), () => confirm('?'), () => prompt('?', 'old'), () => confirm('?')];
          onkeyup = ({ key }) => {
            if (key !== 'a') return;
            setTimeout(() => console.log('timer'));
            console.log(next.shift()());
          };
        </script>",
    ))
    .open(&["--size", "500x300", "--script-timeout", "0"], 1);
    let window = desktop.window("page");
    desktop.xdotool(&format!("windowactivate --sync {window}"));
    let open_dialog = |desktop: &Desktop| {
        desktop.wait_for_pixels([255, 0, 0], 500 * 300);
        desktop.xdotool("key a");
        eventually("the dialog", || (desktop.count(OK) > 500).then_some(()));
    };
    for (keys, answer) in
        [("Return", "undefined"), ("Return", "true"), ("Escape", "false"), ("n e w Return", "new")]
    {
        open_dialog(&desktop);
        assert_eq!(desktop.line_within(std::time::Duration::from_millis(50)), None);
        desktop.xdotool(&format!("key {keys}"));
        assert_eq!([desktop.next_line(), desktop.next_line()], [answer, "timer"]);
    }
    open_dialog(&desktop);
    desktop.xdotool("key alt+F4");
    assert_eq!(desktop.exit_status(), Some(0));
}

struct Listener(Sender<bool>);

impl Screen for Listener {
    fn show(&mut self, _: Picture) {}

    fn set_title(&mut self, _: &str) {}

    fn set_takes_text(&mut self, takes_text: bool) {
        self.0.send(takes_text).unwrap();
    }
}

#[test]
fn an_input_method_is_wanted_only_while_a_text_field_has_the_focus() {
    let markup = "<input id=text><input id=box type=checkbox><textarea id=area></textarea>";
    let source = Source::from_markup("page.html", markup.as_bytes()).unwrap();
    let (sender, told) = channel();
    let inbox = Remote::with_inbox().1;
    let mut page = Page::on_screen(
        source,
        Options::default(),
        |_: Level, _: &str| {},
        Listener(sender),
        inbox,
    )
    .unwrap();
    for (code, expected) in [
        ("", None),
        ("text.focus()", Some(true)),
        ("box.focus()", Some(false)),
        ("area.focus()", Some(true)),
        ("area.remove()", Some(false)),
    ] {
        page.evaluate(&format!("setTimeout(() => {{ {code} }})"));
        while page.step() == Progress::Ran {}
        assert_eq!(told.try_recv().ok(), expected, "{code}");
    }
}
