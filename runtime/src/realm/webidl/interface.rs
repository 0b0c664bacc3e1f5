//! The tables in which interfaces are declared.

use boa_engine::{JsObject, JsResult, JsValue};

use super::call::{Call, Outcome};
use crate::agent::Scope;

pub(crate) type Native = fn(&mut Call) -> Outcome;

/// Checks a call that needs so many arguments, and runs its steps.
pub(crate) type Invoke = fn(&mut Call, usize, Native) -> Outcome;

/// Converts a dictionary's member, or supplies its default.
pub(crate) type Conversion = fn(&mut Scope, Option<JsValue>) -> Outcome;

pub(crate) struct Interface {
    pub(crate) name: &'static str,
    pub(crate) parent: Option<&'static Interface>,
    /// The number of required arguments, and the steps.
    pub(crate) constructor: Option<(usize, Native)>,
    /// Several lists, so that mixins can be shared.
    pub(crate) members: &'static [&'static [Member]],
    /// Adds to the prototype what a table cannot say.
    pub(crate) finish: Option<fn(&mut Scope, &JsObject) -> JsResult<()>>,
    /// For one that is written in JavaScript: members, and the type of each one's first argument.
    pub(super) first_arguments: &'static [(&'static str, &'static str)],
}

impl Interface {
    pub(crate) const fn new(name: &'static str, members: &'static [&'static [Member]]) -> Self {
        Self { name, parent: None, constructor: None, members, finish: None, first_arguments: &[] }
    }

    pub(crate) const fn extends(self, parent: &'static Interface) -> Self {
        Self { parent: Some(parent), ..self }
    }

    pub(crate) const fn constructor(self, required: usize, steps: Native) -> Self {
        Self { constructor: Some((required, steps)), ..self }
    }

    pub(crate) const fn finish(self, finish: fn(&mut Scope, &JsObject) -> JsResult<()>) -> Self {
        Self { finish: Some(finish), ..self }
    }

    /// This interface and those it inherits from.
    pub(crate) fn lineage(&'static self) -> impl Iterator<Item = &'static Interface> {
        std::iter::successors(Some(self), |interface| interface.parent)
    }

    pub(crate) fn inherits(&'static self, other: &Interface) -> bool {
        self.lineage().any(|interface| std::ptr::eq(interface, other))
    }

    pub(crate) fn own_members(&self) -> impl Iterator<Item = &'static Member> {
        self.members.iter().copied().flatten()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub(crate) name: &'static str,
    pub(crate) kind: MemberKind,
    pub(super) invoke: Invoke,
}

impl Member {
    pub(crate) const fn new(name: &'static str, kind: MemberKind) -> Self {
        Self { name, kind, invoke: |c, required, steps| c.invoke(required, steps) }
    }

    pub(crate) fn is_method(&self) -> bool {
        matches!(self.kind, MemberKind::Method { .. })
    }

    /// For one that checks a call in its own way.
    pub(crate) const fn invoked_by(self, invoke: Invoke) -> Self {
        Self { invoke, ..self }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum MemberKind {
    Method {
        required: usize,
        steps: Native,
        is_static: bool,
    },
    Attribute {
        get: Native,
        set: Option<Native>,
    },
    /// A read-only attribute that a constructor's dictionary fills in, by way of `convert`.
    Field {
        get: Native,
        convert: Conversion,
    },
    StaticAttribute(Native),
    Constant(u32),
}

/// A call with fewer than `required` arguments is refused before `steps` run.
pub(crate) const fn method(name: &'static str, required: usize, steps: Native) -> Member {
    Member::new(name, MemberKind::Method { required, steps, is_static: false })
}

/// It returns a promise, and so rejects where another would throw.
pub(crate) const fn promise_method(name: &'static str, required: usize, steps: Native) -> Member {
    let invoke: Invoke = |c, required, steps| c.invoke_for_promise(required, steps);
    Member { invoke, ..method(name, required, steps) }
}

pub(crate) const fn static_method(name: &'static str, required: usize, steps: Native) -> Member {
    Member::new(name, MemberKind::Method { required, steps, is_static: true })
}

pub(crate) const fn getter(name: &'static str, get: Native) -> Member {
    Member::new(name, MemberKind::Attribute { get, set: None })
}

/// The setter's value is argument 0.
pub(crate) const fn attribute(name: &'static str, get: Native, set: Native) -> Member {
    Member::new(name, MemberKind::Attribute { get, set: Some(set) })
}

pub(crate) const fn constant(name: &'static str, value: u32) -> Member {
    Member::new(name, MemberKind::Constant(value))
}
