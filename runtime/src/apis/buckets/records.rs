//! The host's functions for an origin's records.

use boa_engine::{JsString, JsValue};

use super::{membership, units_argument};
use crate::html::hooks::Hooks;
use crate::outside::buckets::locks::LockId;
use crate::outside::lock;
use crate::realm::webidl::{Call, Member, Outcome, method};

pub(super) const HOST: &[Member] = &[
    method("readRecord", 1, |c| {
        let key = units_argument(c, 0)?;
        let stored = lock(&membership(c).bucket).records.read(&key).cloned();
        let deserialize = Hooks::serialization(c)?.deserialize;
        stored.map_or(Ok(JsValue::undefined()), |it| deserialize(c, it))
    }),
    method("writeRecord", 3, |c| {
        let (id, key, value) = (c.double(0)? as LockId, units_argument(c, 1)?, c.arg(2));
        let value = (Hooks::serialization(c)?.serialize)(c, value)?;
        lock(&membership(c).bucket).records.write(id, key, value);
        c.ret(())
    }),
    method("eraseRecords", 3, |c| {
        let (id, start, end) =
            (c.double(0)? as LockId, units_argument(c, 1)?, units_argument(c, 2)?);
        lock(&membership(c).bucket).records.erase(id, start, end);
        c.ret(())
    }),
    method("countRecords", 2, |c| {
        let (start, end) = (units_argument(c, 0)?, units_argument(c, 1)?);
        Ok(lock(&membership(c).bucket).records.keys(&start, &end).count().into())
    }),
    method("firstRecord", 2, first_record),
    method("commitRecords", 1, |c| {
        let id = c.double(0)? as LockId;
        lock(&membership(c).bucket).records.commit(id);
        c.ret(())
    }),
];

fn first_record(c: &mut Call) -> Outcome {
    let (start, end, own) = (units_argument(c, 0)?, units_argument(c, 1)?, membership(c));
    let bucket = lock(&own.bucket);
    let mut keys = bucket.records.keys(&start, &end);
    let key = if c.boolean(2) { keys.next_back() } else { keys.next() };
    Ok(key.map_or(JsValue::null(), |key| JsString::from(&key[..]).into()))
}
