//! The document or script that a page starts from.

use std::io;
use std::path::Path;

use url::Url;

use crate::loader::{Access, Mode, Request, Response, decode};

/// Why a page could not be started.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot read {name}: {cause}")]
    Unreadable { name: String, cause: io::Error },
    #[error("line {line}: {problem}")]
    Actions { line: usize, problem: String },
    #[error("{0} is not a local script, and Node runs nothing else")]
    NotForNode(String),
    #[error("cannot start the script engine: {0}")]
    Engine(String),
}

/// A page's text and its address.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) url: Url,
    pub(crate) text: String,
    pub(crate) kind: Kind,
}

/// A script or a module runs in an empty document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Markup,
    Script,
    Module,
}

impl Kind {
    fn of(url: &Url) -> Self {
        match url.path().rsplit_once('.').map(|it| it.1.to_ascii_lowercase()).as_deref() {
            Some("js") => Self::Script,
            Some("mjs") => Self::Module,
            _ => Self::Markup,
        }
    }
}

impl Source {
    /// Reads a script if the name ends in `.js`, a module for `.mjs`, and markup otherwise.
    pub fn from_file(path: &Path) -> Result<Self, Error> {
        let bytes = std::fs::read(path).map_err(|cause| unreadable(path, cause))?;
        let source = Self::from_markup(path, &bytes)?;
        Ok(Self { kind: Kind::of(&source.url), ..source })
    }

    /// Fetches an `http:` or `https:` page, whose kind goes by its name as a file's does.
    pub fn from_url(address: &str) -> Result<Self, Error> {
        let fetch = || {
            let url = Url::parse(address).map_err(io::Error::other)?;
            let access = Access { page: url.clone(), root: None, offline: false, cache: None };
            access.perform(Request::get(url, Mode::Embed)).and_then(Response::successful)
        };
        let response =
            fetch().map_err(|cause| Error::Unreadable { name: address.into(), cause })?;
        Ok(Self { text: response.text(), kind: Kind::of(&response.url), url: response.url })
    }

    /// `path` need not exist: it is the page's name, and what its relative URLs start from.
    pub fn from_markup(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, Error> {
        let path = path.as_ref();
        let url = std::path::absolute(path).and_then(|absolute| {
            let url = Url::from_file_path(absolute).ok();
            // Parsing again takes out any "..".
            url.and_then(|url| Url::parse(url.as_str()).ok())
                .ok_or(io::ErrorKind::InvalidInput.into())
        });
        let url = url.map_err(|cause| unreadable(path, cause))?;
        Ok(Self { url, text: decode(bytes), kind: Kind::Markup })
    }

    /// As [`from_markup`](Self::from_markup), for a classic script.
    pub fn from_script(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self { kind: Kind::Script, ..Self::from_markup(path, bytes)? })
    }

    /// Gives the page's address a `?query`, a `#fragment` or both.
    #[must_use]
    pub fn with_suffix(mut self, suffix: &str) -> Self {
        if suffix.starts_with(['?', '#']) {
            self.url = self.url.join(suffix).unwrap_or(self.url);
        }
        self
    }

    pub fn is_script(&self) -> bool {
        self.kind != Kind::Markup
    }
}

fn unreadable(path: &Path, cause: io::Error) -> Error {
    Error::Unreadable { name: path.display().to_string(), cause }
}
