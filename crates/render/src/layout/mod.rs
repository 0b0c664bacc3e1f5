//! Has Blitz style and lay out the mirror, and puts right what it gets wrong.

mod corrections;
mod counters;
mod cyclic_percentages;
mod damage;
pub(crate) mod empty_lines;
pub(crate) mod inline_edges;
pub(crate) mod marks;
pub(crate) mod resolved_values;
pub(crate) mod scrolling;
mod shorthands;
mod svg_boxes;

use self::corrections::{forget_stale_inline_layout, widen_to_padding};
use self::counters::with_counters;
use self::cyclic_percentages::with_cyclic_percentages;
use self::damage::{
    Change, damage_anonymous_boxes, damage_transformed_boxes, damaged, gains_or_loses_layer,
    greatest_change,
};
use self::empty_lines::fill_empty_lines;
use self::inline_edges::with_spacers;
use self::marks::update_marks;
use self::scrolling::{ScrollSizes, clamp_scroll_positions};
use self::svg_boxes::with_empty_pictures;
use crate::mirror::Mirror;
use crate::mirror::animated_styles::{END_OF_TIME, resolve_styles};
use crate::mirror::invalidation::restyle_anchors;

/// `has_relative_selector` is asked once imports are in.
pub(crate) fn style(mirror: &mut Mirror, has_relative_selector: impl FnOnce() -> bool) {
    if mirror.blitz.try_root_element().is_none() {
        return;
    }
    mirror.blitz.handle_messages();
    // Asking for the device makes Blitz take in a new viewport now, and not as it lays out.
    mirror.blitz.stylist_device();
    if has_relative_selector() {
        restyle_anchors(mirror);
    }
    resolve_styles(mirror);
}

/// `between` is called once the styles are final. The sizes are those known since the last layout.
pub(crate) fn style_and_lay_out(
    mirror: &mut Mirror,
    mut scroll_sizes: ScrollSizes,
    may_have_counters: bool,
    between: impl FnOnce(&mut Mirror),
) -> ScrollSizes {
    if mirror.blitz.try_root_element().is_some() {
        resolve_styles(mirror);
        // An old mark may have hidden the need for a new one on an element around it.
        if update_marks(mirror) {
            resolve_styles(mirror);
            update_marks(mirror);
        }
        resolve_styles(mirror);
        between(mirror);
        mirror.blitz.handle_messages();
    }
    let damaged = damaged(mirror);
    let of_page = greatest_change(&damaged);
    mirror.has_reflowed |=
        of_page == Change::Layout || damaged.into_iter().any(gains_or_loses_layer);
    // Counters are kept in custom properties, which Stylo takes to change only looks.
    let is_owed = may_have_counters || mirror.laid_out_in != Some(mirror.viewport_measures());
    let change = if is_owed { Change::Layout } else { of_page };
    match change {
        Change::Layout => lay_out_with_corrections(mirror, may_have_counters),
        _ => resolve(mirror),
    }
    if change > Change::Looks {
        scroll_sizes.clear();
    }
    // Blitz keeps fixed boxes still only under a root with no parent, yet gives the root one.
    if let Some(root) = mirror.blitz.try_root_element() {
        root.layout_parent.set(None);
    }
    clamp_scroll_positions(mirror, &mut scroll_sizes);
    scroll_sizes
}

fn lay_out_with_corrections(mirror: &mut Mirror, may_have_counters: bool) {
    mirror.laid_out_in = Some(mirror.viewport_measures());
    mirror.line_spans.take();
    let containers = forget_stale_inline_layout(mirror);
    let lay_out = |mirror: &mut Mirror| {
        with_spacers(mirror, |it| {
            with_empty_pictures(it, |it| with_cyclic_percentages(it, resolve_layout))
        })
    };
    if may_have_counters {
        with_counters(mirror, lay_out)
    } else {
        lay_out(mirror)
    }
    widen_to_padding(mirror, containers);
}

fn resolve_layout(mirror: &mut Mirror) {
    damage_transformed_boxes(mirror);
    resolve(mirror);
    if fill_empty_lines(mirror) {
        forget_stale_inline_layout(mirror);
        damage_transformed_boxes(mirror);
        resolve(mirror);
    }
}

fn resolve(mirror: &mut Mirror) {
    damage_anonymous_boxes(mirror);
    mirror.blitz.resolve(END_OF_TIME);
}
