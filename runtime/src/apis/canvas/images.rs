//! Drawing images, and pixels to and from script.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use boa_engine::object::builtins::JsUint8ClampedArray;
use boa_engine::{JsNativeError, JsResult};
use jsloop_engine::Key;
use jsloop_render::canvas::{Pixels, Rect};

use super::{Bitmap, bitmap, canvas, draw, ensure_canvas, with_finite};
use crate::html::documents::document::Document;
use crate::html::elements::images::is_broken;
use crate::html::rendering::update::Rendering;
use crate::realm::portable::pixels_of;
use crate::realm::scripts::{call_export, construct_export};
use crate::realm::webidl::{Call, Member, Outcome, implements, method};

const MOST_PIXELS_READ: u64 = 1 << 28;

pub(crate) const MEMBERS: &[Member] = &[
    method("drawImage", 3, draw_image),
    method("getImageData", 4, get_image_data),
    method("putImageData", 3, put_image_data),
    method("createImageData", 1, |c| {
        bitmap(c)?;
        let args = c.args;
        call_export(c, "createImageData", args)
    }),
];

/// The first argument's pixels, and whether script must not read them; `None` for an image that has
/// not loaded.
pub(crate) fn source_pixels(c: &mut Call) -> JsResult<Option<(Pixels, bool)>> {
    let Some(source) = c.node_arg(0).ok().filter(|&it| c.dom().is_one_of(it, "img canvas")) else {
        let given = c.arg(0);
        let picture = call_export(c, "pictureToDraw", &[given])?.to_object(c.js)?;
        let is_tainted = picture.get(Key("isTainted"), c.js)?.to_boolean();
        return Ok(pixels_of(&picture.get(Key("pixels"), c.js)?).map(|it| (it, is_tainted)));
    };
    if c.in_realm_of(source, |scope| is_broken(scope, source)) {
        return Err(c.exception(
            "InvalidStateError",
            "The HTMLImageElement provided is in the 'broken' state",
        ));
    }
    Ok(c.in_realm_of(source, |scope| {
        if scope.dom().is_one_of(source, "canvas") {
            ensure_canvas(scope, source);
        }
        let is_tainted = Document::of(scope).tainted.contains(&source);
        Rendering::of(scope).renderer.pixels_of(source).map(|pixels| (pixels, is_tainted))
    }))
}

pub(crate) fn taint(c: &mut Call) -> JsResult<()> {
    if let Bitmap::Own(own) = bitmap(c)? {
        own.is_tainted.set(true);
        return Ok(());
    }
    let canvas = canvas(c)?;
    Document::of(c).tainted.insert(canvas);
    Ok(())
}

fn draw_image(c: &mut Call) -> Outcome {
    let Some((pixels, is_tainted)) = source_pixels(c)? else { return c.ret(()) };
    if is_tainted {
        taint(c)?;
    }
    let (width, height) = (f64::from(pixels.size().0), f64::from(pixels.size().1));
    let paint = |c: &mut Call, [a, b, across, down, x, y, width, height]: [f64; 8]| {
        draw(c, |it| {
            it.draw_image(
                &pixels,
                Rect::new(a, b, a + across, b + down),
                Rect::new(x, y, x + width, y + height),
            )
        })
    };
    match c.args.len() {
        3 => {
            with_finite(c, 1, |c, [x, y]| paint(c, [0.0, 0.0, width, height, x, y, width, height]))
        }
        5 => with_finite(c, 1, |c, [x, y, across, down]| {
            paint(c, [0.0, 0.0, width, height, x, y, across, down])
        }),
        9.. => with_finite(c, 1, paint),
        _ => Err(c.error("it takes 3, 5 or 9 arguments")),
    }
}

fn readable_pixels(c: &mut Call, bitmap: Bitmap) -> JsResult<Option<Pixels>> {
    match bitmap {
        Bitmap::Own(own) if !own.is_tainted.get() => Ok(own.pixels()),
        Bitmap::Element(canvas)
            if !c.in_realm_of(canvas, |it| Document::of(it).tainted.contains(&canvas)) =>
        {
            Ok(c.in_realm_of(canvas, |scope| {
                ensure_canvas(scope, canvas);
                Rendering::of(scope).renderer.pixels_of(canvas)
            }))
        }
        _ => {
            let message = "The canvas holds an image from another origin, or from outside the root (--root widens that).";
            Err(c.dom_exception("SecurityError", message))
        }
    }
}

/// `[EnforceRange] long`.
fn whole_number(c: &mut Call, index: usize) -> JsResult<i64> {
    let number = c.double(index)?.trunc();
    let is_in_range = (f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&number);
    if is_in_range { Ok(number as i64) } else { Err(c.error("Value is not of type 'long'")) }
}

/// The start and the length of a side that may be given backwards.
fn side(c: &mut Call, start: usize, length: usize) -> JsResult<(i64, u64)> {
    let (start, length) = (whole_number(c, start)?, whole_number(c, length)?);
    Ok((start + length.min(0), length.unsigned_abs()))
}

fn get_image_data(c: &mut Call) -> Outcome {
    let ((left, width), (top, height)) = (side(c, 0, 2)?, side(c, 1, 3)?);
    if width == 0 || height == 0 {
        return Err(c.dom_exception("IndexSizeError", "The width or the height is zero."));
    } else if width * height > MOST_PIXELS_READ {
        return Err(JsNativeError::range()
            .with_message(format!("No more than {MOST_PIXELS_READ} pixels can be read at once."))
            .into());
    }
    let mut rgba = vec![0; (width * height * 4) as usize];
    readable_pixels(c, bitmap(c)?)?
        .iter()
        .for_each(|it| it.read((left, top), width as usize, &mut rgba));
    let buffer = c.array_buffer(&rgba)?;
    let data = JsUint8ClampedArray::from_array_buffer(buffer, c.js)?;
    construct_export(c, "ImageData", &[data.into(), (width as f64).into()])
}

fn put_image_data(c: &mut Call) -> Outcome {
    let image = c.arg(0).as_object().filter(|_| implements(&c.arg(0), "ImageData"));
    let image = image.ok_or_else(|| c.wrong_argument(0, "ImageData"))?;
    let data = image.get(Key("data"), c.js)?;
    let (rgba, width) =
        (c.bytes_of(&data)?, i64::from(image.get(Key("width"), c.js)?.to_u32(c.js)?.max(1)));
    let (left, top) = (whole_number(c, 1)?, whole_number(c, 2)?);
    let dirty = if c.args.len() >= 7 {
        [side(c, 3, 5)?, side(c, 4, 6)?]
    } else {
        [(0, u32::MAX.into()); 2]
    };
    let [across, down] = dirty.map(|(start, length)| start..start + length as i64);
    let pixels = (0..)
        .zip(rgba.as_chunks::<4>().0)
        .map(|(index, pixel)| (index % width, index / width, *pixel));
    draw(c, |it| {
        it.put_pixels(
            pixels
                .filter(|it| across.contains(&it.0) && down.contains(&it.1))
                .map(|(x, y, it)| (left + x, top + y, it)),
        )
    })
}

pub(crate) fn to_data_url(c: &mut Call) -> Outcome {
    let wanted = c.optional_string(0)?.unwrap_or_default().to_ascii_lowercase();
    let encoded = readable_pixels(c, Bitmap::Element(c.node()?))?.and_then(|it| it.encode(&wanted));
    c.ret(encoded.map_or("data:,".into(), |(kind, bytes)| {
        format!("data:{kind};base64,{}", STANDARD.encode(bytes))
    }))
}
