//! <https://fetch.spec.whatwg.org/#handle-content-codings>

use std::io::{self, Cursor, ErrorKind, Read};

use flate2::read::{DeflateDecoder, GzDecoder, ZlibDecoder};

use crate::outside::fetch::headers;
use crate::outside::fetch::incoming::{Incoming, Inlet, Outlet};
use crate::outside::fetch::response::Response;

/// Of what is decoded at one go, in bytes.
const LARGEST_CHUNK: usize = 256 << 10;
/// Each takes memory and stack.
const MOST_CODINGS: usize = 10;

pub(super) fn decode(response: &Response, body: Incoming) -> Incoming {
    let codings = headers::split(&response.headers, "content-encoding");
    let codings = Vec::from_iter(codings.iter().map(|coding| coding.to_ascii_lowercase()));
    if codings.is_empty() {
        return body;
    }
    body.convert(move |inlet, mut outlet| {
        let ending = undo_all(&codings, inlet, &mut outlet).map_err(|cause| match cause.kind() {
            ErrorKind::FileTooLarge | ErrorKind::Other => cause,
            _ => {
                io::Error::other(format!("its {} encoding is broken: {cause}", codings.join(", ")))
            }
        });
        outlet.send(ending.map(|()| None));
    })
}

fn undo_all(codings: &[String], inlet: Inlet, outlet: &mut Outlet) -> io::Result<()> {
    if codings.len() > MOST_CODINGS {
        return Err(io::Error::other("it has too many encodings"));
    }
    let mut reader: Box<dyn Read> = Box::new(inlet);
    for coding in codings.iter().rev() {
        reader = undo(coding, reader)?;
    }
    let mut buffer = vec![0; LARGEST_CHUNK];
    loop {
        let count = reader.read(&mut buffer)?;
        if count == 0 || !outlet.send(Ok(Some(buffer[..count].to_vec()))) {
            return Ok(());
        }
    }
}

fn undo(coding: &str, mut encoded: Box<dyn Read>) -> io::Result<Box<dyn Read>> {
    let mut beginning = Vec::new();
    encoded.by_ref().take(2).read_to_end(&mut beginning)?;
    let (is_empty, is_wrapped) = (beginning.is_empty(), is_zlib(&beginning));
    let encoded = Cursor::new(beginning).chain(encoded);
    Ok(match coding {
        _ if is_empty => Box::new(encoded),
        "gzip" | "x-gzip" => Box::new(GzDecoder::new(encoded)),
        "deflate" if is_wrapped => Box::new(ZlibDecoder::new(encoded)),
        // Some servers leave out the wrapper.
        "deflate" => Box::new(DeflateDecoder::new(encoded)),
        "br" | "zstd" => {
            let problem = format!("the server sent it as {coding}, which was not asked for");
            return Err(io::Error::other(problem));
        }
        // As in a browser, a word that names no coding is passed over.
        _ => Box::new(encoded),
    })
}

/// <https://www.rfc-editor.org/rfc/rfc1950#section-2.2>
fn is_zlib(bytes: &[u8]) -> bool {
    let &[method, flags, ..] = bytes else { return false };
    method & 0x0f == 8 && u16::from_be_bytes([method, flags]).is_multiple_of(31)
}
