//! Members of the host's interfaces whose steps are the export of the same name.

use boa_engine::{JsResult, JsValue};

use super::scripts::call_export;
use super::webidl::{self, Call, Member, Outcome};

/// The export gets the node, and then the arguments.
fn call_with_this(c: &mut Call) -> Outcome {
    let (name, args): (_, Vec<JsValue>) =
        (c.member, std::iter::once(c.this).chain(c.args).cloned().collect());
    c.node()?;
    call_export(c, name, &args)
}

fn call(c: &mut Call) -> Outcome {
    let (name, args) = (c.member, c.args);
    call_export(c, name, args)
}

pub(crate) const fn method(name: &'static str, required: usize) -> Member {
    webidl::method(name, required, call_with_this)
}

/// For a method that has no use for its object.
pub(crate) const fn function(name: &'static str, required: usize) -> Member {
    webidl::method(name, required, |c| check_this(c).and_then(|()| call(c)))
}

/// Node lets a global's functions be called on anything.
pub(crate) fn check_this(c: &mut Call) -> JsResult<()> {
    if !std::ptr::eq(c.interface, c.objects().exposure.interface) {
        c.target()?;
    }
    Ok(())
}

pub(crate) const fn promise_function(name: &'static str, required: usize) -> Member {
    webidl::promise_method(name, required, call)
}

pub(crate) const fn static_function(name: &'static str, required: usize) -> Member {
    webidl::static_method(name, required, call)
}

pub(crate) const fn getter(name: &'static str) -> Member {
    webidl::getter(name, call_with_this)
}

/// The export sets if it is given a value, and otherwise gets.
pub(crate) const fn attribute(name: &'static str) -> Member {
    webidl::attribute(name, call_with_this, call_with_this)
}
