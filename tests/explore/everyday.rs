//! The races that people have, each beside its fix. A `.seen` file holds what Chromium or Node printed
//! when the file that the `.slow` file names came promptly, and when it came late.

use super::{explore, outputs};
use crate::support::{Folder, built_by_vite, cases, repository};

#[test]
fn each_bug_is_found_and_each_fix_is_cleared() {
    let (cases, mut recorded) = (cases("tests/races/everyday"), 0);
    for case in &cases {
        let input = case.with_extension("input");
        let mut flags = vec![case.to_str().unwrap()];
        flags.extend(case.extension().is_some_and(|it| it == "js").then_some("--node"));
        if input.exists() {
            flags.extend(["--input", input.to_str().unwrap()]);
        }
        let (status, result) = explore(&Folder::new(), &[&flags[..], &["--time", "10m"]].concat());
        let is_fixed = case.file_stem().unwrap().to_str().unwrap().ends_with("-fixed");
        assert_eq!(
            (status, &result["complete"]),
            (if is_fixed { 0 } else { 4 }, &true.into()),
            "{case:?}"
        );

        let last = result["outcomes"].as_array().unwrap().last().unwrap();
        let replay =
            [&flags[..], &["--headless", "--replay", last["replay"].as_str().unwrap()]].concat();
        let run = Folder::new().run(&replay);
        assert_eq!(
            (run.status, &run.stdout[..]),
            (0, last["stdout"].as_str().unwrap()),
            "{case:?}"
        );

        if case.with_extension("slow").exists() {
            let seen = std::fs::read_to_string(case.with_extension("seen")).unwrap();
            assert_eq!(seen.contains("---"), !is_fixed, "{case:?}");
            assert!(
                seen.split("---\n").all(|it| outputs(&result).contains(it)),
                "{case:?}: {result:#}"
            );
            recorded += 1;
        }
    }
    assert_eq!((cases.len(), recorded), (24, 16));
}

#[test]
fn a_built_react_app_s_stale_response_is_among_the_first_guesses() {
    let folder = built_by_vite("tests/races/react-search");
    let input = repository().join("tests/races/react-search/search.input");
    let bounds = ["--runs", "8", "--random-runs", "0", "--time", "10m"];
    let (status, result) = explore(
        &folder,
        &[&["dist/index.html", "--input", input.to_str().unwrap()], &bounds[..]].concat(),
    );
    let stale = &result["outcomes"][1];
    assert_eq!(status, 4, "{result:#}");
    assert!(
        stale["choices"][0].as_str().unwrap().starts_with("`pe.json` took more than"),
        "{result:#}"
    );
    assert!(stale["dom_diff"].to_string().contains("peach"), "{result:#}");
}
