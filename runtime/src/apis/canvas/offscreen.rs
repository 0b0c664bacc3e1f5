//! The host's functions for `OffscreenCanvas` and `ImageBitmap`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use boa_engine::{JsData, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_engine::Key;
use jsloop_render::canvas::{Affine, Offscreen, Painter, Pixels, Rect};
use jsloop_render::{Fonts, Image};

use super::images::source_pixels;
use super::text::TEXT_METRICS;
use super::{Bitmap, Context2d, OFFSCREEN_CONTEXT_2D, create_context, note_context_settings};
use crate::agent::Scope;
use crate::html::documents::document::Document;
use crate::html::rendering::update::{Rendering, note_failure};
use crate::realm::api::{Api, Script};
use crate::realm::portable::pixels_of;
use crate::realm::scripted;
use crate::realm::webidl::{Call, Member, Outcome, ToJs, method};

/// Workers have this too.
pub(crate) static API: Api = Api {
    interfaces: &[&OFFSCREEN_CONTEXT_2D, &TEXT_METRICS],
    members: &[&[scripted::promise_function("createImageBitmap", 1)]],
    scripts: &[Script {
        text: include_str!("offscreen.js"),
        globals: "ImageBitmap ImageBitmapRenderingContext OffscreenCanvas",
        internal: "bitmapRendererFor createImageBitmap pictureToDraw pictureTransfers transferControlToOffscreen",
    }],
    host: &[BITMAPS, PIXELS],
    ..Api::NONE
};

/// One that is no element's.
pub(super) struct OwnBitmap {
    canvas: RefCell<Offscreen>,
    pub(super) has_alpha: Cell<bool>,
    pub(super) is_tainted: Cell<bool>,
    /// Since it was last shown.
    pub(super) is_changed: Cell<bool>,
}

impl OwnBitmap {
    pub(super) fn new(width: u32, height: u32) -> Rc<Self> {
        let canvas = Offscreen::new(width, height).into();
        Rc::new(Self {
            canvas,
            has_alpha: true.into(),
            is_tainted: false.into(),
            is_changed: false.into(),
        })
    }

    pub(super) fn paint<T>(&self, scope: &Scope, steps: impl FnOnce(&mut Painter) -> T) -> T {
        let canvas = &mut *self.canvas.borrow_mut();
        match scope.realm.slots.find::<Rendering>() {
            Some(mut rendering) => steps(&mut canvas.painter(rendering.renderer.fonts())),
            None => steps(&mut canvas.painter(&mut scope.state::<Fonts>())),
        }
    }

    pub(super) fn pixels(&self) -> Option<Pixels> {
        let pixels = self.canvas.borrow_mut().snapshot()?;
        Some(if self.has_alpha.get() { pixels } else { pixels.on_black() })
    }
}

#[derive(Trace, Finalize, JsData)]
struct Handle(#[unsafe_ignore_trace] Rc<OwnBitmap>);

fn own(c: &Call) -> JsResult<Rc<OwnBitmap>> {
    let own = c.arg(0).as_object().and_then(|it| Some(it.downcast_ref::<Handle>()?.0.clone()));
    own.ok_or_else(|| c.wrong_argument(0, "Bitmap"))
}

fn picture(scope: &mut Scope, pixels: Option<Pixels>, is_tainted: bool) -> Outcome {
    let (width, height) = pixels.as_ref().map_or((0, 0), Pixels::size);
    let pixels = pixels.to_js(scope)?;
    Ok(scope.record([
        ("pixels", pixels),
        ("width", width.into()),
        ("height", height.into()),
        ("isTainted", is_tainted.into()),
    ]))
}

fn picture_argument(c: &mut Call, index: usize) -> JsResult<(Option<Pixels>, bool)> {
    let picture = c.arg(index).to_object(c.js)?;
    Ok((
        pixels_of(&picture.get(Key("pixels"), c.js)?),
        picture.get(Key("isTainted"), c.js)?.to_boolean(),
    ))
}

const BITMAPS: &[Member] = &[
    method("createBitmap", 0, |_| {
        Ok(JsObject::from_proto_and_data(None, Handle(OwnBitmap::new(0, 0))).into())
    }),
    method("resizeBitmap", 3, |c| {
        let (own, canvas) = (own(c)?, Offscreen::new(c.unsigned_long(1)?, c.unsigned_long(2)?));
        canvas.check_size().unwrap_or_else(|failure| c.note_once(&failure.to_string()));
        own.canvas.replace(canvas);
        c.ret(())
    }),
    method("replaceBitmap", 2, |c| {
        let (own, (pixels, is_tainted)) = (own(c)?, picture_argument(c, 1)?);
        own.paint(c, |painter| painter.replace_bitmap(pixels));
        own.is_tainted.update(|it| it || is_tainted);
        c.ret(())
    }),
    method("pictureOfBitmap", 2, |c| {
        let own = own(c)?;
        own.is_changed.update(|it| it && !c.boolean(1));
        picture(c, own.pixels(), own.is_tainted.get())
    }),
    method("contextOfBitmap", 4, |c| {
        let own = own(c)?;
        note_context_settings(c)?;
        let (wrapper, on_draw) = (c.arg(2).as_object(), c.arg(3).as_object());
        let context = create_context(c, &OFFSCREEN_CONTEXT_2D, Bitmap::Own(own), wrapper);
        context
            .downcast_mut::<Context2d>()
            .into_iter()
            .for_each(|mut it| it.on_draw = on_draw.clone());
        c.ret(context)
    }),
];

const PIXELS: &[Member] = &[
    method("pictureOfElement", 1, |c| {
        let (pixels, is_tainted) = source_pixels(c)?.unzip();
        picture(c, pixels, is_tainted == Some(true))
    }),
    method("pictureOfRows", 2, |c| {
        let (rgba, width) = (c.arg(0), c.unsigned_long(1)?);
        let pixels = Pixels::of_rows(width, &c.bytes_of(&rgba)?);
        picture(c, pixels, false)
    }),
    method("decodePicture", 1, |c| {
        let pixels = Image::decode(&c.bytes(0)?).ok().and_then(|it| it.pixels());
        picture(c, pixels, false)
    }),
    method("encodePicture", 2, |c| {
        let (pixels, wanted) = (picture_argument(c, 0)?.0, c.string(1)?);
        let Some((kind, bytes)) = pixels.and_then(|it| it.encode(&wanted)) else {
            return Ok(JsValue::null());
        };
        let parts = vec![c.ret(kind)?, c.byte_array(&bytes)?];
        c.ret(parts)
    }),
    method("redrawPicture", 9, redraw),
    method("showPicture", 2, |c| {
        let (canvas, (pixels, is_tainted)) = (c.node_arg(0)?, picture_argument(c, 1)?);
        c.in_realm_of(canvas, |scope| {
            let (width, height) = pixels.as_ref().map_or((0, 0), Pixels::size);
            let outcome = Rendering::of(scope).renderer.reset_canvas(canvas, width, height);
            note_failure(scope, outcome);
            Document::of(scope).tainted.extend(is_tainted.then_some(canvas));
            let rendering = &mut *Rendering::of(scope);
            rendering
                .renderer
                .canvas(canvas)
                .into_iter()
                .for_each(|mut it| it.replace_bitmap(pixels.clone()));
            rendering.invalidated |= scope.dom().is_in_page(canvas);
        });
        c.ret(())
    }),
];

/// <https://html.spec.whatwg.org/multipage/imagebitmap-and-animations.html#cropped-to-the-source-rectangle-with-formatting>
fn redraw(c: &mut Call) -> Outcome {
    let (pixels, is_tainted) = picture_argument(c, 0)?;
    let from = Rect::from_origin_size((c.double(1)?, c.double(2)?), (c.double(3)?, c.double(4)?));
    let (width, height, flips, smooths) =
        (c.unsigned_long(5)?, c.unsigned_long(6)?, c.boolean(7), c.boolean(8));
    let own = OwnBitmap::new(width, height);
    own.paint(c, |painter| {
        painter.state().smooths_images = smooths;
        if flips {
            painter.state().transform = Affine::FLIP_Y.then_translate((0.0, height.into()).into());
        }
        pixels.iter().for_each(|it| {
            painter.draw_image(it, from, Rect::new(0.0, 0.0, width.into(), height.into()))
        });
    });
    picture(c, own.pixels(), is_tainted)
}
