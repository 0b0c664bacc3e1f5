//! The files in `tests/released`.

use walkdir::WalkDir;

use crate::support::{Folder, repository};

/// A copy, since some of the scripts write beside themselves.
fn copy_of(folder: &str) -> Folder {
    let root = repository().join("tests/released").join(folder);
    let entries = WalkDir::new(&root).into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).fold(Folder::new(), |copy, file| {
        let name = file.path().strip_prefix(&root).unwrap().to_str().unwrap();
        copy.with(name, std::fs::read(file.path()).unwrap())
    })
}

#[test]
fn input_files_and_expected_outputs_pass() {
    for (folder, flags, count) in [("pages", &[][..], 4), ("node", &["--node"], 2)] {
        let run = copy_of(folder).run(&[&["test", "."], flags].concat());
        let summary = format!("\n{count} passed, 0 failed\n");
        assert!(run.status == 0 && run.stdout.ends_with(&summary), "{}{}", run.stdout, run.stderr);
    }
}

#[test]
fn tokens_replay() {
    let (races, pages) = (copy_of("races"), copy_of("").json("tokens.json"));
    assert_eq!(pages.as_array().unwrap().len(), 11);
    for page in pages.as_array().unwrap() {
        let arguments = page["arguments"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
        for (token, printed) in page["printed"].as_object().unwrap() {
            let mut command = vec!["--headless", "--replay", token];
            command.extend(arguments.clone());
            let run = races.run(&command);
            let expected = (0, printed.as_str().unwrap(), "");
            assert_eq!((run.status, &*run.stdout, &*run.stderr), expected, "{command:?}");
        }
    }
}
