//! `<canvas>` and its 2D context.
//!
//! <https://html.spec.whatwg.org/multipage/canvas.html>

pub(crate) mod images;
pub(crate) mod offscreen;
pub(crate) mod paints;
pub(crate) mod paths;
pub(crate) mod state;
pub(crate) mod text;

use std::rc::Rc;

use boa_engine::{JsData, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_dom::NodeId;
use jsloop_render::canvas::{Painter, Pixels};

use self::offscreen::OwnBitmap;
use self::paints::{CANVAS_GRADIENT, CANVAS_PATTERN};
use self::paths::PATH_2D;
use crate::agent::Scope;
use crate::html::elements::reflect;
use crate::html::hooks::Hooks;
use crate::html::rendering::update::{Rendering, note_failure};
use crate::realm::api::{Api, Script};
use crate::realm::scripted;
use crate::realm::scripts::call_export;
use crate::realm::webidl::{Call, Interface, Member, Outcome, ToJs, attribute, getter, method};

pub(crate) static API: Api = Api {
    interfaces: &[&CONTEXT_2D],
    partials: &[("HTMLCanvasElement", CANVAS_MEMBERS)],
    install: |scope| scope.state::<Hooks>().resize_canvas = Some(resize_canvas),
    ..Api::NONE
};

/// A paint worklet has this too.
pub(crate) static PATHS_AND_PAINTS: Api =
    Api { interfaces: &[&CANVAS_GRADIENT, &CANVAS_PATTERN, &PATH_2D], ..Api::NONE };

/// Workers have this too.
pub(crate) static IMAGE_DATA: Api = Api {
    scripts: &[Script {
        text: include_str!("canvas.js"),
        globals: "ImageData",
        internal: "createImageData toBlob",
    }],
    ..Api::NONE
};

const DEFAULT_WIDTH: u32 = 300;
const DEFAULT_HEIGHT: u32 = 150;

pub(crate) const CANVAS_MEMBERS: &[Member] = &[
    attribute("width", |c| reflect::get_unsigned(c, DEFAULT_WIDTH), reflect::set_unsigned),
    attribute("height", |c| reflect::get_unsigned(c, DEFAULT_HEIGHT), reflect::set_unsigned),
    method("toDataURL", 0, |c| {
        let is_lossy =
            matches!(c.optional_string(0)?.as_deref(), Some("image/jpeg" | "image/webp"));
        if is_lossy && c.arg(1).as_number().is_some_and(|it| (0.0..=1.0).contains(&it)) {
            c.note_lack("a choice of quality in encoding a canvas");
        }
        images::to_data_url(c)
    }),
    scripted::method("toBlob", 1),
    method("getContext", 1, get_context),
    method("transferControlToOffscreen", 0, |c| {
        if kept(c, "getContext")?.is_some() || kept(c, c.member)?.is_some() {
            return Err(c.exception("InvalidStateError", "Cannot transfer control from a canvas that has a rendering context, or more than once"));
        }
        let canvas = c.this.clone();
        c.keep(true.into())?;
        call_export(c, "transferControlToOffscreen", &[canvas])
    }),
];

fn kept(c: &Call, member: &str) -> JsResult<Option<JsValue>> {
    Ok(c.target()?.borrow().data().kept_for(member))
}

/// <https://html.spec.whatwg.org/multipage/canvas.html#dom-canvas-getcontext>
fn get_context(c: &mut Call) -> Outcome {
    let (canvas, kind) = (c.node()?, c.string(0)?);
    if kept(c, "transferControlToOffscreen")?.is_some() {
        return Err(c.exception(
            "InvalidStateError",
            "Cannot get context from a canvas that has transferred its control to offscreen",
        ));
    } else if kind != "2d" && kind != "bitmaprenderer" {
        c.note_lack(&format!("a {kind} canvas"));
        return Ok(JsValue::null());
    }
    let context = c.same_object(|c| {
        let wrapper = c.wrap(canvas);
        if kind != "2d" {
            return call_export(c, "bitmapRendererFor", &[wrapper.into()]);
        }
        note_context_settings(c)?;
        ensure_canvas(c, canvas);
        Ok(create_context(c, &CONTEXT_2D, Bitmap::Element(canvas), Some(wrapper)).into())
    })?;
    let is_2d = context.as_object().is_some_and(|it| it.is::<Context2d>());
    Ok(if is_2d == (kind == "2d") { context } else { JsValue::null() })
}

fn create_context(
    scope: &mut Scope,
    interface: &'static Interface,
    bitmap: Bitmap,
    wrapper: Option<JsObject>,
) -> JsObject {
    scope.create(interface, Context2d { bitmap, wrapper, paints: Vec::new(), on_draw: None })
}

#[derive(Clone)]
enum Bitmap {
    Element(NodeId),
    /// An offscreen canvas's, or a paint worklet's.
    Own(Rc<OwnBitmap>),
}

#[derive(Trace, Finalize, JsData)]
struct Context2d {
    #[unsafe_ignore_trace]
    bitmap: Bitmap,
    /// Keeps the canvas from being freed.
    wrapper: Option<JsObject>,
    /// The gradients and patterns that the state may refer to, latest last.
    paints: Vec<JsObject>,
    /// Called for the first drawing since its own bitmap was last shown.
    on_draw: Option<JsObject>,
}

/// A part of the drawing state that keeps its default, which is the first of the values that
/// would draw the same.
macro_rules! lacking {
    ($name:literal, $harmless:literal) => {
        attribute(
            $name,
            |c| c.ret($harmless.split(' ').next()),
            |c| {
                let value = c.string(0)?;
                if !$harmless.split(' ').any(|it| it == value) {
                    c.note_lack(concat!("a canvas's ", $name));
                }
                c.ret(())
            },
        )
    };
}

const OTHER_MEMBERS: &[Member] = &[
    getter("canvas", |c| c.with(|it: &mut Context2d| it.wrapper.clone())),
    lacking!("direction", "ltr inherit"),
    lacking!("fontKerning", "auto normal"),
    lacking!("fontStretch", "normal"),
    lacking!("fontVariantCaps", "normal"),
    lacking!("wordSpacing", "0px"),
    method("reset", 0, |c| draw(c, |painter| painter.reset())),
];

const ALL_MEMBERS: &[&[Member]] = &[
    state::MEMBERS,
    paths::MEMBERS,
    paths::BUILDING,
    paints::MEMBERS,
    images::MEMBERS,
    text::MEMBERS,
    OTHER_MEMBERS,
];

static CONTEXT_2D: Interface = Interface::new("CanvasRenderingContext2D", ALL_MEMBERS);
static OFFSCREEN_CONTEXT_2D: Interface =
    Interface::new("OffscreenCanvasRenderingContext2D", ALL_MEMBERS);

fn note_context_settings(c: &mut Call) -> JsResult<()> {
    let Ok(settings) = c.dictionary(1) else { return Ok(()) };
    if settings.optional_flag(c, "alpha")? == Some(false) {
        c.note_lack("a canvas with no alpha");
    }
    if let Some(space) = settings.get(c, "colorSpace")?
        && c.string_of(&space)? != "srgb"
    {
        c.note_lack("a canvas whose color space is not sRGB");
    }
    Ok(())
}

fn bitmap(c: &Call) -> JsResult<Bitmap> {
    Ok(c.this::<Context2d>()?.borrow().data().bitmap.clone())
}

/// Goes into the realm of its document, which may have adopted it.
fn canvas(c: &mut Call) -> JsResult<NodeId> {
    let Bitmap::Element(canvas) = bitmap(c)? else { return Err(c.wrong_this()) };
    c.realm_of_node(canvas).into_iter().for_each(|realm| c.enter(realm));
    Ok(canvas)
}

fn on_bitmap<T>(c: &mut Call, steps: impl FnOnce(&mut Painter) -> T) -> JsResult<Option<T>> {
    if let Bitmap::Own(own) = bitmap(c)? {
        return Ok(Some(own.paint(c, steps)));
    }
    let canvas = canvas(c)?;
    Ok(Rendering::of(c).renderer.canvas(canvas).map(|mut painter| steps(&mut painter)))
}

fn with_painter<T: ToJs>(c: &mut Call, steps: impl FnOnce(&mut Painter) -> T) -> Outcome {
    let result = on_bitmap(c, steps)?;
    c.ret(result)
}

/// As `with_painter`, for steps that change the bitmap.
fn draw(c: &mut Call, steps: impl FnOnce(&mut Painter)) -> Outcome {
    let outcome = with_painter(c, steps);
    match bitmap(c)? {
        Bitmap::Element(canvas) => Rendering::of(c).invalidated |= c.dom().is_in_page(canvas),
        Bitmap::Own(own) if !own.is_changed.replace(true) => {
            let on_draw = c.this::<Context2d>()?.borrow().data().on_draw.clone();
            on_draw.map(|it| it.call(&JsValue::undefined(), &[], c.js)).transpose()?;
        }
        Bitmap::Own(_) => {}
    }
    outcome
}

/// <https://drafts.css-houdini.org/css-paint-api/#paintrenderingcontext2d>
pub(crate) static PAINT_CONTEXT: Interface = Interface::new(
    "PaintRenderingContext2D",
    &[state::MEMBERS, paths::MEMBERS, paths::BUILDING, paints::MEMBERS],
);

pub(crate) fn create_paint_context(
    scope: &mut Scope,
    (width, height): (u32, u32),
    has_alpha: bool,
) -> JsObject {
    let own = OwnBitmap::new(width, height);
    own.has_alpha.set(has_alpha);
    create_context(scope, &PAINT_CONTEXT, Bitmap::Own(own), None)
}

pub(crate) fn pixels_of_context(context: &JsObject) -> Option<Pixels> {
    let Bitmap::Own(own) = context.downcast_ref::<Context2d>()?.bitmap.clone() else { return None };
    own.pixels()
}

/// Converts `N` arguments from `first` on. A call with an infinity or NaN does nothing.
fn with_finite<const N: usize>(
    c: &mut Call,
    first: usize,
    steps: impl FnOnce(&mut Call, [f64; N]) -> Outcome,
) -> Outcome {
    let mut numbers = [0.0; N];
    for (index, number) in numbers.iter_mut().enumerate() {
        *number = c.double(first + index)?;
    }
    if numbers.iter().all(|it| it.is_finite()) { steps(c, numbers) } else { c.ret(()) }
}

fn reset_canvas(scope: &Scope, canvas: NodeId) {
    let side = |name| reflect::parse_unsigned(scope.dom().attribute(canvas, name));
    let (width, height) =
        (side("width").unwrap_or(DEFAULT_WIDTH), side("height").unwrap_or(DEFAULT_HEIGHT));
    let outcome = Rendering::of(scope).renderer.reset_canvas(canvas, width, height);
    Rendering::of(scope).invalidated |= scope.dom().is_in_page(canvas);
    note_failure(scope, outcome);
}

pub(crate) fn ensure_canvas(scope: &Scope, canvas: NodeId) {
    if Rendering::of(scope).renderer.canvas(canvas).is_none() {
        reset_canvas(scope, canvas);
    }
}

pub(crate) fn resize_canvas(scope: &Scope, canvas: NodeId) {
    if Rendering::of(scope).renderer.canvas(canvas).is_some() {
        reset_canvas(scope, canvas);
    }
}
