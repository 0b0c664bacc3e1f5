//! From bytes to source text, by what is declared. A byte order mark outranks every label.

use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_8};

use super::response::Response;

/// Of a page, a script or a style sheet, in bytes.
const LARGEST_SOURCE: usize = 64 << 20;
/// How far into a page its `<meta>` may stand.
const META_REACH: usize = 64 << 10;

pub(crate) fn encoding_named(label: &str) -> Option<&'static Encoding> {
    Encoding::for_label(label.as_bytes())
}

/// Fails, before it has read much more, if there is more than `most`.
pub(super) fn read_at_most(reader: impl Read, most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(most as u64 + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len(), most).map(|()| bytes)
}

pub(super) fn check_size(size: usize, most: usize) -> io::Result<()> {
    let refusal = || {
        io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("it is larger than the limit of {} MiB", most >> 20),
        )
    };
    if size > most { Err(refusal()) } else { Ok(()) }
}

pub(crate) fn read_source(reader: impl Read) -> io::Result<Vec<u8>> {
    read_at_most(reader, LARGEST_SOURCE)
}

/// Returns the encoding that was used, too.
pub(crate) fn decode(
    bytes: &[u8],
    declared: Option<&'static Encoding>,
) -> io::Result<(String, &'static Encoding)> {
    check_size(bytes.len(), LARGEST_SOURCE)?;
    let (text, encoding, _) = declared.unwrap_or(UTF_8).decode(bytes);
    Ok((text.into_owned(), encoding))
}

/// A label that could be read as ASCII cannot rightly name UTF-16.
fn inner_label(label: &str) -> Option<&'static Encoding> {
    encoding_named(label).map(Encoding::output_encoding)
}

/// <https://html.spec.whatwg.org/multipage/parsing.html#changing-the-encoding-while-parsing>
pub(crate) fn declared_by_meta(markup: &[u8]) -> Option<&'static Encoding> {
    let beginning = encoding_rs::mem::decode_latin1(&markup[..markup.len().min(META_REACH)]);
    jsloop_dom::declared_encoding(&beginning, inner_label)
}

impl Response {
    pub(crate) fn charset(&self) -> Option<&'static Encoding> {
        encoding_named(self.mime_type()?.get_parameter("charset")?)
    }

    /// `otherwise` is what the page says, if the server does not.
    pub(crate) fn text(&self, otherwise: &'static Encoding) -> io::Result<String> {
        decode(&self.body, self.charset().or(Some(otherwise))).map(|it| it.0)
    }

    /// <https://drafts.csswg.org/css-syntax/#determine-the-fallback-encoding>
    pub(crate) fn css(&self, otherwise: &'static Encoding) -> io::Result<String> {
        let label = self
            .body
            .strip_prefix(b"@charset \"")
            .and_then(|it| it.split(|&byte| byte == b'"').next());
        self.text(label.and_then(|it| inner_label(str::from_utf8(it).ok()?)).unwrap_or(otherwise))
    }
}
