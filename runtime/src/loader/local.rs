//! Local files, served as a static server at the root would serve them.

use std::fs::File;
use std::io;
use std::path::Path;

use super::text::read_at_most;
use super::{Access, Fetched, LARGEST_RESPONSE, Mode, Request, Response, short_name};
use crate::FileUse;

const TYPES: [(&str, &str); 14] = [
    ("css", "text/css"),
    ("csv", "text/csv"),
    ("gif", "image/gif"),
    ("htm", "text/html"),
    ("html", "text/html"),
    ("jpeg", "image/jpeg"),
    ("jpg", "image/jpeg"),
    ("js", "text/javascript"),
    ("json", "application/json"),
    ("mjs", "text/javascript"),
    ("png", "image/png"),
    ("svg", "image/svg+xml"),
    ("webp", "image/webp"),
    ("xml", "text/xml"),
];

pub(super) fn type_of(path: &Path) -> &'static str {
    let extension = path.extension().unwrap_or_default();
    TYPES.iter().find(|it| extension.eq_ignore_ascii_case(it.0)).map_or("text/plain", |it| it.1)
}

pub(super) fn read(request: &Request, root: &Path, access: &Access) -> Fetched {
    let mut path = request.url.to_file_path().map_err(|()| io::Error::other("not a local path"))?;
    // A sheet's `url(/x)`, or `new URL('/x', location)`, has lost sight of the root.
    if let Some(rooted) = path
        .strip_prefix("/")
        .ok()
        .map(|it| root.join(it))
        .filter(|it| !path.exists() && it.exists())
    {
        path = rooted;
    }
    access.note_file(&path, FileUse::Read);
    // A missing file is judged by the folder that it would be in, so that no refusal tells what exists.
    let real = path.ancestors().find_map(|it| it.canonicalize().ok());
    let is_opaque = !real.is_some_and(|it| it.starts_with(root));
    if is_opaque && matches!(request.mode, Mode::Read | Mode::SameOrigin) {
        let root =
            url::Url::from_file_path(root).map(|it| short_name(it.as_str())).unwrap_or_default();
        return Err(io::Error::other(format!(
            "it is outside the root, {root} (--root widens that)"
        )));
    }
    let refusal = |status, status_text| {
        Ok(Response { status, status_text, ..Response::ok(&request.url, "text/plain", Vec::new()) })
    };
    if !matches!(&*request.method, "GET" | "HEAD") {
        return refusal(405, "Method Not Allowed");
    } else if !path.is_file() {
        return refusal(404, "Not Found");
    }
    let body = read_at_most(File::open(&path)?, LARGEST_RESPONSE)?;
    let mut response = Response { is_opaque, ..Response::ok(&request.url, type_of(&path), body) };
    if request.method == "HEAD" {
        response.body.clear();
    }
    Ok(response)
}
