//! The host's functions for `crypto`.

use std::time::Duration;

use boa_engine::{JsData, JsObject, JsResult};
use boa_gc::{Finalize, Trace};

use super::thread_pool::compute;
use crate::outside::hashing::{ALGORITHMS, Algorithm, Hasher, Scrypt};
use crate::outside::portable::Portable;
use crate::realm::webidl::{Call, Member, Outcome, method};

#[derive(Trace, Finalize, JsData)]
struct Handle(#[unsafe_ignore_trace] Box<dyn Hasher>);

fn handle(hasher: Box<dyn Hasher>) -> Outcome {
    Ok(JsObject::from_proto_and_data(None, Handle(hasher)).into())
}

fn handle_argument(c: &Call) -> JsResult<JsObject<Handle>> {
    c.arg(0)
        .as_object()
        .and_then(|it| it.downcast().ok())
        .ok_or_else(|| c.wrong_argument(0, "Hasher"))
}

fn algorithm_argument(c: &mut Call) -> JsResult<&'static Algorithm> {
    Algorithm::named(&c.string(0)?).ok_or_else(|| c.wrong_argument(0, "Algorithm"))
}

pub(super) const HOST: &[Member] = &[
    method("hashNames", 0, |c| c.ret(Vec::from_iter(ALGORITHMS.iter().map(|it| it.name)))),
    method("createHasher", 1, |c| {
        let key = c.has(1).then(|| c.bytes(1)).transpose()?;
        handle((algorithm_argument(c)?.hasher)(key.as_deref()))
    }),
    method("copyHasher", 1, |c| handle(handle_argument(c)?.borrow().data().0.copy())),
    method("feedHasher", 2, |c| {
        let bytes = c.bytes(1)?;
        handle_argument(c)?.borrow_mut().data_mut().0.feed(&bytes);
        c.ret(())
    }),
    method("resultOfHasher", 1, |c| {
        let result = handle_argument(c)?.borrow().data().0.result();
        c.ret(Portable::Bytes(result))
    }),
    method("pbkdf2", 5, |c| {
        let (algorithm, password, salt) = (algorithm_argument(c)?, c.bytes(1)?, c.bytes(2)?);
        let (length, iterations) = (c.unsigned_long(3)? as usize, c.unsigned_long(4)?);
        compute(c, ("`pbkdf2`", 5), algorithm.time_of_pbkdf2(iterations, length), move || {
            let mut key = vec![0; length];
            (algorithm.pbkdf2)(&password, &salt, iterations, &mut key);
            Ok(Portable::Bytes(key))
        })
    }),
    method("scrypt", 6, |c| {
        let (password, salt, length) = (c.bytes(0)?, c.bytes(1)?, c.unsigned_long(2)?);
        let scrypt = Scrypt([c.unsigned_long(3)?, c.unsigned_long(4)?, c.unsigned_long(5)?]);
        compute(c, ("`scrypt`", 6), scrypt.time(), move || {
            let mut key = vec![0; length as usize];
            scrypt.derive(&password, &salt, &mut key).map(|()| Portable::Bytes(key))
        })
    }),
    method("visitThreadPool", 2, |c| {
        let name = c.string(0)?;
        compute(c, (&name, 1), Duration::ZERO, || Ok(Portable::Undefined))
    }),
];
