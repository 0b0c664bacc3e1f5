//! Text codecs and base 64.
//!
//! <https://encoding.spec.whatwg.org/#api>

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::{JsData, JsNativeError, JsValue};
use boa_gc::{Finalize, Trace};
use encoding_rs::{Decoder, DecoderResult, Encoding, mem};
use jsloop_engine::Key;

use crate::realm::api::{Api, Script};
use crate::realm::webidl::{Call, Interface, Member, Outcome, getter, method};

pub(crate) static API: Api = Api {
    interfaces: &[&TEXT_DECODER, &TEXT_ENCODER],
    members: &[BASE64],
    scripts: &[Script {
        text: include_str!("streams.js"),
        globals: "TextDecoderStream TextEncoderStream",
        internal: "",
    }],
    host: &[BASE64],
    ..Api::NONE
};

const BASE64: &[Member] = &[method("atob", 1, atob), method("btoa", 1, btoa)];

pub(crate) static TEXT_ENCODER: Interface = Interface::new(
    "TextEncoder",
    &[&[
        getter("encoding", |c| c.ret("utf-8")),
        method("encode", 0, |c| {
            let text = c.optional_string(0)?.unwrap_or_default();
            c.byte_array(text.as_bytes())
        }),
        method("encodeInto", 2, |c| {
            let (text, destination) = (c.string(0)?, c.arg(1).to_object(c.js)?);
            let room = destination.get(Key("length"), c.js)?.to_length(c.js)? as usize;
            let fits = &text[..text.floor_char_boundary(room)];
            fits.bytes()
                .enumerate()
                .try_for_each(|(index, byte)| destination.set(index, byte, true, c.js).map(drop))?;
            Ok(c.record([
                ("read", fits.encode_utf16().count().into()),
                ("written", fits.len().into()),
            ]))
        }),
    ]],
)
.constructor(0, |c| c.construct(OrdinaryObject).map(Into::into));

#[derive(Trace, Finalize, JsData)]
struct TextDecoder {
    #[unsafe_ignore_trace]
    encoding: &'static Encoding,
    /// Between the calls of one stream.
    #[unsafe_ignore_trace]
    decoder: Option<Decoder>,
    is_fatal: bool,
    keeps_mark: bool,
}

pub(crate) static TEXT_DECODER: Interface = Interface::new(
    "TextDecoder",
    &[&[
        getter("encoding", |c| {
            c.with(|it: &mut TextDecoder| it.encoding.name().to_ascii_lowercase())
        }),
        getter("fatal", |c| c.with(|it: &mut TextDecoder| it.is_fatal)),
        getter("ignoreBOM", |c| c.with(|it: &mut TextDecoder| it.keeps_mark)),
        method("decode", 0, decode),
    ]],
)
.constructor(0, |c| {
    let (label, options) =
        (c.optional_string(0)?.unwrap_or_else(|| "utf-8".into()), c.dictionary(1)?);
    let encoding = Encoding::for_label_no_replacement(label.as_bytes());
    let encoding = encoding.ok_or_else(|| {
        JsNativeError::range().with_message(format!("'{label}' is not an encoding."))
    })?;
    let decoder = TextDecoder {
        encoding,
        decoder: None,
        is_fatal: options.flag(c, "fatal")?,
        keeps_mark: options.flag(c, "ignoreBOM")?,
    };
    c.construct(decoder).map(Into::into)
});

fn decode(c: &mut Call) -> Outcome {
    let input = c.arg(0);
    let (bytes, is_last) = (
        if c.has(0) { c.bytes_of(&input)? } else { Vec::new() },
        !c.dictionary(1)?.flag(c, "stream")?,
    );
    let text = c.with(|it: &mut TextDecoder| {
        let new = || {
            if it.keeps_mark {
                it.encoding.new_decoder_without_bom_handling()
            } else {
                it.encoding.new_decoder_with_bom_removal()
            }
        };
        let mut decoder = it.decoder.take().unwrap_or_else(new);
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len())?);
        if !it.is_fatal {
            let _ = decoder.decode_to_string(&bytes, &mut text, is_last);
        } else if decoder.decode_to_string_without_replacement(&bytes, &mut text, is_last).0
            != DecoderResult::InputEmpty
        {
            return None;
        }
        it.decoder = (!is_last).then_some(decoder);
        Some(text)
    })?;
    Some(text).filter(JsValue::is_string).ok_or_else(|| c.error("the encoded data was not valid"))
}

pub(crate) fn btoa(c: &mut Call) -> Outcome {
    let text = c.string(0)?;
    if !mem::is_str_latin1(&text) {
        return Err(c.dom_exception(
            "InvalidCharacterError",
            "The string holds characters outside of Latin-1.",
        ));
    }
    c.ret(STANDARD.encode(mem::encode_latin1_lossy(&text)))
}

pub(crate) fn atob(c: &mut Call) -> Outcome {
    match data_url::forgiving_base64::decode_to_vec(c.string(0)?.as_bytes()) {
        Ok(bytes) => c.ret(&*mem::decode_latin1(&bytes)),
        Err(_) => {
            Err(c.dom_exception("InvalidCharacterError", "The string is not correctly encoded."))
        }
    }
}
