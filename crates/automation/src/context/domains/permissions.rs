//! The one thing for which a page here may need the user's leave: the clipboard.

use crate::context::Context;
use crate::protocol::{Failure, Outcome, Params, done, lock};

const TO_READ_AND_WRITE: &str = "clipboardReadWrite";

/// As in Chromium, a page has it whenever the user has just acted.
const TO_WRITE: &str = "clipboardSanitizedWrite";

pub(super) fn grant(context: &Context, params: &Params) -> Outcome {
    let wanted = params.get::<Vec<String>>("permissions")?;
    if let Some(other) =
        wanted.iter().find(|it| ![TO_READ_AND_WRITE, TO_WRITE].contains(&it.as_str()))
    {
        return Err(Failure::lack(&format!("the permission {other}")));
    }
    let origin = params.text("origin")?.map(|it| it.trim_end_matches('/').to_owned());
    let users = &mut *lock(&context.clipboard_users);
    users.retain(|user| *user != origin);
    users.extend(wanted.iter().any(|it| it == TO_READ_AND_WRITE).then_some(origin));
    done()
}

pub(super) fn reset(context: &Context) -> Outcome {
    lock(&context.clipboard_users).clear();
    done()
}
