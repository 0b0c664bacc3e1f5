//! The manual's examples print what the manual says, which was recorded from Chromium or Node.

use crate::support::{Folder, files};

#[test]
fn each_example_prints_the_output_below_it() {
    let mut count = 0;
    for page in files("docs", "md") {
        let (text, mut code) = (std::fs::read_to_string(page).unwrap(), "");
        for (info, body) in
            text.split("```").skip(1).step_by(2).filter_map(|it| it.split_once('\n'))
        {
            let flag = match info.strip_prefix("text ") {
                Some("browser") => "--headless".into(),
                Some(node) => format!("--{node}"),
                None => {
                    code = body;
                    continue;
                }
            };
            assert_eq!(Folder::new().run_with_stdin(&[&flag, "-"], code).stdout, body, "{code}");
            count += 1;
        }
    }
    assert!(count >= 8);
}
