//! <https://html.spec.whatwg.org/multipage/workers.html#worker-locations>

use boa_engine::JsData;
use boa_gc::{Finalize, Trace};

use crate::outside::url_parts::url_part;
use crate::realm::webidl::{Call, Interface, Outcome, getter, method};

#[derive(Trace, Finalize, JsData)]
pub(super) struct Location;

pub(super) static WORKER_LOCATION: Interface = Interface::new(
    "WorkerLocation",
    &[&[
        getter("href", get_part),
        getter("origin", get_part),
        getter("protocol", get_part),
        getter("host", get_part),
        getter("hostname", get_part),
        getter("port", get_part),
        getter("pathname", get_part),
        getter("search", get_part),
        getter("hash", get_part),
        method("toString", 0, get_part),
    ]],
);

fn get_part(c: &mut Call) -> Outcome {
    c.this::<Location>()?;
    let part = url_part(&c.realm.url(), c.member);
    c.ret(part)
}
