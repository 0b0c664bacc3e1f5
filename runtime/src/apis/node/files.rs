//! The system calls behind `fs`. Each is one operation, and so one turn of the loop, as in libuv.

use std::time::Duration;

use boa_engine::JsResult;

use super::callbacks::Callback;
use super::outcomes::outcome;
use super::process::with_node;
use super::thread_pool::{hand_out_threads, start_work};
use crate::agent::steering::permit_effect;
use crate::agent::trace::Name;
use crate::outside::files::system;
use crate::outside::files::system_call::SystemCall;
use crate::outside::options::FileUse;
use crate::outside::portable::Portable;
use crate::realm::portable::portable_of;
use crate::realm::webidl::{Call, Member, method};
use url::Url;

pub(crate) const HOST: &[Member] = &[
    method("callSystem", 2, |c| {
        with_node(c, |c, node| {
            let call = system_call(c)?;
            hand_out_threads(c, node);
            c.agent.io.borrow().settle();
            outcome(node.files.perform(&call), c)
        })
    }),
    method("startSystemCall", 3, |c| {
        with_node(c, |c, node| {
            let (call, callback) = (system_call(c)?, Callback::from_argument(c, 2)?);
            let files = node.files.clone();
            let path = call.paths_used().next().filter(|_| c.agent.options.schedule.is_some());
            let path =
                path.and_then(|it| Url::from_file_path(std::path::absolute(it.0).ok()?).ok());
            let name = Name::OfFile(call.name.clone(), path.map(String::from));
            start_work(c, name, Duration::ZERO, move || files.perform(&call), callback);
            c.ret(())
        })
    }),
    method("openFlags", 0, |c| {
        let entry = |&(name, bits): &(&str, u32)| {
            Portable::List(vec![name.into(), Portable::Number(bits.into())])
        };
        c.ret(Portable::List(system::OPEN_FLAGS.iter().map(entry).collect()))
    }),
];

/// Reads the call from the arguments, and says which files it is about to use.
fn system_call(c: &mut Call) -> JsResult<SystemCall> {
    let (name, args) = (c.string(0)?, c.arg(1));
    let args = c.sequence_of(&args)?;
    let args = args.iter().map(|arg| portable_of(arg, c)).collect::<JsResult<_>>()?;
    let call = SystemCall::new(name, args, c.realm.access());
    for (path, usage) in call.paths_used() {
        if usage == FileUse::Written {
            permit_effect(c, &format!("writes to {}", path.display()))?;
        }
        call.note(&path, usage);
    }
    Ok(call)
}
