//! <https://w3c.github.io/webappsec-subresource-integrity/#does-response-match-metadatalist>

use std::io;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256, Sha384, Sha512};

use super::Fetched;
use super::request::{Destination, Request};
use super::response::Response;

/// Of the SHA-2 hashes that may be used, in bits.
pub(crate) const SIZES: [u16; 3] = [256, 384, 512];

/// The size of the hash in bits, and the hash in [`plain_base64`].
pub(crate) type Hash = (u16, String);

/// With no padding, and not in the alphabet for URLs.
pub(crate) fn plain_base64(digest: &str) -> String {
    digest.trim_end_matches('=').replace('-', "+").replace('_', "/")
}

/// In base64 with padding, as an author would write it.
pub(crate) fn digest(bits: u16, bytes: &[u8]) -> String {
    match bits {
        256 => BASE64_STANDARD.encode(Sha256::digest(bytes)),
        384 => BASE64_STANDARD.encode(Sha384::digest(bytes)),
        _ => BASE64_STANDARD.encode(Sha512::digest(bytes)),
    }
}

fn parse_hash(item: &str) -> Option<Hash> {
    let expression = item.split('?').next()?.strip_prefix("sha")?;
    // Deviation: Chromium takes `sha-256` too.
    let (size, digest) = expression.strip_prefix('-').unwrap_or(expression).split_once('-')?;
    let bits = SIZES.into_iter().find(|bits| bits.to_string() == size)?;
    let is_base64 = digest.bytes().all(|it| it.is_ascii_alphanumeric() || b"+/-_=".contains(&it));
    (is_base64 && !digest.is_empty()).then(|| (bits, plain_base64(digest)))
}

fn parse(metadata: &str) -> Vec<Hash> {
    metadata.split_ascii_whitespace().filter_map(parse_hash).collect()
}

/// Whether something was given, of which nothing can be checked.
pub(crate) fn is_useless(metadata: &str) -> bool {
    !metadata.trim_ascii().is_empty() && parse(metadata).is_empty()
}

pub(crate) fn check(request: &Request, response: Response) -> Fetched {
    let hashes = parse(&request.options.integrity);
    let Some(strongest) = hashes.iter().map(|hash| hash.0).max() else { return Ok(response) };
    // To an element, a failure's status says more than its hash does.
    let response = if request.options.destination == Destination::None {
        response
    } else {
        response.successful()?
    };
    // Otherwise a page could guess at what it may not read.
    if response.is_opaque {
        return Err(io::Error::other(match response.url.scheme() {
            "file" => "its integrity cannot be checked outside the root (--root widens that)",
            _ => "its integrity cannot be checked without CORS, which `crossorigin` asks for",
        }));
    }
    let actual = digest(strongest, &response.body);
    if hashes.contains(&(strongest, plain_base64(&actual))) {
        return Ok(response);
    }
    Err(io::Error::other(format!("it fails its integrity check, being sha{strongest}-{actual}")))
}
