//! What a user of the installed command needs: help, completions and `--watch`.

use std::io::{BufRead, BufReader};
use std::process::Command;

use crate::support::{Folder, interrupt, page};

#[test]
fn each_help_has_examples() {
    for words in
        [&["--help"][..], &["explore", "--help"], &["test", "--help"], &["completions", "--help"]]
    {
        assert!(Folder::new().run(words).clean().contains("Example"), "{words:?}");
    }
}

#[test]
fn bash_completes_the_flags_of_each_command() {
    let folder = Folder::new();
    let script = folder.run(&["completions", "bash"]).clean();
    let folder = folder.with("jsloop.bash", script);
    for (words, expected) in
        [("--head", "--headless"), ("explore --sla", "--slack"), ("test --upd", "--update")]
    {
        let code = format!("source jsloop.bash; COMP_WORDS=(jsloop {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1));
            _jsloop jsloop ${{COMP_WORDS[COMP_CWORD]}} ''; echo ${{COMPREPLY[@]}}");
        let output =
            Command::new("bash").args(["-c", &code]).current_dir(folder.path("")).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap().trim(), expected);
    }
    assert!(folder.run(&["completions", "zsh"]).clean().starts_with("#compdef jsloop"));
}

#[test]
fn watching_runs_again_when_any_file_changes_even_if_the_page_is_stuck() {
    let folder = page("<script src=a.js></script>")
        .with("a.js", "console.log('first')")
        .with("b.js", "console.log('module')");
    let mut child = folder
        .command(&["--watch", "--headless", "--script-timeout", "0", "page.html"])
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "first");
    for (name, text, line) in [
        ("a.js", "console.log('stuck'); for (;;);", "stuck"),
        ("page.html", "<script type=module>import './b.js'</script>", "module"),
        ("b.js", "console.log('last')", "last"),
    ] {
        std::fs::write(folder.path(name), text).unwrap();
        assert_eq!(lines.next().unwrap(), line);
    }
    interrupt(&child);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(folder.run(&["--watch", "-"]).stderr, "jsloop: --watch needs a local file\n");
}
