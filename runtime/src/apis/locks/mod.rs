//! <https://w3c.github.io/web-locks/>

use crate::realm::api::{Api, Script};

pub(crate) static API: Api = Api {
    scripts: &[Script {
        text: include_str!("locks.js"),
        globals: "Lock LockManager",
        internal: "lockManager",
    }],
    ..Api::NONE
};
