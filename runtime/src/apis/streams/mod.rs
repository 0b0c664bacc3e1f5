//! <https://streams.spec.whatwg.org/>
//!
//! The standard leaves open how many microtasks some steps take. The counts here are Chromium's, and
//! under Node they are Node's. `api.d.ts` has the types that the files share.

use crate::realm::api::{Api, Script};

pub(crate) static API: Api = Api {
    scripts: &[
        Script { text: include_str!("tools.js"), globals: "", internal: "streamTools" },
        Script {
            text: include_str!("strategies.js"),
            globals: "ByteLengthQueuingStrategy CountQueuingStrategy",
            internal: "",
        },
        Script {
            text: include_str!("readable/stream.js"),
            globals: "ReadableStream",
            internal: "createReadableStream createByteStream",
        },
        Script {
            text: include_str!("readable/readers.js"),
            globals: "ReadableStreamBYOBReader ReadableStreamDefaultReader",
            internal: "acquireReader acquireBYOBReader",
        },
        Script {
            text: include_str!("readable/default_controller.js"),
            globals: "ReadableStreamDefaultController",
            internal: "ReadableController setUpDefaultController",
        },
        Script {
            text: include_str!("readable/byte_controller.js"),
            globals: "ReadableByteStreamController ReadableStreamBYOBRequest",
            internal: "setUpByteController",
        },
        Script {
            text: include_str!("readable/buffers.js"),
            globals: "",
            internal: "streamBuffers",
        },
        Script { text: include_str!("readable/tee.js"), globals: "", internal: "teeStream" },
        Script {
            text: include_str!("readable/iteration.js"),
            globals: "",
            internal: "iterateStream",
        },
        Script {
            text: include_str!("readable/from_iterable.js"),
            globals: "",
            internal: "streamFromIterable",
        },
        Script {
            text: include_str!("writable/stream.js"),
            globals: "WritableStream",
            internal: "createWritableStream",
        },
        Script {
            text: include_str!("writable/writer.js"),
            globals: "WritableStreamDefaultWriter",
            internal: "acquireWriter",
        },
        Script {
            text: include_str!("writable/controller.js"),
            globals: "WritableStreamDefaultController",
            internal: "setUpWritableController",
        },
        Script {
            text: include_str!("transform.js"),
            globals: "TransformStream TransformStreamDefaultController",
            internal: "createTransformStream transformStreamOf",
        },
        Script { text: include_str!("piping.js"), globals: "", internal: "pipeStream" },
        Script {
            text: include_str!("transfer.js"),
            globals: "",
            internal: "sendStream receiveStream",
        },
    ],
    ..Api::NONE
};
