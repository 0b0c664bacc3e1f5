//! <https://w3c.github.io/webappsec-subresource-integrity/#does-response-match-metadatalist>

use std::io;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256, Sha384, Sha512};

use super::{Destination, Fetched, Request, Response};

/// The size of the hash in bits, and the hash in base64 with no padding.
fn parse_hash(item: &str) -> Option<(u16, String)> {
    let expression = item.split('?').next()?.strip_prefix("sha")?;
    // Deviation: Chromium takes `sha-256` too.
    let (size, digest) = expression.strip_prefix('-').unwrap_or(expression).split_once('-')?;
    let bits = [256, 384, 512].into_iter().find(|bits: &u16| bits.to_string() == size)?;
    let digest = digest.replace('-', "+").replace('_', "/");
    let is_base64 = digest.bytes().all(|it| it.is_ascii_alphanumeric() || b"+/=".contains(&it));
    (is_base64 && !digest.is_empty()).then(|| (bits, digest.trim_end_matches('=').into()))
}

fn parse(metadata: &str) -> Vec<(u16, String)> {
    metadata.split_ascii_whitespace().filter_map(parse_hash).collect()
}

/// Whether something was given, of which nothing can be checked.
pub(super) fn is_useless(metadata: &str) -> bool {
    !metadata.trim_ascii().is_empty() && parse(metadata).is_empty()
}

pub(super) fn check(request: &Request, response: Response) -> Fetched {
    let hashes = parse(&request.integrity);
    let Some(strongest) = hashes.iter().map(|hash| hash.0).max() else { return Ok(response) };
    // To an element, a failure's status says more than its hash does.
    let response =
        if request.destination == Destination::None { response } else { response.successful()? };
    // Otherwise a page could guess at what it may not read.
    if response.is_opaque {
        return Err(io::Error::other(match response.url.scheme() {
            "file" => "its integrity cannot be checked outside the root (--root widens that)",
            _ => "its integrity cannot be checked without CORS, which `crossorigin` asks for",
        }));
    }
    let actual = match strongest {
        256 => BASE64_STANDARD.encode(Sha256::digest(&response.body)),
        384 => BASE64_STANDARD.encode(Sha384::digest(&response.body)),
        _ => BASE64_STANDARD.encode(Sha512::digest(&response.body)),
    };
    if hashes.contains(&(strongest, actual.trim_end_matches('=').into())) {
        return Ok(response);
    }
    Err(io::Error::other(format!("it fails its integrity check, being sha{strongest}-{actual}")))
}
