//! Frames, navigation, dialogs and init scripts.

use jsloop::Answer;
use jsloop::control::{Hand, InitScript};
use serde_json::json;
use url::Url;

use super::Handler::{AtOnce, InTurn, Patient, Task};
use super::{Call, Methods, NO_FRAME};
use crate::context::page_thread;
use crate::context::requests::ABORTED;
use crate::context::target::{Topic, emit_to};
use crate::protocol::{Outcome, done, new_id};

/// As in Chromium, these dismiss a dialog that is open.
pub(super) const LEAVES_DOCUMENT: [&str; 3] =
    ["Page.navigate", "Page.navigateToHistoryEntry", "Page.reload"];

pub(super) const METHODS: Methods = &[
    ("Page.addScriptToEvaluateOnNewDocument", Task(add_init_script)),
    ("Page.close", Patient(close)),
    ("Page.createIsolatedWorld", Task(create_isolated_world)),
    ("Page.disable", InTurn(|call| call.switch(Topic::Page, false))),
    // Playwright calls it after a click, and then expects to have heard of any navigation that this has planned.
    ("Page.enable", Patient(|call, _| call.switch(Topic::Page, true))),
    (
        "Page.getFrameTree",
        InTurn(|call| Ok(json!({ "frameTree": call.state().frame_tree(call.target.window) }))),
    ),
    ("Page.getNavigationHistory", Patient(|_, hand| history(hand))),
    ("Page.handleJavaScriptDialog", AtOnce(handle_dialog)),
    ("Page.navigate", Patient(navigate)),
    ("Page.navigateToHistoryEntry", Patient(traverse)),
    (
        "Page.reload",
        Patient(|_, hand| {
            hand.reload();
            done()
        }),
    ),
    ("Page.removeScriptToEvaluateOnNewDocument", InTurn(remove_init_script)),
    (
        "Page.setInterceptFileChooserDialog",
        InTurn(|call| call.switch(Topic::FileChoosers, call.get("enabled")?)),
    ),
    ("Page.setLifecycleEventsEnabled", InTurn(set_lifecycle_events)),
    (
        "Page.stopLoading",
        Task(|_, hand| {
            hand.stop_loading();
            done()
        }),
    ),
];

fn set_lifecycle_events(call: &mut Call) -> Outcome {
    if call.subscribe(Topic::Lifecycle, call.get("enabled")?) {
        for frame in call.state().frames.values().filter(|frame| !frame.url().is_empty()) {
            for name in frame.lifecycle.iter().filter(|name| **name != "init") {
                emit_to(call.answer.session, "Page.lifecycleEvent", &frame.lifecycle_event(name));
            }
        }
    }
    done()
}

/// It is answered when the new document is there, or is not to come.
fn navigate(call: &mut Call, hand: &mut Hand) -> Outcome {
    let url =
        Url::parse(&call.get::<String>("url")?).map_err(|_| "Cannot navigate to invalid URL")?;
    let (number, referrer) =
        (call.frame()?, call.text("referrer")?.and_then(|it| Url::parse(&it).ok()));
    let loader_of =
        |call: &Call| Some(call.state().frames.get(&number)?.navigation.as_ref()?.loader.clone());
    let earlier = loader_of(call);
    let stays = hand.in_frame(number, |hand| hand.navigate(url, referrer)).ok_or(NO_FRAME)?;
    let mut state = call.target.state();
    let frame = state.frames.get_mut(&number).ok_or(NO_FRAME)?;
    match frame.navigation.as_mut().filter(|it| Some(&it.loader) != earlier.as_ref()) {
        _ if stays => Ok(json!({ "frameId": frame.id })),
        Some(navigation) => {
            navigation.answer = Some(call.answer.put_off());
            done()
        }
        None => Ok(json!({ "frameId": frame.id, "loaderId": new_id(), "errorText": ABORTED })),
    }
}

fn history(hand: &Hand) -> Outcome {
    let (index, entries) = hand.history();
    let entry = |(id, url)| json!({ "id": id, "url": url, "userTypedURL": url, "title": "", "transitionType": "other" });
    Ok(json!({ "currentIndex": index, "entries": Vec::from_iter(entries.into_iter().map(entry)) }))
}

fn traverse(call: &mut Call, hand: &mut Hand) -> Outcome {
    let (id, (index, entries)) = (call.get::<u64>("entryId")?, hand.history());
    let wanted = entries.iter().position(|entry| entry.0 == id).ok_or("No entry with passed id")?;
    hand.traverse_by(wanted as i32 - index as i32);
    done()
}

fn close(call: &mut Call, hand: &mut Hand) -> Outcome {
    call.answer.put_off().send(done());
    if hand.may_leave() {
        page_thread::close(&call.target);
    }
    done()
}

fn handle_dialog(call: &mut Call) -> Outcome {
    let answer = if call.get("accept")? {
        Answer::Accept(Some(call.or_default("promptText")?))
    } else {
        Answer::Dismiss
    };
    let dialog = call.state().dialog.take().ok_or("No dialog is showing")?;
    // What the page does next comes after this.
    call.answer.put_off().send(done());
    let _ = dialog.send(answer);
    done()
}

fn create_isolated_world(call: &mut Call, hand: &mut Hand) -> Outcome {
    let name = call.text("worldName")?.unwrap_or_else(new_id);
    let world = hand.in_frame(call.frame()?, |hand| hand.world_named(&name)).flatten();
    Ok(json!({ "executionContextId": world.ok_or(NO_FRAME)? }))
}

fn add_init_script(call: &mut Call, hand: &mut Hand) -> Outcome {
    let script = InitScript {
        text: call.get::<String>("source")?.into(),
        world: call.or_default("worldName")?,
    };
    let id = new_id();
    call.change_session(|session| drop(session.scripts.insert(id.clone(), script.clone())))?;
    if call.flag("runImmediately")? {
        let frames = Vec::from_iter(call.state().frames.keys().copied());
        frames
            .into_iter()
            .for_each(|frame| _ = hand.in_frame(frame, |hand| hand.run_init_script(&script)));
    }
    Ok(json!({ "identifier": id }))
}

fn remove_init_script(call: &mut Call) -> Outcome {
    let (id, mut removed) = (call.get::<String>("identifier")?, None);
    call.change_session(|session| removed = session.scripts.shift_remove(&id))?;
    removed.map_or(Err("Script not found".into()), |_| done())
}
