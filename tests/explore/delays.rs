//! What may take any time, and which orders cost a run.

use super::{explore, outcomes_of, outputs};
use crate::support::{Folder, page, repository};

#[test]
fn a_load_may_end_between_any_two_timers_and_so_may_what_it_sets() {
    let folder = page(
        "<script>const order = []; const note = (name) => order.push(name) === 4 && console.log(order.join(''));
         fetch('a.txt').then(() => { note('L'); setTimeout(note, 50, 'x') });
         setTimeout(note, 300, '1'); setTimeout(note, 320, '2')</script>",
    )
    .with("a.txt", "");
    let expected = ["Lx12\n", "L1x2\n", "L12x\n", "1L2x\n", "12Lx\n"];
    assert_eq!(outputs(&outcomes_of(&folder.path("page.html"), "4")), expected.into());
}

#[test]
fn a_load_may_lose_to_a_time_out_that_never_usually_runs() {
    let folder = page(
        "<script>const stop = new AbortController(), timer = setTimeout(() => stop.abort(), 90000);
         fetch('a.txt', stop).then(() => 'loaded', (it) => it.name).then((it) => { clearTimeout(timer); console.log(it) })</script>",
    )
    .with("a.txt", "");
    assert_eq!(
        outputs(&outcomes_of(&folder.path("page.html"), "4")),
        ["AbortError\n", "loaded\n"].into()
    );
}

#[test]
fn a_worker_s_messages_may_be_late_and_keep_their_order() {
    let folder = page(
        "<script>new Worker('data:text/javascript,postMessage(1); postMessage(2)').onmessage = (it) => console.log(it.data);
         setTimeout(console.log, 500, 't')</script>",
    );
    assert_eq!(
        outputs(&outcomes_of(&folder.path("page.html"), "4")),
        ["1\n2\nt\n", "1\nt\n2\n", "t\n1\n2\n"].into()
    );
}

#[test]
fn an_idle_period_may_lose_to_the_next_frame() {
    let folder = page(
        "<script>requestAnimationFrame(() => {
           requestIdleCallback(() => console.log('idle')); requestAnimationFrame(() => console.log('frame'))
         })</script>",
    );
    assert_eq!(
        outputs(&outcomes_of(&folder.path("page.html"), "4")),
        ["idle\nframe\n", "frame\nidle\n"].into()
    );
}

#[test]
fn an_action_waits_for_the_element_that_a_slow_load_brings() {
    let folder = page(
        "<body><script>fetch('a.txt').then(() => document.body.innerHTML = '<button onclick=console.log(1)>b</button>');
         setTimeout(() => {}, 8000)</script>",
    )
    .with("a.txt", "")
    .with("a.input", "click button");
    let (status, result) = explore(&folder, &["page.html", "--input", "a.input", "--time", "10m"]);
    assert_eq!((status, outputs(&result)), (0, ["1\n"].into()), "{result:#}");
}

#[test]
fn frames_that_nothing_sees_and_keys_with_nothing_in_flight_cost_no_runs() {
    let markup = "<style>p { transition: color 1s } .on { color: red }</style><input><p id=p></p>
        <script>oninput = () => { p.classList.toggle('on'); p.textContent++ }</script>";
    let [few, many] = ["a", "a long line of text"].map(|text| {
        let folder = page(markup).with("a.input", format!("click input\ntype {text}"));
        let (status, result) = explore(&folder, &["page.html", "--input", "a.input"]);
        (status, result["runs"].as_u64().unwrap())
    });
    assert!(few == many && few.0 == 0 && few.1 < 5, "{few:?} {many:?}");
}

#[test]
fn a_frame_counts_once_script_looks_at_what_it_did() {
    let folder = page(
        "<style>p { transition: opacity 10s } .on { opacity: 0 }</style><body><script>
         setTimeout(() => {
           const p = document.body.appendChild(document.createElement('p'));
           setTimeout(() => { p.className = 'on'; setTimeout(() => console.log(getComputedStyle(p).opacity === '0'), 100) });
         }, 100)</script>",
    );
    assert_eq!(outputs(&outcomes_of(&folder.path("page.html"), "4")), ["true\n", "false\n"].into());
}

#[test]
fn choices_name_the_file_and_the_action_and_a_replay_shows_each() {
    let case = repository().join("tests/races/everyday/double-submit.html");
    let input = case.with_extension("input");
    let flags = [case.to_str().unwrap(), "--input", input.to_str().unwrap()];
    let (_, result) =
        explore(&Folder::new(), &[&flags[..], &["--runs", "4", "--random-runs", "0"]].concat());
    let outcome = &result["outcomes"][1];
    let [choice] = &outcome["choices"].as_array().unwrap()[..] else { panic!("{result:#}") };
    let choice = choice.as_str().unwrap();
    assert!(
        choice.starts_with("`support/a.json` took more than 1")
            && choice.ends_with("the second `click #pay`"),
        "{choice}"
    );
    let replay = ["--headless", "--explain", "--replay", outcome["replay"].as_str().unwrap()];
    assert!(Folder::new().run(&[&flags[..], &replay].concat()).clean().contains(choice));
}

#[test]
fn a_departure_among_silent_tasks_is_not_folded_away() {
    let folder = page(
        "<script>let last; for (let n = 0; n < 9; n++) setTimeout(() => {}, n);
         setTimeout(() => { setTimeout(() => last = 'timer'); onmessage = () => last = 'message'; postMessage(0) }, 20);
         for (let n = 40; n < 49; n++) setTimeout(() => {}, n);
         setTimeout(() => console.log(last), 100)</script>",
    );
    let outcome = &outcomes_of(&folder.path("page.html"), "4")["outcomes"][1];
    let explained =
        folder.run_page(&["--explain", "--replay", outcome["replay"].as_str().unwrap()]).clean();
    assert!(
        explained.contains(&format!("! {}", outcome["choices"][0].as_str().unwrap())),
        "{explained}"
    );
}

#[test]
fn every_run_gets_standard_input() {
    for file in ["0", "'/dev/stdin'"] {
        let code = format!(
            "const text = require('fs').readFileSync({file}, 'utf8'); setTimeout(console.log, 0, text); setImmediate(console.log, 'b')"
        );
        let run = Folder::new()
            .with("a.js", code)
            .run_with_stdin(&["explore", "--json", "--node", "a.js"], "a");
        assert_eq!(
            outputs(&serde_json::from_str(&run.stdout).unwrap()),
            ["a\nb\n", "b\na\n"].into()
        );
    }
}
