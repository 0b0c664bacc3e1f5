//! A picture of the current realm's document, taken between its frames.

use jsloop_render::canvas::{Rect, Size, Vec2};
use jsloop_render::{Beyond, Bitmap, Rasterizer, RenderError};

use super::geometry::{root_element, viewport_size};
use super::presenting::paint_beyond;
use super::scrolling::viewport_scroll;
use super::sheet_resources::{Patience, await_sheet_resources};
use super::update::{Rendering, laid_out};
use crate::agent::Scope;
use crate::html::navigation::tab::for_each_document;

pub(crate) fn picture_of_viewport(scope: &mut Scope) -> Result<Bitmap, RenderError> {
    picture(scope, Beyond::default())
}

fn picture(scope: &mut Scope, beyond: Beyond) -> Result<Bitmap, RenderError> {
    let now = scope.now();
    for_each_document(scope, |scope| await_sheet_resources(scope, now, Patience::Screenshot));
    let mut rasterizer = Rasterizer::default();
    let bitmap = rasterizer.rasterize(paint_beyond(scope, now, beyond)?);
    rasterizer.take_notice().inspect(|notice| scope.note_once(notice));
    bitmap
}

/// The area is in CSS pixels from the page's corner. It need not be in view.
pub(crate) fn picture_of_area(scope: &mut Scope, area: Rect) -> Result<Bitmap, RenderError> {
    let (position, scale) =
        (viewport_scroll(scope), Rendering::of(scope).renderer.viewport().scale);
    let view = viewport_size(scope).to_rect() + position;
    if view.inflate(1.0, 1.0).contains_rect(area) {
        return Ok(cropped(
            &picture_of_viewport(scope)?,
            (area - position).scale_from_origin(scale),
        ));
    }
    // The page hears nothing of this.
    let scroll_to = |scope: &Scope, position| {
        root_element(scope).into_iter().for_each(|root| laid_out(scope).scroll_to(root, position));
    };
    scroll_to(scope, Vec2::ZERO);
    let whole = picture(scope, Beyond { size: Size::new(area.x1, area.y1), scroll: position });
    scroll_to(scope, position);
    Ok(cropped(&whole?, area.scale_from_origin(scale)))
}

/// What lies outside the bitmap is white.
fn cropped(bitmap: &Bitmap, area: Rect) -> Bitmap {
    let [left, top] = [area.x0, area.y0].map(|edge| edge.round().max(0.0) as usize);
    let [width, height] = [area.width(), area.height()].map(|side| side.round().max(1.0) as u32);
    let mut rgba = vec![u8::MAX; width as usize * height as usize * 4];
    let rows = bitmap.rgba.chunks_exact(bitmap.width as usize * 4).skip(top);
    for (row, source) in rgba.chunks_exact_mut(width as usize * 4).zip(rows) {
        let source = source.get(left * 4..).unwrap_or_default();
        let length = row.len().min(source.len());
        row[..length].copy_from_slice(&source[..length]);
    }
    Bitmap { width, height, rgba }
}
