//! Has Blitz style and lay out the mirror, puts right what it gets wrong, and measures the result.

mod corrections;
pub(crate) mod empty_lines;
pub(crate) mod geometry;
pub(crate) mod padded_inlines;
pub(crate) mod resolved_values;
pub(crate) mod scrolling;
pub(crate) mod svg_rereading;

use blitz_dom::RestyleHint;

use self::corrections::{forget_stale_inline_layout, widen_to_padding};
use self::empty_lines::fill_empty_lines;
use self::padded_inlines::mark_padded_inlines;
use self::scrolling::{ScrollSizes, clamp_scroll_positions};
use crate::mirror::Mirror;
use crate::mirror::animated_styles::{END_OF_TIME, resolve_styles};

/// `needs_full_restyle` is asked once imports are in.
pub(crate) fn style(mirror: &mut Mirror, needs_full_restyle: impl FnOnce() -> bool) {
    let Some(root) = mirror.blitz.try_root_element().map(|root| root.id) else { return };
    mirror.blitz.handle_messages();
    // Asking for the device makes Blitz take in a new viewport now, and not as it lays out.
    mirror.blitz.stylist_device();
    if needs_full_restyle()
        && let Some(root) = mirror.blitz.get_node_mut(root)
    {
        root.set_restyle_hint(RestyleHint::restyle_subtree());
    }
    resolve_styles(mirror);
}

pub(crate) fn style_and_lay_out(mirror: &mut Mirror) -> ScrollSizes {
    let mut containers = Vec::new();
    if mirror.blitz.try_root_element().is_some() {
        resolve_styles(mirror);
        mark_padded_inlines(mirror);
        resolve_styles(mirror);
        containers = forget_stale_inline_layout(mirror);
    }
    mirror.blitz.resolve(END_OF_TIME);
    if fill_empty_lines(mirror) {
        forget_stale_inline_layout(mirror);
        mirror.blitz.resolve(END_OF_TIME);
    }
    // Blitz keeps fixed boxes still only under a root with no parent, yet gives the root one.
    if let Some(root) = mirror.blitz.try_root_element() {
        root.layout_parent.set(None);
    }
    widen_to_padding(mirror, containers);
    let mut scroll_sizes = ScrollSizes::default();
    clamp_scroll_positions(mirror, &mut scroll_sizes);
    scroll_sizes
}
