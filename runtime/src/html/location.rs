//! <https://html.spec.whatwg.org/multipage/nav-history-apis.html#the-location-interface>

use boa_engine::JsString;
use jsloop_event_loop::TaskSource;
use url::{Position, Url};

use crate::Level;
use crate::dom::{EVENT, Flags, construct_event, field, fields};
use crate::host::Scope;
use crate::web::{set_url_part, url_part};
use crate::webidl::{Call, Interface, Member, Outcome, attribute, getter, method};

pub(super) static HASH_CHANGE_EVENT: Interface = Interface::new(
    "HashChangeEvent",
    &[&[field("newURL", fields::STRING), field("oldURL", fields::STRING)]],
)
.extends(&EVENT)
.constructor(1, construct_event);

pub(super) static LOCATION: Interface = Interface::new(
    "Location",
    &[&[
        attribute("href", get_part, assign),
        getter("origin", get_part),
        part("protocol"),
        part("host"),
        part("hostname"),
        part("port"),
        part("pathname"),
        part("search"),
        part("hash"),
        method("assign", 1, assign),
        method("replace", 1, assign),
        method("toString", 0, get_part),
    ]],
);

const fn part(name: &'static str) -> Member {
    attribute(name, get_part, |c| {
        let (value, mut url) = (c.string(0)?, c.document().url.clone());
        match c.member {
            // Unlike a `URL`'s, this setter leaves an empty fragment.
            "hash" => url.set_fragment(Some(value.strip_prefix('#').unwrap_or(&value))),
            part => set_url_part(&mut url, part, &value),
        }
        if url.fragment() != Some("") || c.document().url.fragment().is_some() || c.member != "hash"
        {
            c.navigate(url);
        }
        c.ret(())
    })
}

fn get_part(c: &mut Call) -> Outcome {
    let value = url_part(&c.document().url, c.member);
    c.ret(value)
}

pub(super) fn assign(c: &mut Call) -> Outcome {
    let address = c.string(0)?;
    match c.resolve_url(&address) {
        Ok(url) => c.navigate(url),
        Err(_) => {
            return Err(c.dom_exception("SyntaxError", format!("'{address}' is not a valid URL.")));
        }
    }
    c.ret(())
}

impl Scope<'_> {
    /// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#navigate-fragid>
    fn navigate(&self, url: Url) {
        let old = self.document().url.clone();
        if url.fragment().is_none() || url[..Position::AfterQuery] != old[..Position::AfterQuery] {
            return self
                .print(Level::Notice, &format!("did not go to {url}: jsloop stays on one page"));
        }
        if url != old {
            self.document().url = url.clone();
            self.host.queue_task(TaskSource::DomManipulation, move |scope| {
                let fields = [("oldURL", old), ("newURL", url)]
                    .map(|(name, url)| (name, JsString::from(url.as_str()).into()));
                let event = scope.new_event(&HASH_CHANGE_EVENT, "hashchange", Flags::NONE, fields);
                scope.dispatch(&event, scope.window());
            });
        }
    }
}
