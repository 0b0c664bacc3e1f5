//! The host's functions for a body that comes after its head. `network.d.ts` describes them.

use std::fmt::Display;
use std::io;
use std::time::Duration;

use boa_engine::{JsData, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};

use crate::agent::Scope;
use crate::html::scripting::steps::run_steps;
use crate::outside::fetch::incoming::{Incoming, Piece};
use crate::outside::fetch::{Rest, short_name};
use crate::outside::output::Level;
use crate::realm::fetching::await_more;
use crate::realm::webidl::{Call, Member, Outcome, ToJs, method};

#[derive(Trace, Finalize, JsData)]
struct Download {
    name: String,
    /// With the page time at which its head came. `None` once it has been closed.
    #[unsafe_ignore_trace]
    body: Option<(Incoming, Duration)>,
}

pub(super) const HOST: &[Member] = &[
    method("awaitPiece", 2, |c| {
        let (download, steps) = (download_argument(c)?, c.function(1)?);
        let name = download.borrow().data().name.clone();
        let body = download.borrow().data().body.clone();
        let (body, head_time) = body.ok_or_else(|| c.error("the download has been closed"))?;
        let id = await_more(
            c,
            "piece of a body",
            (head_time, body.opened),
            body.next_piece(),
            move |scope, piece| {
                let piece = describe_piece(scope, &name, piece).unwrap_or_default();
                run_steps(scope, steps, vec![piece]);
            },
        );
        c.ret(id.0 as f64)
    }),
    method("noteFailure", 2, |c| {
        let (name, cause) = (short_name(&c.string(0)?), c.string(1)?);
        report_loss(c, &name, cause);
        c.ret(())
    }),
    method("closeDownload", 1, |c| {
        download_argument(c)?.borrow_mut().data_mut().body = None;
        c.ret(())
    }),
];

fn download_argument(c: &Call) -> JsResult<JsObject<Download>> {
    let download = c.arg(0).as_object().and_then(|object| object.downcast().ok());
    download.ok_or_else(|| c.wrong_argument(0, "Download"))
}

fn report_loss(scope: &Scope, name: &str, cause: impl Display) {
    scope.print(Level::Notice, &format!("cannot load {name}: {cause}"));
}

pub(super) fn describe_rest(scope: &mut Scope, name: &str, rest: Rest) -> Outcome {
    match rest {
        Rest::None | Rest::Upgraded(_) => Ok(JsValue::null()),
        Rest::Lost(reason) => {
            report_loss(scope, name, &reason);
            reason.to_js(scope)
        }
        Rest::OnItsWay(body) => {
            let download = Download { name: name.into(), body: Some((body, scope.now())) };
            Ok(JsObject::from_proto_and_data(None, download).into())
        }
    }
}

fn describe_piece(scope: &mut Scope, name: &str, piece: io::Result<Piece>) -> Outcome {
    match piece.and_then(|piece| Ok((piece.bytes?, piece.is_last))) {
        Ok((bytes, is_last)) => {
            let bytes = scope.byte_array(&bytes)?;
            Ok(scope.record([("bytes", bytes), ("isLast", is_last.into())]))
        }
        Err(cause) => {
            report_loss(scope, name, cause);
            Ok(JsValue::null())
        }
    }
}
