//! The document or script that a page starts from.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use encoding_rs::Encoding;
use jsloop_dom::Dom;
use url::Url;

use super::fetch::headers::{essence, is_javascript};
use super::fetch::names::{printable, short_name, without_logins};
use super::fetch::text::{declared_by_meta, decode, read_source};
use super::fetch::{Access, Gain, PageArrival, Response, fetch_page, site};
use super::options::Options;
use super::profile::Profile;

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
    #[error(
        "cannot run {0}: it is neither a page nor a script. jsloop runs HTML, SVG, XML, JavaScript, TypeScript and JSX"
    )]
    NotRunnable(String),
    #[error("cannot start the script engine: {0}")]
    Engine(String),
}

/// A page's text and its address.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) url: Url,
    pub(crate) text: String,
    pub(crate) kind: Kind,
    pub(crate) encoding: &'static Encoding,
    /// If the markup is ours, the content type of the text or the image that it shows.
    pub(crate) shown_type: Option<String>,
    /// Whether the folder of its URL is its own, and so can be its root.
    has_folder: bool,
    /// Whether nothing but its name tells its kind.
    is_named_by_file: bool,
    /// Of the response that it came in.
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) arrival: PageArrival,
    pub(super) gains: Vec<Gain>,
    /// The folder, if the page is that of a site.
    site: Option<PathBuf>,
}

/// A script or a module runs in an empty document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// With its content type.
    Markup(&'static str),
    Script,
    Module,
}

impl Kind {
    fn of(url: &Url) -> Self {
        match url.path().rsplit_once('.').map(|it| it.1.to_ascii_lowercase()).as_deref() {
            Some("js" | "cjs" | "cts" | "jsx" | "ts" | "tsx") => Self::Script,
            Some("mjs" | "mts") => Self::Module,
            Some("xhtml" | "xht") => Self::Markup(Dom::XHTML),
            Some("svg") => Self::Markup(Dom::SVG),
            Some("xml") => Self::Markup(Dom::XML),
            _ => Self::Markup(Dom::HTML),
        }
    }

    /// The name counts only where the server does not say, and to tell a module from a script.
    fn served_as(response: &Response) -> io::Result<Self> {
        let by_name = Self::of(&response.url);
        match response.mime_type().as_ref().map(essence).as_deref() {
            _ if matches!(response.status, 204 | 205) => Err(io::Error::other(format!(
                "the server answered {}, with no page",
                response.status
            ))),
            None => Ok(by_name),
            Some(kind) if is_javascript(kind) && by_name == Self::Module => Ok(Self::Module),
            Some(kind) if is_javascript(kind) => Ok(Self::Script),
            Some(kind) => Self::of_markup(kind).ok_or_else(|| {
                io::Error::other(format!(
                    "its Content-Type is {kind}, which is neither a page nor a script"
                ))
            }),
        }
    }

    fn of_markup(content_type: &str) -> Option<Self> {
        let known = [Dom::HTML, Dom::XHTML, Dom::SVG].into_iter().find(|it| *it == content_type);
        let is_xml = content_type.ends_with("+xml")
            || matches!(content_type, "application/xml" | "text/xml");
        known.or(is_xml.then_some(Dom::XML)).map(Self::Markup)
    }
}

impl Source {
    fn new(
        url: Url,
        kind: Kind,
        bytes: &[u8],
        declared: Option<&'static Encoding>,
    ) -> io::Result<Self> {
        let in_markup = || (kind == Kind::Markup(Dom::HTML)).then(|| declared_by_meta(bytes))?;
        let (text, encoding) = decode(bytes, declared.or_else(in_markup))?;
        let arrival = PageArrival { status: 200, size: bytes.len(), redirects: 0 };
        Ok(Self { text, encoding, arrival, ..Self::empty(url, kind) })
    }

    /// What a window shows for a response. `None` is one that a browser would save as a file.
    ///
    /// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#loading-a-document>
    pub(crate) fn shown_for(response: &Response) -> io::Result<Option<Self>> {
        let disposition = response.header("content-disposition").unwrap_or_default();
        if disposition.to_ascii_lowercase().starts_with("attachment") {
            return Ok(None);
        }
        let (url, charset) = (response.url.clone(), response.charset());
        let kind = response.mime_type().as_ref().map_or(Dom::HTML.into(), essence);
        let is_text = kind.starts_with("text/") || kind.ends_with("json") || is_javascript(&kind);
        let source = if let Some(kind) = Kind::of_markup(&kind) {
            Self::new(url, kind, &response.body, charset)?
        } else if kind.starts_with("image/") {
            // The decoder goes by the bytes, so the server's own word stays out of the markup.
            let markup = format!(
                "<body style='margin: 0'><img src='data:image/png;base64,{}'>",
                BASE64_STANDARD.encode(&response.body)
            );
            Self { shown_type: Some(kind), ..Self::of_markup(url, markup) }
        } else if is_text {
            Self {
                shown_type: Some(kind),
                ..Self::of_text(url, &decode(&response.body, charset)?.0)
            }
        } else {
            return Ok(None);
        };
        Ok(Some(Self {
            headers: response.headers.clone(),
            arrival: PageArrival::of(response),
            ..source
        }))
    }

    pub(crate) fn at(&self, url: Url) -> Self {
        Self { url, ..self.clone() }
    }

    pub(crate) fn of_markup(url: Url, text: String) -> Self {
        Self { text, ..Self::empty(url, Kind::Markup(Dom::HTML)) }
    }

    /// A page that shows the text as it is.
    pub(crate) fn of_text(url: Url, text: &str) -> Self {
        let escaped = text.replace('&', "&amp;").replace('<', "&lt;");
        let style = "word-wrap: break-word; white-space: pre-wrap;";
        Self::of_markup(url, format!("<!doctype html><pre style=\"{style}\">\n{escaped}</pre>"))
    }

    fn empty(url: Url, kind: Kind) -> Self {
        Self {
            url,
            text: String::new(),
            kind,
            encoding: encoding_rs::UTF_8,
            shown_type: None,
            has_folder: true,
            is_named_by_file: false,
            headers: Vec::new(),
            arrival: PageArrival::default(),
            gains: Vec::new(),
            site: None,
        }
    }

    /// Markup under a strange name must at least begin like it. Or the run would do nothing, and succeed.
    pub(crate) fn check_for_browser(&self) -> Result<(), Error> {
        let name = self.url.path().rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
        let is_runnable = match name.rsplit_once('.').map_or("", |it| it.1) {
            _ if !self.is_named_by_file || self.kind != Kind::Markup(Dom::HTML) => true,
            "htm" | "html" => true,
            "astro" | "php" | "svelte" | "vue" => false,
            _ => self.text.trim_start().starts_with('<'),
        };
        is_runnable.then_some(()).ok_or_else(|| Error::NotRunnable(short_name(self.url.as_str())))
    }

    /// What the page may reach, with a new profile.
    pub(crate) fn access(&self, options: &Options) -> Access {
        let path = self.url.to_file_path().ok().filter(|_| self.url.scheme() == "file");
        let folder = path.as_deref().and_then(Path::parent).filter(|_| self.has_folder);
        let root = options.root.as_deref().filter(|_| path.is_some()).or(folder);
        let profile = Profile::new(self.site.as_deref().or(root), &self.gains, options);
        let mut access =
            Access::new(&self.url, Profile { is_site: self.site.is_some(), ..profile }, options);
        (access.page_headers, access.page_arrival) = (self.headers.clone(), self.arrival);
        access
    }

    fn local(path: &Path, read: impl FnOnce(Url) -> io::Result<Self>) -> Result<Self, Error> {
        let source = std::path::absolute(path).and_then(|absolute| {
            // Parsing again takes out any "..".
            let url =
                Url::from_file_path(absolute).ok().and_then(|it| Url::parse(it.as_str()).ok());
            read(url.ok_or(io::ErrorKind::InvalidInput)?)
        });
        source.map_err(|cause| Error::Unreadable {
            name: without_logins(&path.to_string_lossy()).into(),
            cause,
        })
    }

    /// Reads a script if the name ends in `.js` or `.cjs`, a module for `.mjs`, XML for `.xhtml`,
    /// `.svg` and `.xml`, and HTML otherwise. TypeScript and JSX go by their extensions too.
    /// A folder is served as a site, whose page is its `index.html`.
    pub fn from_file(path: &Path) -> Result<Self, Error> {
        if path.is_dir() {
            let index = Self::from_file(&path.join("index.html"))?;
            let site = Some(path.into());
            return Ok(Self { url: site::address(), site, is_named_by_file: false, ..index });
        }
        Self::local(path, |url| {
            let source =
                Self::new(url.clone(), Kind::of(&url), &read_source(File::open(path)?)?, None)?;
            Ok(Self { is_named_by_file: true, ..source })
        })
    }

    /// Fetches an `http:` or `https:` page or script, whose kind goes by its `Content-Type`.
    pub fn from_url(address: &str) -> Result<Self, Error> {
        let fetch = || {
            let (response, gains) = fetch_page(Url::parse(address).map_err(io::Error::other)?)?;
            let (kind, charset) = (Kind::served_as(&response)?, response.charset());
            let arrival = PageArrival::of(&response);
            let source = Self::new(response.url, kind, &response.body, charset)?;
            Ok(Self { headers: response.headers, arrival, gains, ..source })
        };
        fetch().map_err(|cause| Error::Unreadable { name: printable(address), cause })
    }

    /// An address without any user and password.
    #[doc(hidden)]
    pub fn printable_name(address: &str) -> String {
        printable(address)
    }

    /// A message without the user and password of any address that it quotes.
    #[doc(hidden)]
    pub fn printable_message(message: &str) -> String {
        without_logins(message).into()
    }

    /// Takes HTML. `path` need not exist: it is the page's name, and what its relative URLs start from.
    pub fn from_markup(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, Error> {
        Self::local(path.as_ref(), |url| Self::new(url, Kind::Markup(Dom::HTML), bytes, None))
    }

    /// As [`from_markup`](Self::from_markup), for a classic script.
    pub fn from_script(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, Error> {
        Self::local(path.as_ref(), |url| Self::new(url, Kind::Script, bytes, None))
    }

    /// Reads HTML if the text begins with `<`, and a classic script otherwise. Its script can read
    /// no local file, unless [`Options::root`](crate::Options::root) gives it a root.
    pub fn from_reader(path: impl AsRef<Path>, reader: impl Read) -> Result<Self, Error> {
        Self::local(path.as_ref(), |url| {
            let bytes = read_source(reader)?;
            // Looks past a byte order mark, and the zero bytes of UTF-16.
            let is_markup = bytes.iter().find(|byte| byte.is_ascii_graphic()) == Some(&b'<');
            let kind = if is_markup { Kind::Markup(Dom::HTML) } else { Kind::Script };
            Ok(Self { has_folder: false, ..Self::new(url, kind, &bytes, None)? })
        })
    }

    /// Gives the page's address a `?query`, a `#fragment` or both.
    #[must_use]
    pub fn with_suffix(mut self, suffix: &str) -> Self {
        if suffix.starts_with(['?', '#']) {
            self.url = self.url.join(suffix).unwrap_or(self.url);
        }
        self
    }

    #[doc(hidden)]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether this is a script or a module, and so has no page of its own.
    pub fn is_script(&self) -> bool {
        !matches!(self.kind, Kind::Markup(_))
    }
}
