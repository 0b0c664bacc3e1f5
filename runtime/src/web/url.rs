//! <https://url.spec.whatwg.org/#url-class>

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::{JsData, JsObject, JsResult};
use boa_gc::{Finalize, Trace};
use url::{Url, quirks};

use super::search_params::{SearchParams, URL_SEARCH_PARAMS};
use crate::script_apis::scripted;
use crate::webidl::{Call, Interface, Member, Outcome, attribute, getter, method, static_method};

#[derive(Trace, Finalize, JsData)]
struct UrlObject {
    /// Shared with `searchParams`.
    #[unsafe_ignore_trace]
    url: Rc<RefCell<Url>>,
    search_params: Option<JsObject>,
}

impl UrlObject {
    fn new(url: Url) -> Self {
        Self { url: Rc::new(RefCell::new(url)), search_params: None }
    }
}

pub(super) static URL: Interface = Interface::new("URL", &[MEMBERS]).constructor(1, |c| {
    let url = parse_arguments(c)?.ok_or_else(|| c.error("Invalid URL"))?;
    c.construct(UrlObject::new(url)).map(Into::into)
});

const MEMBERS: &[Member] = &[
    static_method("canParse", 1, |c| Ok(parse_arguments(c)?.is_some().into())),
    scripted::static_function("createObjectURL", 1),
    static_method("revokeObjectURL", 1, |c| {
        let url = c.string(0)?;
        c.host.loader.borrow().blobs.table().remove(&url);
        c.ret(())
    }),
    static_method("parse", 1, |c| {
        let object = parse_arguments(c)?.map(|url| c.create(&URL, UrlObject::new(url)));
        c.ret(object)
    }),
    attribute("href", get_part, |c| {
        let url = Url::parse(&c.string(0)?).map_err(|_| c.error("Invalid URL"))?;
        c.with(|it: &mut UrlObject| *it.url.borrow_mut() = url)
    }),
    getter("origin", get_part),
    part("protocol"),
    part("username"),
    part("password"),
    part("host"),
    part("hostname"),
    part("port"),
    part("pathname"),
    part("search"),
    part("hash"),
    getter("searchParams", |c| {
        let url = c.this::<UrlObject>()?.borrow().data().url.clone();
        let new = c.create(&URL_SEARCH_PARAMS, SearchParams::of(url));
        c.with(|it: &mut UrlObject| it.search_params.get_or_insert(new).clone())
    }),
    method("toString", 0, get_part),
    method("toJSON", 0, get_part),
];

const fn part(name: &'static str) -> Member {
    attribute(name, get_part, |c| {
        let (name, value) = (c.member, c.string(0)?);
        c.with(|it: &mut UrlObject| set_url_part(&mut it.url.borrow_mut(), name, &value))
    })
}

fn get_part(c: &mut Call) -> Outcome {
    let name = c.member;
    c.with(|it: &mut UrlObject| url_part(&it.url.borrow(), name))
}

fn parse_arguments(c: &mut Call) -> JsResult<Option<Url>> {
    let address = c.string(0)?;
    Ok(match c.optional_string(1)? {
        Some(base) => Url::parse(&base).and_then(|base| base.join(&address)).ok(),
        None => Url::parse(&address).ok(),
    })
}

/// Any other name gives the whole URL.
pub(crate) fn url_part(url: &Url, name: &str) -> String {
    let part = match name {
        "origin" if url.scheme() == "file" => return "file://".into(),
        "origin" => return quirks::origin(url),
        "protocol" => quirks::protocol,
        "username" => quirks::username,
        "password" => quirks::password,
        "host" => quirks::host,
        "hostname" => quirks::hostname,
        "port" => quirks::port,
        "pathname" => quirks::pathname,
        "search" => quirks::search,
        "hash" => quirks::hash,
        _ => quirks::href,
    };
    part(url).to_owned()
}

/// A value that does not fit is ignored.
pub(crate) fn set_url_part(url: &mut Url, name: &str, value: &str) {
    match name {
        "protocol" => _ = quirks::set_protocol(url, value),
        "username" => _ = quirks::set_username(url, value),
        "password" => _ = quirks::set_password(url, value),
        "host" => _ = quirks::set_host(url, value),
        "hostname" => _ = quirks::set_hostname(url, value),
        "port" => _ = quirks::set_port(url, value),
        "pathname" => quirks::set_pathname(url, value),
        "search" => quirks::set_search(url, value),
        _ => quirks::set_hash(url, value),
    }
}
