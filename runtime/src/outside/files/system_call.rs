//! One system call that a script asks for, in a form that can go to another thread.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::operations::open_flags;
use super::system;
use crate::outside::fetch::Access;
use crate::outside::options::FileUse;
use crate::outside::portable::Portable;

/// Script has checked the arguments.
pub(crate) struct SystemCall {
    pub(crate) name: String,
    args: Vec<Portable>,
    access: Arc<Access>,
}

impl SystemCall {
    pub(crate) fn new(name: String, args: Vec<Portable>, access: Arc<Access>) -> Self {
        Self { name, args, access }
    }

    /// The files that it is about to use.
    pub(crate) fn paths_used(&self) -> impl Iterator<Item = (PathBuf, FileUse)> {
        self.path_arguments().iter().map(|&(index, usage)| (self.path(index), usage))
    }

    /// A sealed run may only read its own script.
    pub(super) fn is_permitted(&self) -> bool {
        let is_own = |path: PathBuf| self.access.page.to_file_path().is_ok_and(|own| own == path);
        !self.access.is_sealed()
            || self.paths_used().all(|(path, usage)| usage == FileUse::Read && is_own(path))
    }

    /// Which arguments are paths, and what is done to each.
    fn path_arguments(&self) -> &'static [(usize, FileUse)] {
        use FileUse::{Read, Written};
        let has = |names| self.integer(1) & open_flags(names) != 0;
        match self.name.as_str() {
            "open" if has(&["O_WRONLY", "O_TRUNC"]) => &[(0, Written)],
            "open" if has(&["O_RDWR", "O_CREAT"]) => &[(0, Written), (0, Read)],
            "access" | "lstat" | "open" | "readSource" | "realpath" | "scandir" | "stat" => {
                &[(0, Read)]
            }
            "mkdir" | "mkdtemp" | "rm" | "rmdir" | "unlink" => &[(0, Written)],
            "copyfile" => &[(0, Read), (1, Written)],
            "rename" => &[(0, Written), (1, Written)],
            _ => &[],
        }
    }

    pub(crate) fn note(&self, path: &Path, usage: FileUse) {
        if let Ok(path) = std::path::absolute(path) {
            self.access.note_file(&path, usage);
        }
    }

    pub(super) fn arg(&self, index: usize) -> &Portable {
        self.args.get(index).unwrap_or(&Portable::Undefined)
    }

    pub(super) fn path(&self, index: usize) -> PathBuf {
        match self.arg(index) {
            Portable::Bytes(bytes) => system::path_of(bytes),
            other => other.text().into(),
        }
    }

    pub(super) fn integer(&self, index: usize) -> u32 {
        self.arg(index).number().unwrap_or_default() as u32
    }

    pub(super) fn boolean(&self, index: usize) -> bool {
        matches!(self.arg(index), Portable::Boolean(true))
    }

    /// `None` stands for the file's own.
    pub(super) fn position(&self, index: usize) -> Option<u64> {
        self.arg(index).number().filter(|it| *it >= 0.0).map(|it| it as u64)
    }
}
