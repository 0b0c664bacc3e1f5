//! Well-known APIs that jsloop lacks. They stay undefined, so that feature tests work, but the user
//! is told.

use crate::host::Scope;

const GLOBALS: &str = "Audio AudioContext caches CompressionStream createImageBitmap DataTransfer \
    EventSource FontFace getSelection Highlight indexedDB MediaRecorder MediaSource navigation Notification \
    OffscreenCanvas open print RTCPeerConnection Selection SharedWorker speechSynthesis TransformStream \
    URLPattern WebAssembly webkitAudioContext WebSocket WritableStream XPathEvaluator";

const MEMBERS: &str = "attachInternals clipboard contentDocument contentWindow execCommand evaluate fonts geolocation getUserMedia \
    hidePopover mediaDevices pause pipeThrough pipeTo play requestFullscreen requestPointerLock sendBeacon \
    serviceWorker showPicker showPopover startViewTransition subtle timing transferControlToOffscreen vibrate";

const NODE_GLOBALS: &str =
    "Buffer clearImmediate __dirname exports __filename global module process require setImmediate";

impl Scope<'_> {
    pub(super) fn note_if_absent(&self, global: &str) {
        if GLOBALS.split_ascii_whitespace().any(|it| it == global) {
            self.note_once(&format!("the page looked for {global}, which jsloop lacks"));
        }
    }

    /// Takes the message of an uncaught error, which quotes the expression that failed.
    pub(super) fn note_absent_member(&self, message: &str) {
        let undefined =
            message.strip_suffix(" is not defined").and_then(|it| it.rsplit(' ').next());
        if let Some(name) = undefined.filter(|name| NODE_GLOBALS.split(' ').any(|it| it == *name)) {
            self.note_once(&format!(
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
            self.note_once(&format!("if that is the browser's own {member}, jsloop lacks it"));
        }
    }
}
