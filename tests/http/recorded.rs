//! Cases whose output `scripts/record-http.mjs` has recorded from Chromium and from Node.

use super::{obedient, open, run_with};
use crate::support::{Folder, Run, repository};

#[track_caller]
fn assert_as_recorded(name: &str, run: &Run, status: i32) {
    let path = repository().join(format!("tests/http/pages/{name}.out"));
    let recorded = std::fs::read_to_string(path).unwrap();
    let pairs = run.stdout.lines().zip(recorded.lines()).filter(|(ours, theirs)| ours != theirs);
    let differences: Vec<_> = pairs.map(|(ours, theirs)| format!("- {theirs}\n+ {ours}")).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert!(run.stdout == recorded && run.status == status, "{}\n{}", run.stdout, run.stderr);
}

#[track_caller]
fn assert_page_as_recorded(name: &str, status: i32) {
    let (name, [own, other]) = (name.replace('_', "-"), obedient::origins());
    let run = open(&format!("{own}/pages/{name}.html?id=page&other={other}"));
    assert_as_recorded(&name, &run, status);
}

macro_rules! cases {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            assert_page_as_recorded(stringify!($name), 0);
        }
    )*};
}

cases!(cookies cors elements integrity options passwords referrers request_headers responses);
cases!(content_types navigations nested_requests policy_inline policy_strict_dynamic policy_urls);

/// An error that is muted is still uncaught.
#[test]
fn muted_errors() {
    assert_page_as_recorded("muted_errors", 1);
}

#[test]
fn node() {
    let (script, [own, other]) =
        (repository().join("tests/http/pages/node.mjs"), obedient::origins());
    let arguments = ["--node", script.to_str().unwrap()];
    let run = run_with(&Folder::new(), &arguments, &[("OWN", &own), ("OTHER", &other)]);
    assert_as_recorded("node", &run, 0);
}
