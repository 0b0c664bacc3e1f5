//! The examples run cleanly, and show what they say that they show.

use std::collections::HashSet;

use crate::support::{Folder, files, repository};

fn output_of(name: &str) -> String {
    let path = repository().join("examples").join(name);
    Folder::new().run(&["--headless", "--until", "3s", path.to_str().unwrap()]).clean()
}

#[test]
fn each_paints_a_picture_and_the_same_one_every_time() {
    for example in files("examples", "html") {
        let folder = Folder::new();
        let pictures = ["a.png", "b.png"].map(|name| {
            folder
                .run(&[
                    "--headless",
                    "--frames",
                    "20",
                    "--screenshot",
                    name,
                    example.to_str().unwrap(),
                ])
                .clean();
            folder.picture(name)
        });
        assert!(pictures[0] == pictures[1], "{example:?}");
        assert_eq!(pictures[0][(0, 0)].0, [0x12, 0x16, 0x2a, 255], "{example:?}");
        assert!(pictures[0].pixels().collect::<HashSet<_>>().len() > 100, "{example:?}");
    }
}

#[test]
fn microtasks_starve_frames_and_tasks_do_not() {
    let output = output_of("microtask-starvation.html");
    assert!(
        output.starts_with("tasks: 60 frames") && output.contains("\nmicrotasks: 0 frames"),
        "{output}"
    );
}

#[test]
fn mutations_come_in_batches() {
    let sizes: String =
        output_of("mutation-batching.html").lines().filter_map(|it| it.chars().last()).collect();
    assert_eq!(sizes, "6222111111");
}

#[test]
fn idle_work_finishes() {
    assert_eq!(output_of("idle-work.html"), "painted 11696 cells\n");
}

#[test]
fn a_computation_freezes_the_animation_unless_it_is_in_a_worker() {
    let page = repository().join("examples/worker-or-main-thread.html");
    let folder = Folder::new().with("clicks.input", "click #here\nclick #away");
    let output = folder.run(&[
        "--headless",
        "--until",
        "3s",
        "--input",
        "clicks.input",
        page.to_str().unwrap(),
    ]);
    assert_eq!(output.clean(), "main thread: 0 frames\nworker: 60 frames\n");
}

#[test]
fn the_pool_s_example_shows_what_the_manual_says() {
    let script = repository().join("examples/node-thread-pool.js");
    let printed = Folder::new().run(&["--node", script.to_str().unwrap()]).clean();
    let manual = std::fs::read_to_string(repository().join("docs/node-modules.md")).unwrap();
    assert!(manual.contains(&format!("node-thread-pool.js\n{printed}```")), "{printed}");
}

#[test]
fn the_node_example_shows_what_node_prints() {
    let script = repository().join("examples/node-phases.js");
    let node = std::process::Command::new("node").arg(&script).output().unwrap().stdout;
    assert_eq!(Folder::new().run(&["--node", script.to_str().unwrap()]).clean().as_bytes(), node);
}
