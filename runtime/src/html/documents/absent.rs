//! Well-known APIs and markup that jsloop lacks. The APIs stay undefined, so that feature tests
//! work, but the user is told.

use jsloop_dom::Ignored;

use crate::agent::Scope;

const GLOBALS: &str = "Audio AudioContext caches ClipboardItem CompressionStream Highlight MediaRecorder \
    MediaSource navigation Notification print RTCPeerConnection SharedWorker speechSynthesis URLPattern \
    VideoFrame WebAssembly webkitAudioContext";

const MEMBERS: &str = "canPlayType computedStyleMap geolocation getCTM getUserMedia mediaDevices moveBefore \
    pause play queryCommandEnabled queryCommandState queryCommandValue requestFullscreen requestPointerLock \
    serviceWorker showPicker vibrate";

const NODE_GLOBALS: &str =
    "Buffer clearImmediate __dirname exports __filename global module process require setImmediate";

fn notice_for(ignored: Ignored) -> &'static str {
    match ignored {
        Ignored::Frame => "the page has a frame, object or embed, in which jsloop loads nothing",
        Ignored::Media => "the page has audio or video, which jsloop neither loads nor plays",
    }
}

pub(crate) fn note_ignored_markup(scope: &Scope) {
    let ignored = scope.dom_mut().take_ignored();
    ignored.into_iter().for_each(|it| scope.note_once(notice_for(it)));
}

pub(crate) fn note_if_absent(scope: &Scope, global: &str) {
    if GLOBALS.split_ascii_whitespace().any(|it| it == global) {
        scope.note_once(&format!("the page looked for {global}, which jsloop lacks"));
    }
}

/// Takes the message of an uncaught error, which quotes the expression that failed.
pub(crate) fn note_absent_member(scope: &Scope, message: &str) {
    let undefined = message.strip_suffix(" is not defined").and_then(|it| it.rsplit(' ').next());
    if let Some(name) = undefined.filter(|name| NODE_GLOBALS.split(' ').any(|it| it == *name)) {
        scope.note_once(&format!(
            "{name} is Node's, and no browser has it; --node runs a script in Node's loop"
        ));
    }
    let quoted = message
        .strip_suffix(" is not a function")
        .or(message.split_once(", which is null or undefined").map(|it| it.0));
    let member = quoted.and_then(|it| it.rsplit_once('.')).map(|it| it.1);
    if let Some(member) =
        member.filter(|member| MEMBERS.split_ascii_whitespace().any(|it| it == *member))
    {
        scope.note_once(&format!("if that is the browser's own {member}, jsloop lacks it"));
    }
}
