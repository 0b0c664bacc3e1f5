//! The language itself, against Node and against a public suite.

use std::process::Command;

use crate::support::{Folder, Run, files, repository, run_script};

#[test]
fn generated_programs_agree_with_node() {
    const COUNT: usize = 2500;
    let folder = Folder::new();
    let node = |arguments: &[&str]| {
        let output = Command::new("node").args(arguments).current_dir(folder.path("")).output();
        Run::from(output.expect("Node is installed")).clean()
    };
    let writer = repository().join("tests/language/write-programs.mjs");
    node(&[writer.to_str().unwrap(), &COUNT.to_string()]);

    let expected = node(&["programs.js"]);
    let found = folder.run(&["programs.js"]).clean();
    for (found, expected) in found.lines().zip(expected.lines()) {
        assert_eq!(found, expected, "`node scripts/programs.mjs --show SEED` shrinks the program");
    }
    assert_eq!([found.lines().count(), expected.lines().count()], [COUNT; 2]);
}

#[test]
fn the_promises_aplus_suite_passes() {
    let read = |path: &str| std::fs::read_to_string(repository().join(path)).unwrap();
    let mut script = read("tests/node_modules/sinon/pkg/sinon.js") + ";const modules = {};";
    let suite = "tests/node_modules/promises-aplus-tests/lib/tests";
    for file in [files(suite, "js"), files(&format!("{suite}/helpers"), "js")].concat() {
        let (name, code) = (file.file_stem().unwrap(), read(file.to_str().unwrap()));
        script += &format!("modules[{name:?}] = function (module, exports, require) {{{code}\n}};");
    }
    script += &read("tests/language/promises-aplus.js");
    assert_eq!(run_script(&script, &[]).clean(), "872 of 872 passed\n");
}

#[test]
fn local_times_agree_with_node_round_a_change_of_the_clocks() {
    let (folder, script) = (Folder::new(), repository().join("tests/language/local-times.js"));
    let zones = "America/New_York America/Sao_Paulo Australia/Lord_Howe Europe/London Europe/Moscow Pacific/Apia";
    for zone in zones.split(' ') {
        let expected = Command::new("node").arg(&script).env("TZ", zone).output().unwrap();
        let found = folder.command(&[script.to_str().unwrap()]).env("TZ", zone).output().unwrap();
        assert_eq!(Run::from(found).clean(), Run::from(expected).clean(), "{zone}");
    }
}
