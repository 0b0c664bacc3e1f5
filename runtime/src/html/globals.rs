//! What the global objects of a window, a worker and Node have in common.

use boa_engine::property::Attribute;
use jsloop_engine::Key;

use super::window::replace;
use super::{SCHEDULING, WINDOW, WINDOW_MEMBERS, exposed_interfaces};
use crate::host::{Global, Scope};
use crate::webidl::{Call, Interface, Member, Outcome, attribute, define};
use crate::{console, web, workers};

/// An interface's object, or a file's export, made when it is first read.
fn class(c: &mut Call) -> Outcome {
    c.same_object(|c| {
        let name = c.member;
        match exposed_interfaces().chain(workers::INTERFACES).find(|it| it.name == name) {
            Some(interface) => Ok(c.interface_object(interface).into()),
            None => c.export(name),
        }
    })
}

impl Scope<'_> {
    pub(crate) fn global_interface(&self) -> &'static Interface {
        match self.host.global {
            Global::Worker(_) => &workers::DEDICATED_WORKER_GLOBAL_SCOPE,
            _ => &WINDOW,
        }
    }

    pub(crate) fn define_globals(
        &self,
        members: impl Iterator<Item = Member>,
        classes: impl Iterator<Item = &'static str>,
    ) {
        let (global, interface) = (self.window(), self.global_interface());
        members.for_each(|member| self.define_member(&global, interface, member, true));
        for name in classes {
            self.define_member(&global, interface, attribute(name, class, replace), false);
        }
        let attributes = Attribute::WRITABLE | Attribute::CONFIGURABLE;
        define(&global, Key("console"), console::namespace(self), attributes);
    }

    /// Takes the window's members that are among `names`, and the rest of them as classes.
    pub(crate) fn define_globals_named(&self, names: &'static str) {
        let member = |name: &str| {
            [WINDOW_MEMBERS, web::WINDOW_MEMBERS, SCHEDULING]
                .into_iter()
                .flatten()
                .find(|it| it.name == name)
        };
        let names = names.split_ascii_whitespace();
        self.define_globals(
            names.clone().filter_map(member).copied(),
            names.filter(|it| member(it).is_none()),
        );
    }
}
