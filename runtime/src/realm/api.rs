//! The one declaration of an API. A global exposes it by naming it in a list.

use super::webidl::{Interface, Member};
use crate::agent::Scope;

/// Start from [`Api::NONE`], and fill in what the API has.
pub(crate) struct Api {
    /// Those that are written in Rust.
    pub(crate) interfaces: &'static [&'static Interface],
    /// More of them, where they stand in a table.
    pub(crate) more_interfaces: fn() -> Vec<&'static Interface>,
    /// What it adds to the global object.
    pub(crate) members: &'static [&'static [Member]],
    /// What it adds to other APIs' interfaces, by their names.
    pub(crate) partials: &'static [(&'static str, &'static [Member])],
    pub(crate) scripts: &'static [Script],
    /// The functions that it gives to scripts, as members of their `api`.
    pub(crate) host: &'static [&'static [Member]],
    /// Runs as a realm opens, and registers any hooks. Every page pays for it.
    pub(crate) install: fn(&mut Scope),
}

impl Api {
    pub(crate) const NONE: Self = Self {
        interfaces: &[],
        more_interfaces: Vec::new,
        members: &[],
        partials: &[],
        scripts: &[],
        host: &[],
        install: |_| {},
    };

    pub(crate) fn all_interfaces(&self) -> impl Iterator<Item = &'static Interface> + use<> {
        self.interfaces.iter().copied().chain((self.more_interfaces)())
    }
}

/// A file of JavaScript, which is compiled when a page first touches something that it exports.
pub(crate) struct Script {
    pub(crate) text: &'static str,
    /// Its exports that become properties of the global object, separated by spaces.
    pub(crate) globals: &'static str,
    /// Its exports for the host and for other files.
    pub(crate) internal: &'static str,
}

impl Script {
    pub(crate) fn exports(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.globals.split_ascii_whitespace().chain(self.internal.split_ascii_whitespace())
    }
}

/// What one kind of global has.
pub(crate) struct Exposure {
    /// Of the global object.
    pub(crate) interface: &'static Interface,
    pub(crate) apis: &'static [&'static Api],
    /// APIs that only our own scripts may use.
    pub(crate) internal: &'static [&'static Api],
    /// Interfaces and exports of `apis` that this global does not have.
    pub(crate) withheld: &'static [&'static str],
}

impl Exposure {
    pub(crate) fn all(&self) -> impl Iterator<Item = &'static Api> + use<> {
        self.apis.iter().chain(self.internal).copied()
    }

    pub(crate) fn interface_named(&self, name: &str) -> Option<&'static Interface> {
        self.all().flat_map(Api::all_interfaces).find(|interface| interface.name == name)
    }

    pub(crate) fn partials_of(
        &self,
        interface: &Interface,
    ) -> impl Iterator<Item = &'static Member> + use<> {
        let (name, partials) = (interface.name, self.apis.iter().flat_map(|api| api.partials));
        partials.filter(move |partial| partial.0 == name).flat_map(|partial| partial.1)
    }
}
