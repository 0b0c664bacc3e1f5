//! The language itself, against Node and against a public suite.

use std::process::Command;

use crate::support::{Folder, files, repository, run_script};

#[test]
fn generated_programs_agree_with_node() {
    let script = repository().join("tests/language/programs.js");
    let node = Command::new("node").arg(&script).output().expect("Node is installed");
    let expected = String::from_utf8(node.stdout).unwrap();
    let found = Folder::new().run(&["--script-timeout", "0", script.to_str().unwrap()]).clean();
    assert_eq!([found.lines().count(), expected.lines().count()], [1500; 2]);
    found.lines().zip(expected.lines()).for_each(|(found, expected)| assert_eq!(found, expected));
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
