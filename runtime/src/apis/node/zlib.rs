//! The host's functions for `zlib`.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use boa_engine::{JsData, JsObject};
use boa_gc::{Finalize, Trace};

use super::thread_pool::compute;
use crate::outside::compression::{Codec, Step};
use crate::outside::lock;
use crate::outside::portable::Portable;
use crate::realm::webidl::{Member, method};

/// What a byte of input takes on the virtual clock. It is about what text takes Node.
const TIME_TO_DEFLATE: Duration = Duration::from_nanos(30);
const TIME_TO_INFLATE: Duration = Duration::from_nanos(15);

#[derive(Trace, Finalize, JsData)]
struct Handle(#[unsafe_ignore_trace] Arc<Mutex<Codec>>);

fn describe(Step { output, input_left, failure }: Step) -> Portable {
    let failure = failure
        .into_iter()
        .flat_map(|(code, message)| [Portable::Number(code.into()), message.into()]);
    Portable::List(
        [Portable::Bytes(output), Portable::Number(input_left as f64)]
            .into_iter()
            .chain(failure)
            .collect(),
    )
}

pub(super) const HOST: &[Member] = &[
    method("createCodec", 5, |c| {
        let settings = [c.long(1)?, c.long(2)?, c.long(3)?, c.long(4)?];
        let codec =
            if c.boolean(0) { Codec::deflating(settings) } else { Codec::inflating(settings[0]) };
        let codec = codec.ok_or_else(|| c.error("zlib does not take these settings"))?;
        Ok(JsObject::from_proto_and_data(None, Handle(Arc::new(Mutex::new(codec)))).into())
    }),
    method("stepCodec", 5, |c| {
        let codec =
            c.arg(0).as_object().and_then(|it| Some(it.downcast_ref::<Handle>()?.0.clone()));
        let codec = codec.ok_or_else(|| c.wrong_argument(0, "Codec"))?;
        let input = c.has(2).then(|| c.bytes(2)).transpose()?;
        let (name, flush, room) = (c.string(1)?, c.long(3)?, c.unsigned_long(4)? as usize);
        let per_byte = if lock(&codec).is_deflating() { TIME_TO_DEFLATE } else { TIME_TO_INFLATE };
        let length = per_byte.saturating_mul(input.as_ref().map_or(0, Vec::len) as u32);
        compute(c, (&name, 5), length, move || Ok(describe(lock(&codec).step(input, flush, room))))
    }),
    method("crc32", 2, |c| {
        let (bytes, start) = (c.bytes(0)?, c.unsigned_long(1)?);
        Ok(zlib_rs::crc32::crc32(start, &bytes).into())
    }),
];
