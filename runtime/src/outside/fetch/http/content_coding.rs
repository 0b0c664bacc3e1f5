//! <https://fetch.spec.whatwg.org/#handle-content-codings>

use std::io::{self, ErrorKind};

use flate2::read::{DeflateDecoder, GzDecoder, ZlibDecoder};

use crate::outside::fetch::response::Response;
use crate::outside::fetch::text::read_at_most;
use crate::outside::fetch::{Fetched, LARGEST_RESPONSE, headers};

pub(super) async fn decode(mut response: Response) -> Fetched {
    let codings = headers::split(&response.headers, "content-encoding");
    if codings.is_empty() || response.body.is_empty() {
        return Ok(response);
    }
    let undo_all = move || {
        for coding in codings.iter().rev() {
            response.body = undo(&coding.to_ascii_lowercase(), response.body)?;
        }
        Ok(response)
    };
    tokio::task::spawn_blocking(undo_all).await?
}

fn undo(coding: &str, bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    let decoded = match coding {
        "gzip" | "x-gzip" => read_at_most(GzDecoder::new(&*bytes), LARGEST_RESPONSE),
        "deflate" if is_zlib(&bytes) => read_at_most(ZlibDecoder::new(&*bytes), LARGEST_RESPONSE),
        // Some servers leave out the wrapper.
        "deflate" => read_at_most(DeflateDecoder::new(&*bytes), LARGEST_RESPONSE),
        "br" | "zstd" => {
            let problem = format!("the server sent it as {coding}, which was not asked for");
            return Err(io::Error::other(problem));
        }
        // As in a browser, a word that names no coding is passed over.
        _ => return Ok(bytes),
    };
    decoded.map_err(|cause| match cause.kind() {
        ErrorKind::FileTooLarge => cause,
        _ => io::Error::other(format!("its {coding} encoding is broken: {cause}")),
    })
}

/// <https://www.rfc-editor.org/rfc/rfc1950#section-2.2>
fn is_zlib(bytes: &[u8]) -> bool {
    let &[method, flags, ..] = bytes else { return false };
    method & 0x0f == 8 && u16::from_be_bytes([method, flags]).is_multiple_of(31)
}
