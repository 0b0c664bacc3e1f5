//! Local files, served as a static server at the root would serve them.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::access::Access;
use super::names::short_name;
use super::request::{Destination, Request};
use super::response::Response;
use super::text::read_at_most;
use super::{Fetched, LARGEST_RESPONSE};
use crate::outside::options::FileUse;

const TYPES: [(&str, &str); 22] = [
    ("cjs", "text/javascript"),
    ("css", "text/css"),
    ("csv", "text/csv"),
    ("cts", "text/javascript"),
    ("gif", "image/gif"),
    ("htm", "text/html"),
    ("html", "text/html"),
    ("jpeg", "image/jpeg"),
    ("jpg", "image/jpeg"),
    ("js", "text/javascript"),
    ("json", "application/json"),
    ("jsx", "text/javascript"),
    ("mjs", "text/javascript"),
    ("mts", "text/javascript"),
    ("png", "image/png"),
    ("svg", "image/svg+xml"),
    ("ts", "text/javascript"),
    ("tsx", "text/javascript"),
    ("webp", "image/webp"),
    ("xht", "application/xhtml+xml"),
    ("xhtml", "application/xhtml+xml"),
    ("xml", "text/xml"),
];

/// The hidden folders of `node_modules` in which package managers and bundlers keep packages.
const PACKAGE_STORES: [&str; 5] = [".bun", ".deno", ".pnpm", ".store", ".vite"];

const HIDDEN: &str = "a file or a folder whose name begins with a dot is treated as missing";

pub(super) fn type_of(path: &Path) -> &'static str {
    let extension = path.extension().unwrap_or_default();
    TYPES.iter().find(|it| extension.eq_ignore_ascii_case(it.0)).map_or("text/plain", |it| it.1)
}

/// No refusal depends on whether the file exists, so none tells a page what does.
pub(super) fn read(request: &Request, access: &Access) -> Fetched {
    let root = access.profile.root.as_deref();
    if access.is_sealed() {
        return Err(io::Error::other("this run has no files"));
    }
    let is_navigation = request.options.destination.is_navigation();
    let mut path = path_for(request, root)?;
    if is_navigation && request.url.path().ends_with('/') {
        path.push("index.html");
    }
    let real = resolve_links(&path);
    let is_opaque = !root.is_some_and(|root| real.starts_with(root));
    if is_opaque {
        check_use_from_outside(request.options.destination, &real, root)?;
    }
    // Standard input stands in the working directory.
    let home = root.map_or_else(std::env::current_dir, |root| Ok(root.into()))?;
    let is_hidden = is_hidden_from(&home, &path) || is_hidden_from(&home, &real);
    let refusal = |status, text| Response::refusal(&request.url, status, text);
    // A browser that opens files shows the one that a form is posted to.
    if !matches!(&*request.method, "GET" | "HEAD") && !is_navigation {
        return Ok(refusal(405, "Method Not Allowed"));
    } else if is_hidden && request.options.destination == Destination::None {
        return Ok(Response { body: HIDDEN.into(), ..refusal(404, "Not Found") });
    } else if is_hidden {
        return Err(io::Error::other(HIDDEN));
    }
    access.note_file(&path, FileUse::Read);
    if !real.is_file() {
        return Ok(refusal(404, "Not Found"));
    }
    let body = read_at_most(File::open(&real)?, LARGEST_RESPONSE)?;
    let mut response = Response { is_opaque, ..Response::ok(&request.url, type_of(&path), body) };
    if request.method == "HEAD" {
        response.body.clear();
    }
    Ok(response)
}

fn path_for(request: &Request, root: Option<&Path>) -> io::Result<PathBuf> {
    // A URL has no ".." left, unless an escaped slash hides one. That would lead through any folder.
    let path = request.url.to_file_path().ok();
    let path = path.filter(|path| path.components().all(|part| part != Component::ParentDir));
    let path = path.ok_or_else(|| io::Error::other("not a local path"))?;
    // A sheet's `url(/x)`, or `new URL('/x', location)`, has lost sight of the root.
    let lost_root = root.filter(|root| !path.starts_with(root));
    let rooted = lost_root.zip(path.strip_prefix("/").ok()).map(|(root, rest)| root.join(rest));
    Ok(rooted.filter(|rooted| rooted.exists()).unwrap_or(path))
}

/// As far as the path exists.
fn resolve_links(path: &Path) -> PathBuf {
    let resolve = |start: &Path| {
        let mut real = start.canonicalize().ok()?;
        real.extend(path.strip_prefix(start).ok()?);
        Some(real)
    };
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.into())
}

/// Much that is not code parses as code, and would then show in variables and styles. An image or a
/// font has to be one to be of any use.
fn check_use_from_outside(
    destination: Destination,
    real: &Path,
    root: Option<&Path>,
) -> io::Result<()> {
    let and = match (destination, type_of(real)) {
        (Destination::Font | Destination::Image, _)
        | (Destination::Script | Destination::Worker, "text/javascript")
        | (Destination::Style, "text/css") => return Ok(()),
        (Destination::Script | Destination::Worker, _) => {
            "its name is not that of a script, such as app.js, and "
        }
        (Destination::Style, _) => "its name does not end in .css, and ",
        _ => "",
    };
    Err(io::Error::other(format!("{and}{}", outside(root))))
}

/// Why script may not see a local file.
fn outside(root: Option<&Path>) -> String {
    match root.and_then(|root| url::Url::from_file_path(root).ok()) {
        Some(root) => {
            format!("it is outside the root, {} (--root widens that)", short_name(root.as_str()))
        }
        None => "standard input has no root (--root gives one)".into(),
    }
}

/// The folders that the path shares with `home` do not count, since a project may lie in a hidden one.
fn is_hidden_from(home: &Path, path: &Path) -> bool {
    let leads_home = |folder: &Path| folder.canonicalize().is_ok_and(|real| home.starts_with(real));
    let mut own_parts = path.ancestors().take_while(|part| !leads_home(part));
    own_parts.any(|part| {
        let parent = part.parent().and_then(Path::file_name);
        part.file_name().is_some_and(|name| is_hidden_name(name, parent))
    })
}

fn is_hidden_name(name: &OsStr, parent: Option<&OsStr>) -> bool {
    let is_package_store = parent.is_some_and(|parent| parent == "node_modules")
        && PACKAGE_STORES.iter().any(|store| name == *store);
    name.as_encoded_bytes().starts_with(b".") && name != ".well-known" && !is_package_store
}
