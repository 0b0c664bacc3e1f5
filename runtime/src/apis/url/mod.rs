//! <https://url.spec.whatwg.org/#url-class>

mod search_params;

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::{JsData, JsObject, JsResult};
use boa_gc::{Finalize, Trace};
use url::Url;

use self::search_params::{SearchParams, URL_SEARCH_PARAMS};
use crate::outside::url_parts::{set_url_part, url_part};
use crate::realm::api::Api;
use crate::realm::webidl::{
    Call, Interface, Member, Outcome, attribute, getter, method, static_method,
};

pub(crate) static API: Api = Api { interfaces: &[&URL, &URL_SEARCH_PARAMS], ..Api::NONE };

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

pub(crate) static URL: Interface = Interface::new("URL", &[MEMBERS]).constructor(1, |c| {
    let url = parse_arguments(c)?.ok_or_else(|| c.error("Invalid URL"))?;
    c.construct(UrlObject::new(url)).map(Into::into)
});

const MEMBERS: &[Member] = &[
    static_method("canParse", 1, |c| Ok(parse_arguments(c)?.is_some().into())),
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
