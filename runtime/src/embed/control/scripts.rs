//! A driver's scripts and handles. An error is in Chromium's words, which its clients look for.

use boa_engine::JsValue;
use serde_json::Value;
use std::rc::Rc;

use super::{Argument, Binding, Hand, InitScript, Reply};
use crate::agent::Scope;
use crate::html::control::evaluation::{call, evaluate};
use crate::html::control::values::properties_of;
use crate::html::control::worlds::World;
use crate::html::control::worlds::{
    add_binding, add_init_script, has_worlds, in_world, with_handle, world_named,
};

pub(super) const NO_WORLD: &str = "Cannot find context with specified id";

/// A function's `this`, which also says in which world it runs.
#[derive(Clone, Copy)]
pub enum Receiver {
    /// Of this world.
    Global(u64),
    Handle(u64),
}

/// It is called with the error, unless it has been taken.
fn refuse(reply: Option<Reply>) {
    reply.into_iter().for_each(|reply| (reply.send)(Err(NO_WORLD.into())));
}

impl Hand<'_, '_> {
    /// The page's own has an empty name. `None` if the frame has yet to get a document.
    pub fn world_named(&mut self, name: &str) -> Option<u64> {
        has_worlds(self.0).then(|| world_named(self.0, name).id)
    }

    pub fn run_init_script(&mut self, script: &InitScript) {
        if has_worlds(self.0) {
            add_init_script(self.0, script);
        }
    }

    pub fn add_binding(&mut self, binding: &Binding) {
        add_binding(self.0, binding);
    }

    pub fn add_binding_to(&mut self, world: u64, name: &str) -> Result<(), String> {
        in_world(self.0, world, |scope, world| world.bind(scope, name)).ok_or(NO_WORLD.into())
    }

    pub fn evaluate(&mut self, world: u64, text: &str, reply: Reply) {
        let mut reply = Some(reply);
        in_world(self.0, world, |scope, world| {
            reply.take().map(|it| evaluate(scope, world, text, it))
        });
        refuse(reply);
    }

    pub fn call(
        &mut self,
        declaration: &str,
        this: Receiver,
        arguments: Vec<Argument>,
        reply: Reply,
    ) {
        let mut reply = Some(reply);
        let steps = |scope: &mut Scope, world: &Rc<World>, this| {
            reply.take().map(|reply| call(scope, world, (declaration, this), arguments, reply))
        };
        match this {
            Receiver::Handle(handle) => with_handle(self.0, handle, steps),
            Receiver::Global(id) => {
                in_world(self.0, id, |scope, world| steps(scope, world, JsValue::undefined()))
            }
        };
        refuse(reply);
    }

    pub fn properties(&mut self, handle: u64) -> Result<Value, String> {
        let properties =
            with_handle(self.0, handle, |scope, world, value| properties_of(scope, world, value));
        properties.ok_or(NO_WORLD)?
    }

    pub fn release(&mut self, handle: u64) {
        with_handle(self.0, handle, |_, world, _| world.release(handle));
    }
}
