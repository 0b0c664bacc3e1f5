//! Runs the command on pages that a test writes.

pub mod desktop;
pub mod process;
pub mod server;

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

use image::RgbaImage;
use tempfile::TempDir;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The files of a folder that have this extension, in order.
pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(repository().join(folder)).unwrap();
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|path| path.extension().is_some_and(|it| it == extension));
    files.sort();
    assert!(!files.is_empty(), "{folder} has no .{extension} files");
    files
}

/// The pages and scripts of a folder, in order.
pub fn cases(folder: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(repository().join(folder)).unwrap();
    let mut cases: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    cases.retain(|path| {
        path.extension().is_some_and(|it| it == "html" || it == "js" || it == "mjs")
    });
    cases.sort();
    assert!(!cases.is_empty(), "{folder} has no cases");
    cases
}

/// What a case printed when it was recorded, without the lines for its uncaught errors.
pub fn recorded_stdout(case: &Path) -> String {
    let recording = std::fs::read_to_string(case.with_extension("out")).unwrap();
    recording.split_inclusive('\n').take_while(|line| !line.starts_with("! Uncaught")).collect()
}

/// The flag for the cases in a folder, which its name tells.
pub fn platform_of(folder: &Path) -> Option<&'static str> {
    [("node", "--node"), ("node-apis", "--node"), ("node10", "--node=10")]
        .iter()
        .find(|it| folder.ends_with(it.0))
        .map(|it| it.1)
}

/// The arguments that run a case as it was recorded.
pub fn flags_for(case: &Path) -> Vec<OsString> {
    let mut flags = vec!["--headless".into(), case.into()];
    flags.extend(platform_of(case.parent().unwrap()).map(Into::into));
    let input = case.with_extension("input");
    flags.extend(input.exists().then(|| ["--input".into(), input.into()]).into_iter().flatten());
    flags
}

#[derive(Debug, PartialEq, Eq)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        let status = output.status.code().unwrap_or_else(|| panic!("{}: {stderr}", output.status));
        Self { status, stdout, stderr }
    }
}

/// As Ctrl-C does.
pub fn interrupt(child: &Child) {
    process::signal(child.id(), "INT");
}

impl Run {
    /// The output of a run that had nothing to complain of.
    #[track_caller]
    pub fn clean(self) -> String {
        assert_eq!((self.status, self.stderr.as_str()), (0, ""), "stdout: {}", self.stdout);
        self.stdout
    }
}

/// A temporary working directory.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// What is directly in it, in order.
    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_slice(&std::fs::read(self.path(name)).unwrap()).unwrap()
    }

    pub fn picture(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// The command, with no display.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_jsloop"));
        command.args(arguments).current_dir(self.0.path()).env("TZ", "UTC");
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.run_with_stdin(arguments, "")
    }

    pub fn run_with_stdin(&self, arguments: &[&str], stdin: &str) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }

    /// Runs `page.html` with no window.
    pub fn run_page(&self, flags: &[&str]) -> Run {
        self.run(&[&["--headless", "page.html"], flags].concat())
    }
}

pub fn page(markup: &str) -> Folder {
    Folder::new().with("page.html", markup)
}

pub fn run_script(code: &str, flags: &[&str]) -> Run {
    Folder::new().with("script.js", code).run(&[&["script.js"], flags].concat())
}

/// Runs a script from `tests/report`.
#[track_caller]
pub fn drive_chromium(script: &str, argument: impl AsRef<OsStr>) {
    let script = repository().join("tests/report").join(script);
    let run = Run::from(Command::new("node").arg(script).arg(argument).output().unwrap());
    assert_eq!(run.stdout, "passed\n", "{}", run.stderr);
}

/// Vite, for an app in the tests.
pub fn vite(app: &str) -> Command {
    let mut command = Command::new(repository().join("tests/node_modules/.bin/vite"));
    command.current_dir(repository().join(app)).env("NO_COLOR", "1");
    command
}

/// The app is in the folder's `dist`.
#[track_caller]
pub fn built_by_vite(app: &str) -> Folder {
    let folder = Folder::new();
    let built = vite(app).args(["build", "--outDir"]).arg(folder.path("dist")).output().unwrap();
    assert!(built.status.success(), "{built:?}");
    folder
}
