//! The document or script that a page starts from.

use std::io;
use std::path::Path;

use url::Url;

use crate::loader::decode;

/// Why a page could not be started.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot read {name}: {cause}")]
    Unreadable { name: String, cause: io::Error },
    #[error("cannot start the script engine: {0}")]
    Engine(String),
}

/// A page's text and its address.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) url: Url,
    pub(crate) text: String,
    /// A script runs in an empty document.
    pub(crate) is_script: bool,
}

impl Source {
    /// Reads a script if the name ends in `.js`, and markup otherwise.
    pub fn from_file(path: &Path) -> Result<Self, Error> {
        let bytes = std::fs::read(path).map_err(|cause| unreadable(path, cause))?;
        match path.extension().is_some_and(|it| it.eq_ignore_ascii_case("js")) {
            true => Self::from_script(path, &bytes),
            false => Self::from_markup(path, &bytes),
        }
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
        Ok(Self { url, text: decode(bytes), is_script: false })
    }

    /// As [`from_markup`](Self::from_markup), for a classic script.
    pub fn from_script(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self { is_script: true, ..Self::from_markup(path, bytes)? })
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
        self.is_script
    }
}

fn unreadable(path: &Path, cause: io::Error) -> Error {
    Error::Unreadable { name: path.display().to_string(), cause }
}
