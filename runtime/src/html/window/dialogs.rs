//! `alert`, `confirm` and `prompt`. Each blocks the loop until it is answered.
//!
//! <https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#simple-dialogs>

use boa_engine::JsResult;

use crate::agent::Scope;
use crate::html::documents::document::Document;
use crate::html::navigation::sandbox::{Permission, is_permitted};
use crate::html::navigation::tab::Tab;
use crate::outside::output::Level;
use crate::outside::remote::{Answer, Dialog, DialogKind};
use crate::realm::webidl::{Call, Member, method};

pub(crate) const MEMBERS: &[Member] = &[
    method("alert", 0, |c| {
        // It has two overloads, so `undefined` is a message too.
        let message = if c.args.is_empty() { String::new() } else { c.string(0)? };
        show(c, DialogKind::Alert, &message, "")?;
        c.ret(())
    }),
    method("confirm", 0, |c| {
        let message = c.optional_string(0)?.unwrap_or_default();
        let answer = show(c, DialogKind::Confirm, &message, "")?;
        c.ret(answer != Answer::Dismiss)
    }),
    method("prompt", 0, |c| {
        let message = c.optional_string(0)?.unwrap_or_default();
        let default = c.optional_string(1)?.unwrap_or_default();
        let text = match show(c, DialogKind::Prompt, &message, &default)? {
            Answer::Accept(text) => Some(text.unwrap_or(default)),
            Answer::Dismiss => None,
        };
        c.ret(text)
    }),
];

fn show(c: &mut Call, kind: DialogKind, message: &str, default: &str) -> JsResult<Answer> {
    if c.agent.is_halted() {
        return Err(jsloop_engine::stop());
    }
    let is_shown =
        !Document::of(c).is_leaving && is_permitted(c, Permission::Modals, "show a dialog");
    Ok(if is_shown { ask(c, c.member, kind, message, default) } else { Answer::Dismiss })
}

/// For a page that has objected in `beforeunload`.
pub(crate) fn confirm_leaving(scope: &Scope) -> bool {
    let question = "Leave the page? Changes that you made may not be saved.";
    ask(scope, "beforeunload", DialogKind::Confirm, question, "") != Answer::Dismiss
}

fn ask(scope: &Scope, title: &str, kind: DialogKind, message: &str, default: &str) -> Answer {
    let is_question = kind != DialogKind::Alert;
    let scripted = is_question.then(|| Tab::of(scope).actions.borrow_mut().take_answer()).flatten();
    if let Some(controller) = &scope.agent.options.controller {
        let message = if title == "beforeunload" { "" } else { message };
        return scope
            .agent
            .clock
            .pulse
            .excuse(|| controller.ask(scope.seat(), title, message, default));
    }
    let answer = scripted.or_else(|| ask_the_user(scope, kind, message, default));
    let verdict = match &answer {
        _ if !is_question => "",
        Some(Answer::Accept(_)) => " (accepted)",
        Some(Answer::Dismiss) => " (dismissed)",
        None => " (dismissed, since no `accept` in --input answers it)",
    };
    scope.print(Level::Notice, &format!("{title}: {message}{verdict}"));
    answer.unwrap_or(Answer::Dismiss)
}

/// `None` if nobody is there to ask.
fn ask_the_user(scope: &Scope, kind: DialogKind, message: &str, default: &str) -> Option<Answer> {
    let (options, clock) = (&scope.agent.options, &scope.agent.clock);
    // An answer would make a replay another run.
    if options.schedule.is_some() {
        return None;
    }
    let time_left = options.until.filter(|_| !clock.is_virtual());
    let time_left = time_left.map(|end| end.saturating_sub(clock.run_time(clock.now())));
    let dialog = Dialog { kind, message: message.into(), default: default.into(), time_left };
    clock.pulse.excuse(|| Tab::of(scope).screen.borrow_mut().as_mut()?.ask(dialog))
}
