//! Has Blitz style and lay out the mirror, and puts right what it gets wrong.

mod corrections;
mod counters;
mod cyclic_percentages;
pub(crate) mod empty_lines;
pub(crate) mod inline_edges;
pub(crate) mod marks;
pub(crate) mod resolved_values;
pub(crate) mod scrolling;
mod svg_boxes;

use blitz_dom::RestyleHint;

use self::corrections::{forget_stale_inline_layout, widen_to_padding};
use self::counters::with_counters;
use self::cyclic_percentages::with_cyclic_percentages;
use self::empty_lines::fill_empty_lines;
use self::inline_edges::with_spacers;
use self::marks::update_marks;
use self::scrolling::{ScrollSizes, clamp_scroll_positions};
use self::svg_boxes::with_empty_pictures;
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

/// `between` is called once the styles are final.
pub(crate) fn style_and_lay_out(
    mirror: &mut Mirror,
    may_have_counters: bool,
    between: impl FnOnce(&mut Mirror),
) -> ScrollSizes {
    let mut containers = Vec::new();
    if mirror.blitz.try_root_element().is_some() {
        resolve_styles(mirror);
        update_marks(mirror);
        resolve_styles(mirror);
        between(mirror);
        containers = forget_stale_inline_layout(mirror);
    }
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
    // Blitz keeps fixed boxes still only under a root with no parent, yet gives the root one.
    if let Some(root) = mirror.blitz.try_root_element() {
        root.layout_parent.set(None);
    }
    widen_to_padding(mirror, containers);
    let mut scroll_sizes = ScrollSizes::default();
    clamp_scroll_positions(mirror, &mut scroll_sizes);
    scroll_sizes
}

fn resolve_layout(mirror: &mut Mirror) {
    mirror.blitz.resolve(END_OF_TIME);
    if fill_empty_lines(mirror) {
        forget_stale_inline_layout(mirror);
        mirror.blitz.resolve(END_OF_TIME);
    }
}
