//! `--shuffle`, for a page or a script by itself.

use std::collections::BTreeSet;
use std::path::Path;

use crate::support::{Folder, Run, cases, flags_for, page, repository};

const SEEDS: std::ops::Range<u32> = 0..12;

const TWO_LOADS: &str =
    "<script>for (const name of 'ab') fetch(name).then(() => console.log(name))</script>";

fn two_loads() -> Folder {
    page(TWO_LOADS).with("a", "").with("b", "")
}

fn outputs_of(folder: &Folder) -> BTreeSet<String> {
    let output = |seed: u32| {
        let [run, again] = [(); 2].map(|()| folder.run_page(&["--shuffle", &seed.to_string()]));
        assert_eq!(run, again);
        assert_eq!(
            (run.status, run.stderr),
            (0, format!("jsloop: shuffled by --shuffle {seed}\n"))
        );
        run.stdout
    };
    SEEDS.map(output).collect()
}

#[test]
fn a_response_may_be_overtaken_and_a_seed_repeats_its_order() {
    assert_eq!(outputs_of(&two_loads()), ["a\nb\n".into(), "b\na\n".into()].into());
}

#[test]
fn an_aborted_request_that_was_held_back_never_lands() {
    let folder = page(
        "<script>
        const stop = new AbortController();
        fetch('a', stop).then(() => stop.signal.aborted && console.log('late'), () => {});
        fetch('b').then(() => stop.abort());
    </script>",
    );
    assert_eq!(outputs_of(&folder.with("a", "").with("b", "")), [String::new()].into());
}

#[test]
fn messages_come_at_other_times_and_each_channel_keeps_its_order() {
    let folder = page("<script>
        for (const name of 'ab') new Worker('count.js').onmessage = (event) => console.log(name + event.data);
    </script>");
    let outputs =
        outputs_of(&folder.with("count.js", "for (let n = 0; n < 5; n++) postMessage(n)"));
    assert!(outputs.len() > 3, "{outputs:?}");
    for (output, name) in outputs.iter().flat_map(|output| ["a", "b"].map(|name| (output, name))) {
        assert_eq!(
            output.lines().filter_map(|line| line.strip_prefix(name)).collect::<String>(),
            "01234"
        );
    }
}

/// Each has its other orders beside it, as `explore` is tested with them.
#[test]
fn every_shuffled_order_is_one_that_explore_finds() {
    let outputs_of_case = |case: &Path| {
        let folder = Folder::new();
        let mut flags = flags_for(case);
        flags.extend(case.extension().is_some_and(|it| it == "js").then(|| "--node".into()));
        let run = |extra: &[&str]| Run::from(folder.command(extra).args(&flags).output().unwrap());
        let explored: serde_json::Value =
            serde_json::from_str(&run(&["explore", "--json"]).stdout).unwrap();
        let legal = explored["outcomes"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["stdout"].as_str().unwrap().to_owned());
        let shuffled = SEEDS.map(|seed| run(&["--shuffle", &seed.to_string()]).stdout);
        (legal.collect::<BTreeSet<_>>(), shuffled.collect::<BTreeSet<_>>())
    };
    for case in cases("tests/races") {
        let (legal, shuffled) = outputs_of_case(&case);
        assert!(
            shuffled.len() > 1 && shuffled.is_subset(&legal),
            "{}: {shuffled:?}",
            case.display()
        );
    }
    for case in
        cases("tests/races/everyday").iter().filter(|it| it.to_string_lossy().contains("-fixed."))
    {
        let (legal, shuffled) = outputs_of_case(case);
        assert!(
            shuffled.is_subset(&legal),
            "{}: {shuffled:?}",
            case.strip_prefix(repository()).unwrap().display()
        );
    }
}

fn with_variable(folder: &Folder, value: &str, arguments: &[&str]) -> Run {
    folder.command(arguments).env("JSLOOP_SHUFFLE", value).output().unwrap().into()
}

#[test]
fn the_variable_stands_for_the_flag_and_a_random_seed_is_named() {
    let folder = two_loads();
    let run = with_variable(&folder, "random", &["--headless", "page.html"]);
    let seed = run.stderr.trim_end().strip_prefix("jsloop: shuffled by --shuffle ").unwrap();
    assert_eq!(with_variable(&folder, "1", &["--headless", "page.html", "--shuffle", seed]), run);
    assert_eq!(with_variable(&folder, "", &["--headless", "page.html"]).clean(), "a\nb\n");
    let wrong = with_variable(&folder, "yes", &["--headless", "page.html"]);
    assert!(wrong.status == 2 && wrong.stderr.contains("'yes' for JSLOOP_SHUFFLE"), "{wrong:?}");
}

#[test]
fn a_test_fails_under_the_seeds_that_change_its_output_and_none_is_saved() {
    let folder = two_loads().with("page.out", "a\nb\n");
    for seed in SEEDS.map(|seed| seed.to_string()) {
        let is_usual = folder.run_page(&["--shuffle", &seed]).stdout == "a\nb\n";
        let test = with_variable(&folder, &seed, &["test", "."]);
        assert_eq!(test.status, i32::from(!is_usual));
        assert!(
            test.stdout.ends_with(&format!("failed, shuffled by --shuffle {seed}\n")),
            "{test:?}"
        );
    }
    assert_eq!(with_variable(&folder, "random", &["test", "--update", "."]).status, 2);
}

#[test]
fn the_explanation_says_what_was_overtaken() {
    let folder = two_loads();
    let runs =
        SEEDS.map(|seed| folder.run_page(&["--explain", "--shuffle", &seed.to_string()]).stdout);
    let reversed: Vec<_> = runs.filter(|text| text.find("│ b") < text.find("│ a")).collect();
    assert!(
        !reversed.is_empty() && reversed.iter().all(|text| text.contains(" came after ")),
        "{reversed:?}"
    );
}
