//! Builds the examples and the playground's editor into the command.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const EXAMPLES: &str = "../../examples";
const EDITOR_FILES: [&str; 3] = ["editor.js", "package.json", "package-lock.json"];

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    println!("cargo::rerun-if-changed={EXAMPLES}");
    fs::write(out.join("examples.rs"), format!("&[{}]", list(Path::new(EXAMPLES), "")?))?;

    // Only the playground needs npm, so the rest can be built without it.
    if let Err(cause) = bundle_editor(&out) {
        println!(
            "cargo::warning=`jsloop play` will not start, since npm could not build its editor: {cause}"
        );
        // There is no such file, so the next build tries again.
        println!("cargo::rerun-if-changed=editor/missing");
        fs::write(out.join("bundle.js"), "")?;
    }
    Ok(())
}

/// As Rust: for each file, its name and its text.
fn list(folder: &Path, prefix: &str) -> io::Result<String> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    let mut code = String::new();
    for entry in entries {
        let (name, path) = (format!("{prefix}{}", entry.file_name().display()), entry.path());
        if path.join("package.json").exists() {
            // A project is for its own tools to run, and not for the playground.
        } else if path.is_dir() {
            code += &list(&path, &format!("{name}/"))?;
        } else if path
            .extension()
            .is_some_and(|it| ["css", "html", "js", "json"].iter().any(|kind| it == *kind))
        {
            code += &format!("({name:?}, {:?}),", fs::read_to_string(path)?);
        }
    }
    Ok(code)
}

fn bundle_editor(out: &Path) -> io::Result<()> {
    let mut is_unchanged = fs::metadata(out.join("bundle.js")).is_ok_and(|it| it.len() > 0);
    for name in EDITOR_FILES {
        println!("cargo::rerun-if-changed=editor/{name}");
        let text = fs::read(Path::new("editor").join(name))?;
        is_unchanged &= fs::read(out.join(name)).is_ok_and(|known| known == text);
        fs::write(out.join(name), text)?;
    }
    let npm = |arguments: &[&str]| {
        let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
        let output = Command::new(program).args(arguments).current_dir(out).output()?;
        let complaint = String::from_utf8_lossy(&output.stderr).replace('\n', " ");
        output.status.success().then_some(()).ok_or_else(|| io::Error::other(complaint))
    };
    if !is_unchanged {
        npm(&["ci", "--ignore-scripts", "--no-audit", "--no-fund"])?;
        npm(&["run", "bundle"])?;
    }
    Ok(())
}
