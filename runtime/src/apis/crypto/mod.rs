//! <https://w3c.github.io/webcrypto/>

use boa_engine::JsValue;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha384, Sha512};

use crate::html::scripting::is_secure_context;
use crate::realm::api::{Api, Script};
use crate::realm::webidl::method;

pub(crate) static API: Api = Api {
    scripts: &[Script {
        text: include_str!("crypto.js"),
        globals: "crypto Crypto SubtleCrypto",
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
        method("digest", 2, |c| {
            let (algorithm, bytes) = (c.string(0)?, c.bytes(1)?);
            let digest = match algorithm.as_str() {
                "SHA-1" => Sha1::digest(bytes).to_vec(),
                "SHA-256" => Sha256::digest(bytes).to_vec(),
                "SHA-384" => Sha384::digest(bytes).to_vec(),
                "SHA-512" => Sha512::digest(bytes).to_vec(),
                _ => return Ok(JsValue::null()),
            };
            c.array_buffer(&digest).map(Into::into)
        }),
        method("isSecure", 0, |c| Ok(is_secure_context(&c.realm.access().page).into())),
    ]],
    ..Api::NONE
};
