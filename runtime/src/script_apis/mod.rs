//! The APIs that are written in JavaScript, under `runtime/js`. A file is compiled when a page first
//! touches something that it exports.
//!
//! They never queue anything themselves, and settle promises directly, since order would show a
//! hop. Steps that call the page are generators: each `yield` hands an event or a callback to the
//! host, which runs it with no script on the stack, so microtasks run where they would in a browser.

mod boundaries;
mod network;
mod page;
pub(crate) mod scripted;
mod tasks;

use std::time::Duration;

use boa_engine::property::Attribute;
use boa_engine::{JsObject, JsResult, JsString, JsSymbol, JsValue};
use jsloop_engine::{Key, evaluate_internal};
use rustc_hash::FxHashMap;

use crate::clock::milliseconds;
use crate::host::Scope;
use crate::html::exposed_interfaces;
use crate::trace::Name;
use crate::watch::Kind;
use crate::webidl::{Interface, LegacyObject, Outcome, define, type_error};

struct File {
    name: &'static str,
    text: &'static str,
    /// What it exports, separated by spaces: for the window, and for the host and other files.
    globals: &'static str,
    internal: &'static str,
}

macro_rules! files {
    ($($name:literal: $globals:literal, $internal:literal;)*) => {
        &[$(File { name: $name, text: include_str!(concat!("../../js/", $name, ".js")), globals: $globals, internal: $internal }),*]
    };
}

static FILES: &[File] = files! {
    "abort": "AbortController AbortSignal", "whenAborted createSignal abortSignal";
    "animations": "Animation", "animate getAnimations timeline";
    "blobs": "Blob File FileReader", "bytesOfBlob createObjectURL emptyFileList";
    "broadcast_channel": "BroadcastChannel", "";
    "canvas": "ImageData", "createImageData toBlob decode";
    "css_animations": "CSSAnimation CSSTransition", "cssAnimations settleCssAnimation";
    "easing": "", "parseEasing interpolate spread";
    "keyframes": "KeyframeEffect", "sampleEffect watchEffect";
    "environment": "crypto Navigator navigator screen", "repeatableUUID WorkerNavigator";
    "fetch": "Request Response", "fetch extractBody";
    "form_data": "FormData", "asOptionsCollection asRadioNodeList encodeMultipart parseFormData setOption submittedPairs";
    "geometry": "DOMPoint DOMPointReadOnly DOMRect DOMRectReadOnly", "";
    "headers": "Headers", "guardHeaders";
    "intersection_observer": "IntersectionObserver IntersectionObserverEntry", "";
    "matrices": "DOMMatrix DOMMatrixReadOnly", "";
    "media_queries": "MediaQueryList", "matchMedia";
    "messaging": "MessageChannel MessagePort", "postMessage portTransfer listenOnLink messageEvent";
    "observations": "", "Observations";
    "performance": "PerformanceEntry PerformanceMark PerformanceMeasure PerformanceObserver",
        "mark measure getEntries getEntriesByName getEntriesByType clearMarks clearMeasures";
    "range": "AbstractRange Range StaticRange", "createRange";
    "resize_observer": "ResizeObserver ResizeObserverEntry", "";
    "scheduler": "scheduler TaskController TaskSignal", "";
    "streams": "ReadableStream", "streamOfBytes";
    "structured_clone": "", "structuredClone serialize deserialize";
    "cssom/css": "CSS", "";
    "cssom/declarations": "", "Declarations MediaQueries";
    "cssom/rules": "CSSFontFaceRule CSSGroupingRule CSSImportRule CSSKeyframeRule CSSKeyframesRule CSSMediaRule \
        CSSRule CSSStyleRule CSSSupportsRule", "Rules";
    "cssom/sheets": "CSSStyleSheet", "sheet styleSheets adoptedStyleSheets sheetOfText disabled";
    "svg/attributes": "SVGAnimatedString", "animatedAttribute";
    "svg/lists": "", "svgLists";
    "svg/shapes": "", "getScreenCTM getTotalLength getPointAtLength";
    "svg/transforms": "SVGMatrix SVGTransform", "svgTransforms createSVGMatrix createSVGTransform createSVGTransformFromMatrix";
    "svg/values": "SVGLength SVGPoint SVGPreserveAspectRatio SVGRect", "svgValues createSVGLength createSVGPoint createSVGRect";
    "traversal": "NodeFilter NodeIterator TreeWalker", "createTreeWalker createNodeIterator";
    "workers": "Worker", "WorkerLocation workerLocation postToOwner listenToOwner";
    "node/buffer": "", "Buffer";
    "node/encodings": "", "nodeEncodings";
    "node/errors": "", "nodeErrors";
    "node/events": "", "nodeEvents";
    "node/fs/arguments": "", "nodeFsArguments";
    "node/fs/entries": "", "nodeFsEntries";
    "node/fs/forms": "", "nodeFs";
    "node/fs/functions": "", "nodeFsFunctions";
    "node/inspect": "", "formatForNode inspectForNode";
    "node/modules": "", "runMain loadImport importDynamically";
    "node/net": "", "nodeNet";
    "node/path": "", "nodePath";
    "node/ports": "", "nodePorts";
    "node/process": "", "process raise announceRejection divertConsole emitOnProcess exitProcess";
    "node/resolve": "", "resolveImport nodeResolver";
    "node/timers": "", "nodeTimers";
    "node/util": "", "nodeUtil";
    "xhr": "XMLHttpRequest XMLHttpRequestUpload", "";
};

/// The functions that the host gives these files; `api.d.ts` describes them.
static HOST: Interface = Interface::new(
    "Host",
    &[
        boundaries::MEMBERS,
        network::MEMBERS,
        page::MEMBERS,
        tasks::MEMBERS,
        crate::workers::MEMBERS,
        crate::node::MEMBERS,
        crate::node::MODULE_MEMBERS,
        crate::node::FILE_MEMBERS,
        crate::node::SOCKET_MEMBERS,
    ],
);

/// A point in the loop at which a file may have steps to run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    MediaQueries,
    Animations,
    ResizeObservations,
    Intersections,
    LongTask,
}

const STAGE_NAMES: [&str; 5] =
    ["media queries", "animations", "resize observations", "intersections", "long task"];

const STAGE_TITLES: [&str; STAGE_NAMES.len()] = [
    "media query step",
    "animation step",
    "`ResizeObserver` step",
    "`IntersectionObserver` step",
    "long task report",
];

#[derive(Default)]
pub(crate) struct ScriptApis {
    exports: FxHashMap<&'static str, JsValue>,
    api: Option<JsObject>,
    stages: [Option<JsObject>; STAGE_NAMES.len()],
}

pub(crate) fn globals() -> impl Iterator<Item = &'static str> {
    FILES.iter().flat_map(|file| file.globals.split_ascii_whitespace())
}

impl File {
    fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.globals.split_ascii_whitespace().chain(self.internal.split_ascii_whitespace())
    }
}

/// What each file is given. A page may well have an `Event` or a `Request` of its own, so files
/// take interfaces from here, not from the window.
struct Api;

impl LegacyObject for Api {
    fn named_item(&self, scope: &mut Scope, name: &str) -> Option<JsValue> {
        if name == "document" {
            return Some(scope.wrap(jsloop_dom::Dom::DOCUMENT).into());
        }
        scope.export(name).ok().or_else(|| {
            exposed_interfaces()
                .find(|it| it.name == name)
                .map(|it| scope.interface_object(it).into())
        })
    }
}

impl Scope<'_> {
    pub(crate) fn export(&mut self, name: &str) -> Outcome {
        if let Some(value) = self.host.script_apis.borrow().exports.get(name) {
            return Ok(value.clone());
        }
        let file = FILES.iter().find(|file| file.names().any(|it| it == name));
        self.load_api_file(file.ok_or_else(|| type_error(format!("no file exports {name}")))?)?;
        self.export(name)
    }

    fn load_api_file(&mut self, file: &File) -> JsResult<()> {
        let known = self.host.script_apis.borrow().api.clone();
        let api = known.map_or_else(|| self.create_legacy(&HOST, Api), Ok)?;
        self.host.script_apis.borrow_mut().api = Some(api.clone());
        let exports = evaluate_internal(self.js, file.text)?.to_object(self.js)?.call(
            &JsValue::undefined(),
            &[api.into()],
            self.js,
        )?;
        for name in file.names() {
            let value = exports.to_object(self.js)?.get(Key(name), self.js)?;
            if let Some(class) = value.as_constructor().filter(|_| !file.name.starts_with("node/"))
                && let Some(prototype) = class.get(Key("prototype"), self.js)?.as_object()
            {
                define(
                    &prototype,
                    JsSymbol::to_string_tag(),
                    JsString::from(name),
                    Attribute::CONFIGURABLE,
                );
            }
            self.host.script_apis.borrow_mut().exports.insert(name, value);
        }
        Ok(())
    }

    /// Whether the file that exports this has been loaded.
    pub(crate) fn has_export(&self, name: &str) -> bool {
        self.host.script_apis.borrow().exports.contains_key(name)
    }

    pub(crate) fn call_export(&mut self, name: &str, args: &[JsValue]) -> Outcome {
        self.export(name)?.to_object(self.js)?.call(&JsValue::undefined(), args, self.js)
    }

    pub(crate) fn construct_export(&mut self, name: &str, args: &[JsValue]) -> Outcome {
        self.export(name)?.to_object(self.js)?.construct(args, None, self.js).map(Into::into)
    }

    pub(crate) fn has_stage(&self, stage: Stage) -> bool {
        self.host.script_apis.borrow().stages[stage as usize].is_some()
    }

    pub(crate) fn run_stage(&mut self, stage: Stage, time: Duration) {
        let steps = self.host.script_apis.borrow().stages[stage as usize].clone();
        let Some(steps) = steps else { return };
        let span =
            self.open_span(Kind::Callback, || (Name::Plain(STAGE_TITLES[stage as usize]), None));
        self.run_steps(steps, vec![milliseconds(time).into()]);
        self.host.tracer.close(span);
    }
}
