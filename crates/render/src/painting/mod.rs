//! Has Blitz record the mirror as a scene. It paints some boxes wrongly from their own styles, and
//! rightly from slightly different ones, which they are lent while it paints.

mod body;
mod filter_styles;
mod gradient_stops;
mod hidden_boxes;
mod lending;

use anyrender::{PaintScene, Scene};
use blitz_dom::BaseDocument;
use vello_cpu::kurbo::{Affine, Rect};
use vello_cpu::peniko::{Color, Fill};

use self::body::for_the_body;
use self::hidden_boxes::for_hidden_boxes;
use self::lending::{Styles, swap};
use crate::css::mentioned::Mentioned;
use crate::mirror::Mirror;
use crate::viewport::Viewport;

/// A page with nothing on it is white.
pub(crate) fn blank_scene(viewport: Viewport) -> Scene {
    let mut scene = Scene::new();
    let page = Rect::new(0.0, 0.0, viewport.width.into(), viewport.height.into());
    scene.fill(Fill::NonZero, Affine::IDENTITY, Color::WHITE, None, &page);
    scene
}

pub(crate) fn paint_onto(
    scene: &mut Scene,
    mirror: &mut Mirror,
    viewport: Viewport,
    by_sheets: Mentioned,
) {
    let Viewport { width, height, scale } = viewport;
    let mentioned = by_sheets.or(mirror.mentioned);
    let own_styles = lend(&mut mirror.blitz, mentioned);
    offset_scrolled_text(mirror, 1.0);
    blitz_paint::paint_scene(scene, &mut mirror.blitz, scale, width, height, 0, 0);
    offset_scrolled_text(mirror, -1.0);
    take_back(&mut mirror.blitz, own_styles);
    if mentioned.filter {
        filter_styles::include_decorations(&mut scene.commands);
        filter_styles::include_page_background(&mirror.blitz, &mut scene.commands);
    }
}

/// Returns what [`take_back`] needs. Each lender builds on the styles of those before it.
fn lend(blitz: &mut BaseDocument, mentioned: Mentioned) -> Vec<Styles> {
    type Lender = fn(&BaseDocument) -> Styles;
    let lenders: [(bool, Lender); 4] = [
        (true, |blitz| for_the_body(blitz).unwrap_or_default()),
        (mentioned.gradient, gradient_stops::for_painting),
        (mentioned.visibility, for_hidden_boxes),
        (mentioned.filter, filter_styles::for_painting),
    ];
    let needed = lenders.into_iter().filter(|it| it.0);
    needed
        .map(|(_, lender)| {
            let lent = lender(blitz);
            swap(blitz, lent)
        })
        .collect()
}

fn take_back(blitz: &mut BaseDocument, own_styles: Vec<Styles>) {
    own_styles.into_iter().rev().for_each(|styles| _ = swap(blitz, styles));
}

/// Blitz paints the text that is directly in a scrolled box as if scrolled twice as far.
fn offset_scrolled_text(mirror: &mut Mirror, times: f32) {
    mirror.scrolled.retain(|it| mirror.to_blitz.contains_key(it));
    for element in &mirror.scrolled {
        let Some(node) = mirror.blitz.get_node_mut(mirror.to_blitz[element]) else { continue };
        let scroll = node.scroll_offset().y as f32;
        if let Some(text) = node.element_data_mut().and_then(|it| it.inline_layout_data.as_mut()) {
            text.block_offset += times * scroll;
        }
    }
}
