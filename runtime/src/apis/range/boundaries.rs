//! The host's functions for live ranges.

use boa_engine::{JsData, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_dom::Boundary;
use jsloop_engine::guarded;

use crate::html::input::focus::holding_focus_events;
use crate::realm::webidl::{Call, Member, method};

#[derive(Trace, Finalize, JsData)]
struct Handle(#[unsafe_ignore_trace] Boundary);

pub(super) fn wrap_boundary(boundary: Boundary) -> JsObject {
    JsObject::from_proto_and_data(None, Handle(boundary))
}

pub(super) fn boundary_argument(c: &Call, index: usize) -> JsResult<Boundary> {
    let boundary =
        c.arg(index).as_object().and_then(|it| Some(it.downcast_ref::<Handle>()?.0.clone()));
    boundary.ok_or_else(|| c.wrong_argument(index, "Boundary"))
}

pub(crate) const HOST: &[Member] = &[
    method("createBoundary", 1, |c| {
        let boundary = c.node_arg(0).map(|node| c.dom_mut().create_boundary((node, 0)))?;
        c.ret(wrap_boundary(boundary))
    }),
    method("pointOf", 1, |c| {
        let (node, offset) = boundary_argument(c, 0)?.get();
        let node = c.ret(node)?;
        c.ret(vec![node, offset.into()])
    }),
    method("moveBoundary", 3, |c| {
        let point = (c.node_arg(1)?, c.unsigned_long(2)?);
        boundary_argument(c, 0)?.set(point);
        c.ret(())
    }),
    method("holdingFocusEvents", 1, |c| {
        let change = c.function(0)?;
        holding_focus_events(c, |c| {
            guarded(c.js, move |js| change.call(&JsValue::undefined(), &[], js))
        })
    }),
    method("indexOf", 1, |c| Ok(c.dom().index_of(c.node_arg(0)?).into())),
    method("lengthOf", 1, |c| Ok(c.dom().length_of(c.node_arg(0)?).into())),
];
