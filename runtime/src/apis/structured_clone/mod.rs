//! <https://html.spec.whatwg.org/multipage/structured-data.html>

use boa_engine::JsValue;
use boa_engine::builtins::proxy::Proxy;
use boa_engine::object::builtins::JsArrayBuffer;

use super::messaging::message::Message;
use super::messaging::transfer::TransferList;
use crate::html::hooks::{Hooks, Serialization};
use crate::realm::api::{Api, Script};
use crate::realm::scripted::check_this;
use crate::realm::webidl::{Call, Outcome, method};

pub(crate) static API: Api = Api {
    members: &[&[method("structuredClone", 1, structured_clone)]],
    scripts: &[Script {
        text: include_str!("structured_clone.js"),
        globals: "",
        internal: "describeForClone createClone fillClone planTransfer receiveTransfer",
    }],
    host: &[&[
        method("structuredClone", 1, |c| clone(c, TransferList::default())),
        method("isProxy", 1, |c| {
            Ok(c.arg(0).as_object().is_some_and(|it| it.is::<Proxy>()).into())
        }),
        method("detach", 1, |c| {
            JsArrayBuffer::from_object(c.arg(0).to_object(c.js)?)?.detach(&JsValue::undefined())?;
            c.ret(())
        }),
    ]],
    install: |scope| scope.state::<Hooks>().serialization = Some(SERIALIZATION),
    ..Api::NONE
};

fn structured_clone(c: &mut Call) -> Outcome {
    check_this(c)?;
    let options = c.given(1).dictionary(c, "StructuredSerializeOptions")?;
    let transfer = TransferList::from_options(&options, c)?;
    clone(c, transfer)
}

fn clone(c: &mut Call, transfer: TransferList) -> Outcome {
    let value = c.arg(0);
    Ok(Message::serialize(c, value, transfer)?.read(c)?.0)
}

const SERIALIZATION: Serialization = Serialization {
    serialize: |scope, value| {
        Message::serialize(scope, value, TransferList::default())?.into_portable(scope)
    },
    deserialize: |scope, portable| {
        let message = Message::from_portable(scope, portable)?;
        Ok(message.deserialize(scope).map(|(data, _)| data).unwrap_or_default())
    },
};
