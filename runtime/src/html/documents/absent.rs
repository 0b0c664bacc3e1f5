//! Well-known APIs and markup that jsloop lacks. The APIs stay undefined, so that feature tests
//! work, but the user is told.

use jsloop_dom::Ignored;

use crate::agent::Scope;

const GLOBALS: &str = "Audio AudioContext caches CompressionStream createImageBitmap DataTransfer \
    EventSource FontFace getSelection Highlight indexedDB MediaRecorder MediaSource navigation Notification \
    OffscreenCanvas print RTCPeerConnection Selection SharedWorker speechSynthesis \
    URLPattern WebAssembly webkitAudioContext WebSocket XPathEvaluator";

const MEMBERS: &str = "canPlayType clipboard computedStyleMap execCommand evaluate \
    fonts geolocation getCTM getSelection getUserMedia hidePopover mediaDevices moveBefore pause \
    play requestFullscreen requestPointerLock sendBeacon serviceWorker showPicker showPopover \
    subtle togglePopover transferControlToOffscreen vibrate";

const NODE_GLOBALS: &str =
    "Buffer clearImmediate __dirname exports __filename global module process require setImmediate";

fn notice_for(ignored: Ignored) -> &'static str {
    match ignored {
        Ignored::Command => "the page has a button with commandfor, which jsloop ignores",
        Ignored::ContentEditable => {
            "the page has contenteditable, but jsloop edits only text fields"
        }
        Ignored::DragAndDrop => "the page has a draggable element, but jsloop lacks drag and drop",
        Ignored::FileInput => "the page has a file input, in which jsloop cannot choose a file",
        Ignored::Frame => "the page has a frame, object or embed, in which jsloop loads nothing",
        Ignored::Media => "the page has audio or video, which jsloop neither loads nor plays",
        Ignored::Popover => "the page has a popover, which jsloop neither opens nor closes",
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
