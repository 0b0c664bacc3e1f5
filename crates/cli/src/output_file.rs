//! A file that the command writes. It is written beside the old one, which it replaces when done.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use same_file::{Handle, is_same_file};
use tempfile::{Builder, TempPath};

/// Linux gives up at as many.
const MOST_LINKS: usize = 40;

#[derive(Clone, Debug)]
pub struct OutputFile {
    /// As the user gave it.
    name: PathBuf,
    /// With links followed, so that they stay links.
    target: PathBuf,
    /// A pipe, a device or where the console goes. It is added to, never replaced.
    is_stream: bool,
    is_input: Arc<AtomicBool>,
}

/// An output that is being written. Dropping it leaves the old file as it was.
pub struct Draft {
    pub file: File,
    output: OutputFile,
    /// `None` if it is written in place.
    path: Option<TempPath>,
}

/// Unlike `canonicalize`, it takes a file that does not exist yet, and a link to one.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let (folder, name) =
            path.parent().zip(path.file_name()).ok_or(io::ErrorKind::IsADirectory)?;
        let (folder, name) = (folder.canonicalize()?, name.to_owned());
        match fs::read_link(folder.join(&name)) {
            Ok(next) => path = folder.join(next),
            Err(_) => return Ok(folder.join(name)),
        }
    }
    Err(io::Error::other("its links form a circle"))
}

fn is_console(path: &Path) -> bool {
    let Ok(file) = Handle::from_path(path) else { return false };
    [Handle::stdout(), Handle::stderr()].iter().flatten().any(|stream| *stream == file)
}

impl OutputFile {
    /// Fails now, rather than after the run, if the file cannot be written.
    pub fn new(name: &Path) -> Result<Self, String> {
        let is_stream = fs::metadata(name).is_ok_and(|it| !it.is_file() || is_console(name));
        let mut output =
            Self { name: name.into(), target: name.into(), is_stream, is_input: Arc::default() };
        if !is_stream {
            output.target = resolved(name).map_err(|error| output.failure(&error))?;
            output.draft()?;
        }
        Ok(output)
    }

    pub fn name(&self) -> &Path {
        &self.name
    }

    pub fn target(&self) -> &Path {
        &self.target
    }

    pub fn is_stream(&self) -> bool {
        self.is_stream
    }

    /// Whether writing this would change that file, by whatever name.
    pub fn is_at(&self, path: &Path) -> bool {
        // To compare files is to open them, which a pipe would notice.
        let is_same = || path.is_file() && is_same_file(&self.target, path).unwrap_or(false);
        !self.is_stream && (is_same() || resolved(path).is_ok_and(|it| it == self.target))
    }

    pub fn is_standard_input(&self) -> bool {
        let handles = || Handle::stdin().ok().zip(Handle::from_path(&self.target).ok());
        !self.is_stream && handles().is_some_and(|(stdin, own)| stdin == own)
    }

    /// From now on it will not be replaced.
    pub fn mark_as_input(&self) {
        self.is_input.store(true, Ordering::Relaxed);
    }

    pub fn failure(&self, cause: &dyn std::fmt::Display) -> String {
        format!("cannot write {}: {cause}", self.name.display())
    }

    pub fn draft(&self) -> Result<Draft, String> {
        let opened = match self.is_stream {
            true => File::options().append(true).open(&self.target).map(|file| (file, None)),
            false => self.create_beside().map(|(file, path)| (file, Some(path))),
        };
        let (file, path) = opened.map_err(|error| self.failure(&error))?;
        Ok(Draft { file, output: self.clone(), path })
    }

    /// For a file that is of use before it is done. It goes in place if there is no old one to keep.
    pub fn visible_draft(&self) -> Result<Draft, String> {
        match File::create_new(&self.target) {
            Ok(file) => Ok(Draft { file, output: self.clone(), path: None }),
            Err(_) => self.draft(),
        }
    }

    fn create_beside(&self) -> io::Result<(File, TempPath)> {
        // Renaming would get round a file's being read-only.
        let old = match File::options().append(true).open(&self.target) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            old => Some(old?.metadata()?.permissions()),
        };
        let folder = self.target.parent().ok_or(io::ErrorKind::IsADirectory)?;
        // Not as a temporary file is made, which only its owner may read.
        let draft = Builder::new()
            .prefix("jsloop-")
            .suffix(".part")
            .make_in(folder, |it| File::create_new(it))?;
        old.map_or(Ok(()), |permissions| draft.as_file().set_permissions(permissions))?;
        Ok(draft.into_parts())
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), String> {
        let mut draft = self.draft()?;
        draft.file.write_all(bytes).map_err(|error| self.failure(&error))?;
        draft.finish()
    }
}

impl Draft {
    pub fn finish(self) -> Result<(), String> {
        let Self { file, output, path } = self;
        drop(file);
        match path {
            Some(_) if output.is_input.load(Ordering::Relaxed) => {
                Err(output.failure(&"the run used that file, so it is left as it was"))
            }
            Some(path) => path.persist(&output.target).map_err(|it| output.failure(&it.error)),
            None => Ok(()),
        }
    }
}

pub fn refuse_inputs(flag: &str, output: &OutputFile, inputs: &[PathBuf]) -> Result<(), String> {
    match inputs.iter().find(|input| output.is_at(input)) {
        Some(input) => {
            Err(format!("{flag} would replace {}, which the run reads", input.display()))
        }
        None => Ok(()),
    }
}
