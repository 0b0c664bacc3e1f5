//! Finds the tests under some paths.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// Where several files share a name, the `.out` is for the first kind, and the others serve that page.
const PAGE_KINDS: [&str; 14] = [
    "htm", "html", "xhtml", "xht", "js", "mjs", "cjs", "svg", "xml", "ts", "tsx", "jsx", "mts",
    "cts",
];

pub(super) struct Case {
    /// `None` if only the expectation is left, as after a renaming.
    pub(super) page: Option<PathBuf>,
    pub(super) expectation: PathBuf,
}

impl Case {
    pub(super) fn name(&self) -> &Path {
        self.page.as_ref().unwrap_or(&self.expectation)
    }

    pub(super) fn input(&self) -> Option<PathBuf> {
        Some(beside(self.name(), "input")).filter(|input| input.exists())
    }

    pub(super) fn files(&self) -> impl Iterator<Item = PathBuf> {
        [self.page.clone(), Some(self.expectation.clone()), self.input()].into_iter().flatten()
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The extension may be in upper case.
fn beside(file: &Path, extension: &str) -> PathBuf {
    let [lower, upper] = [extension, &extension.to_uppercase()].map(|it| file.with_extension(it));
    if !lower.exists() && upper.exists() { upper } else { lower }
}

/// The page that a file of this name is or serves.
fn page_for(file: &Path) -> Option<PathBuf> {
    let page_of_kind = |kind: &&str| match has_extension(file, kind) {
        true => file.into(),
        false => beside(file, kind),
    };
    PAGE_KINDS.iter().map(page_of_kind).find(|page| page.is_file())
}

fn is_searched(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules")
}

fn search(folder: &Path) -> Result<Vec<Case>, String> {
    let mut files = Vec::new();
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_searched) {
        match entry {
            Ok(entry) => files.extend(entry.file_type().is_file().then(|| entry.into_path())),
            // A link back to a folder that is being searched hides no test.
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let is_link_to_nothing = error.depth() > 0 && path.is_symlink() && !path.exists();
                if !is_link_to_nothing {
                    return Err(format!(
                        "cannot read {}: {}",
                        path.display(),
                        io::Error::from(error)
                    ));
                }
                files.push(path);
            }
        }
    }
    let expectations = files.into_iter().filter(|file| has_extension(file, "out"));
    Ok(expectations.map(|expectation| Case { page: page_for(&expectation), expectation }).collect())
}

/// `all` is every path that was named, as by a shell's `*`.
fn cases_at(path: &Path, all: &[PathBuf], may_be_new: bool) -> Result<Vec<Case>, String> {
    if !path.is_file() || !PAGE_KINDS.iter().any(|kind| has_extension(path, kind)) {
        return search(path);
    }
    let (page, expectation) = (page_for(path), beside(path, "out"));
    if let Some(owner) = page.as_ref().filter(|owner| !all.contains(owner)) {
        let [path, expectation, owner] = [path, &expectation, owner].map(Path::display);
        return Err(format!("{path} can be no test, since {expectation} is for {owner}"));
    }
    let is_test = may_be_new || expectation.exists();
    Ok(Vec::from_iter(is_test.then_some(Case { page, expectation })))
}

/// In an order that is the same everywhere, so that shards do not overlap.
pub(super) fn find_cases(paths: &[PathBuf], may_be_new: bool) -> Result<Vec<Case>, String> {
    let mut by_place = BTreeMap::new();
    for path in paths {
        let cases = cases_at(path, paths, may_be_new)?;
        if cases.is_empty() {
            return Err(format!(
                "{}: there is no page with a .out beside it (`jsloop test --update PAGE` makes one)",
                path.display()
            ));
        }
        for case in cases {
            // Links, and paths that overlap, may reach one test twice.
            let folder = Path::new(".").join(&case.expectation).with_file_name("").canonicalize();
            let name = case.expectation.file_name().unwrap_or_default();
            let place = folder.map_or_else(|_| case.expectation.clone(), |it| it.join(name));
            by_place.entry(place).or_insert(case);
        }
    }
    let mut cases: Vec<_> = by_place.into_values().collect();
    cases.sort_by(|first, second| first.name().cmp(second.name()));
    Ok(cases)
}
