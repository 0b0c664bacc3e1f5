//! Files and the places in them, as the user is told of them.

use std::fmt;
use std::sync::{Arc, Mutex};

use url::Url;

use super::control::DRIVER_S_FILE;
use super::fetch::short_name;
use super::lock;
use super::source_map::MappedScript;

pub struct File {
    /// Its path from the page's folder, if it is under that.
    pub name: String,
    pub text: Arc<str>,
    pub(crate) url: String,
    /// Whether it is in `node_modules` or is a test runner's, or a source map says to ignore it.
    pub(crate) is_library: bool,
    /// The scripts in it that name a source map, in order.
    scripts: Mutex<Vec<Arc<MappedScript>>>,
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

pub(crate) fn name_from_page(url: &str, page: &Url) -> String {
    if let Some((scheme @ ("blob" | "data"), _)) = url.split_once(':') {
        return format!("<{scheme}>");
    }
    let (name, page) = (short_name(url), short_name(page.as_str()));
    let folder = page.rfind(['/', std::path::MAIN_SEPARATOR]).map_or("", |it| &page[..=it]);
    name.strip_prefix(folder).filter(|it| !it.is_empty()).unwrap_or(&name).to_owned()
}

/// The package that the page itself is in does not count.
pub(super) fn is_in_packages(url: &str, page: &Url) -> bool {
    const FOLDER: &str = "/node_modules/";
    let Some((before, after)) = url.rsplit_once(FOLDER).filter(|_| !url.starts_with("data:"))
    else {
        return false;
    };
    let package = after.split_inclusive('/').next().unwrap_or_default();
    !page.as_str().starts_with(&format!("{before}{FOLDER}{package}"))
}

impl File {
    pub(crate) fn new(url: &str, text: Arc<str>, page: &Url) -> Self {
        let (name, is_library) =
            (name_from_page(url, page), url == DRIVER_S_FILE || is_in_packages(url, page));
        Self { name, text, url: url.into(), is_library, scripts: Mutex::default() }
    }

    pub(crate) fn add_script(&self, script: MappedScript) {
        let scripts = &mut *lock(&self.scripts);
        match scripts.binary_search_by_key(&script.start(), |known| known.start()) {
            Ok(index) => scripts[index] = script.into(),
            Err(index) => scripts.insert(index, script.into()),
        }
    }

    pub(crate) fn has_source_maps(&self) -> bool {
        !lock(&self.scripts).is_empty()
    }
}

/// Lines and columns count from 1. It is shown as its author knows it.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: Arc<File>,
    pub line: u32,
    pub(crate) column: u32,
}

impl Place {
    /// The last script with a source map that begins at or before this place. A library's is never read.
    pub(crate) fn script(&self) -> Option<Arc<MappedScript>> {
        let scripts = lock(&self.file.scripts);
        let script = scripts.iter().rfind(|script| script.start() <= (self.line, self.column));
        script.filter(|_| !self.file.is_library).cloned()
    }

    /// Where a source map says that this was written, or else the same place.
    pub fn as_written(&self) -> Self {
        self.script().and_then(|script| script.written_place(self)).unwrap_or_else(|| self.clone())
    }

    /// The name that its author gave the function which this place is in.
    pub(crate) fn written_name(&self, name: &str) -> String {
        let script = self.script().filter(|_| !name.is_empty());
        script.and_then(|script| script.written_name(self, name)).unwrap_or_else(|| name.into())
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        self.line == other.line && Arc::ptr_eq(&self.file, &other.file)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, .. } = self.as_written();
        write!(f, "{}:{line}", file.name)
    }
}
