//! Where the algorithms of HTML call an API that stands above them. Each API fills in its own as a
//! realm opens.

use boa_engine::{JsError, JsObject, JsResult, JsValue};
use jsloop_dom::NodeId;
use jsloop_render::animations::{Animation, Notice};

use crate::agent::Scope;
use crate::dom::event::Event;
use crate::outside::links::Uncaught;
use crate::outside::portable::Portable;
use crate::realm::webidl::{Interface, Outcome, type_error};
use crate::realm::wrappers::Target;

pub(crate) type Convert = fn(&mut Scope, &[JsValue]) -> Outcome;
pub(crate) type Dispatch = fn(&mut Scope, &JsObject<Event>, JsObject) -> bool;

/// For the animations that script has objects for.
#[derive(Clone, Copy)]
pub(crate) struct AnimationHooks {
    pub(crate) tell: fn(&mut Scope, &Animation, Notice, Settling),
    /// Lets go of those that only script can change or find again.
    pub(crate) release_unreachable: fn(&Scope),
}

/// For a value that may outlast its agent.
#[derive(Clone, Copy)]
pub(crate) struct Serialization {
    pub(crate) serialize: fn(&mut Scope, JsValue) -> JsResult<Portable>,
    pub(crate) deserialize: fn(&mut Scope, Portable) -> Outcome,
}

/// Chromium runs no script while it renders, so a promise that is due then is settled in a task.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Settling {
    AtOnce,
    InTask,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Hooks {
    /// By tag.
    pub(crate) svg_interface: Option<fn(&str) -> &'static Interface>,
    pub(crate) resize_canvas: Option<fn(&Scope, NodeId)>,
    pub(crate) animations: Option<AnimationHooks>,
    pub(crate) serialization: Option<Serialization>,
    /// From a text to a `CSSStyleSheet`.
    pub(crate) sheet_of_text: Option<Convert>,
    /// From a form and its submitter to each name and value in turn, after the `formdata` event.
    pub(crate) submitted_pairs: Option<Convert>,
    /// The same, to the type and the bytes of a body in several parts.
    pub(crate) submitted_parts: Option<Convert>,
    /// From bytes, a name and a type to a `File`.
    pub(crate) file_of_bytes: Option<Convert>,
    /// From a `StaticRangeInit` to a `StaticRange`.
    pub(crate) static_range: Option<Convert>,
    /// Told of a target that has just gained or lost a listener.
    pub(crate) listeners_changed: Option<fn(&mut Scope, &JsObject<Target>)>,
    /// Takes the place of the DOM's dispatch, for a target that is no node.
    pub(crate) dispatch: Option<Dispatch>,
    /// That of an abort that is given no reason, if it is not Chromium's.
    pub(crate) abort_message: Option<&'static str>,
    /// Takes an error that no listener has handled, which is otherwise printed.
    pub(crate) unhandled_error: Option<fn(&Scope, Uncaught)>,
}

impl Hooks {
    pub(crate) fn of(scope: &Scope) -> Self {
        *scope.state()
    }

    pub(crate) fn serialization(scope: &Scope) -> JsResult<Serialization> {
        Self::of(scope).serialization.ok_or_else(lacking)
    }

    pub(crate) fn convert(
        scope: &mut Scope,
        hook: fn(Self) -> Option<Convert>,
        args: &[JsValue],
    ) -> Outcome {
        hook(Self::of(scope)).ok_or_else(lacking)?(scope, args)
    }
}

fn lacking() -> JsError {
    type_error("This global does not have that.")
}
