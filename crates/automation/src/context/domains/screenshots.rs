//! Pictures of the page, and the sizes by which clients plan them.

use std::io::Cursor;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::jpeg::JpegEncoder;
use image::imageops::FilterType;
use image::{DynamicImage, ImageFormat, RgbaImage};
use jsloop::control::{Hand, PageMetrics};
use jsloop::{Bitmap, Viewport};
use serde_json::{Value, json};

use super::Handler::Patient;
use super::dom::Area;
use super::{Call, Methods};
use crate::protocol::{Failure, Outcome};

pub(super) const METHODS: Methods = &[
    ("Page.captureScreenshot", Patient(capture)),
    ("Page.getLayoutMetrics", Patient(|_, hand| Ok(layout_metrics(&hand.metrics())))),
];

/// Chromium's.
const USUAL_QUALITY: u8 = 80;

fn layout_metrics(
    &PageMetrics { scroll: (x, y), viewport: (width, height), content, scale }: &PageMetrics,
) -> Value {
    let layout = json!({ "pageX": x, "pageY": y, "clientWidth": width, "clientHeight": height });
    let visual = json!({
        "offsetX": 0, "offsetY": 0, "pageX": x, "pageY": y, "clientWidth": width, "clientHeight": height, "scale": 1, "zoom": 1,
    });
    let size = |scale: f64| json!({ "x": 0, "y": 0, "width": content.0 * scale, "height": content.1 * scale });
    json!({
        "layoutViewport": layout, "visualViewport": visual, "contentSize": size(scale),
        "cssLayoutViewport": layout, "cssVisualViewport": visual, "cssContentSize": size(1.0),
    })
}

fn capture(call: &mut Call, hand: &mut Hand) -> Outcome {
    let area = match call.optional::<Area>("clip")? {
        Some(clip) => Some(clip.corner_and_size()),
        None => call.flag("captureBeyondViewport")?.then(|| [(0.0, 0.0), hand.metrics().content]),
    };
    if area.is_some_and(|[_, (width, height)]| width <= 0.0 || height <= 0.0) {
        return Err("Cannot take screenshot with 0 width or height.".into());
    }
    let Bitmap { width, height, rgba } = hand.screenshot(area)?;
    let picture = RgbaImage::from_raw(width, height, rgba).ok_or("Unable to capture screenshot")?;
    let mut picture = DynamicImage::from(DynamicImage::from(picture).into_rgb8());
    if let Some(scale) = call.params.params["clip"]["scale"].as_f64().filter(|scale| *scale != 1.0)
    {
        let [width, height] =
            [width, height].map(|side| (f64::from(side) * scale).round().max(1.0) as u32);
        if width.max(height) > Viewport::LARGEST_SIDE {
            return Err(Failure::invalid_parameter(
                "clip",
                "its scale makes the picture too large",
            ));
        }
        picture = picture.resize_exact(width, height, FilterType::Triangle);
    }
    let (mut file, quality) =
        (Cursor::new(Vec::new()), call.optional("quality")?.unwrap_or(USUAL_QUALITY));
    let written = match call.text("format")?.as_deref() {
        None | Some("png") => picture.write_to(&mut file, ImageFormat::Png),
        Some("webp") => picture.write_to(&mut file, ImageFormat::WebP),
        Some("jpeg") => {
            picture.write_with_encoder(JpegEncoder::new_with_quality(&mut file, quality))
        }
        Some(_) => return Err("Invalid image format".into()),
    };
    written.map_err(|problem| problem.to_string())?;
    Ok(json!({ "data": BASE64_STANDARD.encode(file.into_inner()) }))
}
