//! A folder that is served as a site of its own, with no socket.

use std::io;
use std::path::Path;

use url::{Position, Url};

use super::access::Access;
use super::request::{Destination, Request};
use super::{Fetched, Response, local};
use crate::outside::origin::Origin;

/// Names under `localhost` are secure contexts, and are nobody else's.
const ADDRESS: &str = "http://site.localhost/";

pub(crate) fn address() -> Url {
    Url::parse(ADDRESS).expect("it is a valid URL")
}

impl Access {
    /// Whether the URL is the site's, in a run that has one.
    pub(crate) fn serves(&self, url: &Url) -> bool {
        self.profile.is_site && url.origin() == address().origin()
    }

    pub(super) fn permit_on_site(&self, request: &Request) -> io::Result<()> {
        if request.options.destination == Destination::WebSocket {
            Err(io::Error::other("a folder has no WebSocket server"))
        } else if Origin::of(&self.page) != Origin::of(&address()) {
            Err(io::Error::other("a remote page may not read local files"))
        } else if self.origin.is_opaque() && request.options.mode != super::Mode::Embed {
            Err(io::Error::other("a sandboxed iframe is of another origin than the site"))
        } else {
            Ok(())
        }
    }
}

/// A folder gives its `index.html`. Any other path that is not there, and has no extension, is a
/// router's, and gives the site's.
pub(super) fn read(request: &Request, access: &Access) -> Fetched {
    let root = access.profile.root.as_deref().and_then(|root| Url::from_directory_path(root).ok());
    let root = root.ok_or_else(|| io::Error::other("the site has no folder"))?;
    let read = |path: &str| {
        let url = root.join(&format!(".{path}")).map_err(io::Error::other)?;
        local::read(&Request { url, ..request.clone() }, access)
    };
    let path = &request.url[Position::BeforePath..Position::AfterPath];
    let mut response = read(path)?;
    if response.status == 404 {
        response = read(&format!("{}/index.html", path.trim_end_matches('/')))?;
    }
    if response.status == 404 && Path::new(path).extension().is_none() {
        response = read("/index.html")?;
    }
    Ok(Response { url: request.url.clone(), ..response })
}
