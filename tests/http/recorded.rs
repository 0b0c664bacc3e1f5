//! Cases whose output `scripts/record-http.mjs` has recorded from Chromium and from Node.

use super::{obedient, open, run_with};
use crate::support::{Folder, Run, repository};

#[track_caller]
fn assert_as_recorded(name: &str, run: &Run) {
    let path = repository().join(format!("tests/http/pages/{name}.out"));
    let recorded = std::fs::read_to_string(path).unwrap();
    let pairs = run.stdout.lines().zip(recorded.lines()).filter(|(ours, theirs)| ours != theirs);
    let differences: Vec<_> = pairs.map(|(ours, theirs)| format!("- {theirs}\n+ {ours}")).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert!(run.stdout == recorded && run.status == 0, "{}\n{}", run.stdout, run.stderr);
}

macro_rules! cases {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            let (name, [own, other]) = (stringify!($name).replace('_', "-"), obedient::origins());
            assert_as_recorded(&name, &open(&format!("{own}/pages/{name}.html?id=page&other={other}")));
        }
    )*};
}

cases!(cookies cors elements integrity options passwords referrers request_headers responses);

#[test]
fn node() {
    let (script, [own, other]) =
        (repository().join("tests/http/pages/node.mjs"), obedient::origins());
    let arguments = ["--node", script.to_str().unwrap()];
    let run = run_with(&Folder::new(), &arguments, &[("OWN", &own), ("OTHER", &other)]);
    assert_as_recorded("node", &run);
}
