//! <https://w3c.github.io/webcrypto/>

use crate::html::scripting::is_secure_context;
use crate::realm::api::{Api, Script};
use crate::realm::webidl::method;

pub(crate) static API: Api = Api {
    scripts: &[Script {
        text: include_str!("crypto.js"),
        globals: "crypto",
        internal: "repeatableUUID",
    }],
    host: &[&[
        method("randomBytes", 1, |c| {
            let mut bytes = vec![0; c.unsigned_long(0)? as usize];
            match c.agent.options.predictable_crypto() {
                true => c.agent.random.borrow_mut().fill(&mut bytes),
                false => getrandom::fill(&mut bytes).map_err(|it| c.error(&it.to_string()))?,
            }
            c.byte_array(&bytes)
        }),
        method("repeatableBytes", 1, |c| {
            let mut bytes = vec![0; c.unsigned_long(0)? as usize];
            c.agent.random.borrow_mut().fill(&mut bytes);
            c.byte_array(&bytes)
        }),
        method("isSecure", 0, |c| Ok(is_secure_context(&c.realm.access().page).into())),
    ]],
    ..Api::NONE
};
