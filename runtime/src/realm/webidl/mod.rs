//! The machinery of bindings: interfaces declared as tables, and values crossing both ways.
//!
//! <https://webidl.spec.whatwg.org/#javascript-binding>

mod brands;
mod call;
mod classes;
mod conversions_host;
mod convert;
mod dom_exception;
mod forwarding;
mod given;
mod hidden;
mod indexed;
mod interface;
mod legacy;
mod objects;
mod states;

pub(crate) use brands::{BRANDS_HOST, implements};
pub(crate) use call::{Call, Dictionary, Outcome, has_lone_surrogate, note_lone_surrogate};
pub(crate) use classes::{EventTargets, define_class};
pub(crate) use conversions_host::CONVERSIONS_HOST;
pub(crate) use convert::{ToJs, type_error};
pub(crate) use dom_exception::DOM_EXCEPTION;
pub(crate) use given::{Given, GivenDictionary};
pub(crate) use hidden::{hidden_in, hide};
pub(crate) use interface::{
    Conversion, Interface, Member, MemberKind, Native, attribute, constant, getter, method,
    promise_method, static_method,
};
pub(crate) use legacy::{LegacyObject, Traps, iterate_like_an_array};
pub(crate) use objects::define;
pub(crate) use states::{parent_of_target, plain_attributes, wrap_export, wrap_state};
