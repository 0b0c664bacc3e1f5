//! Blitz keeps a few bytes for each node that it has ever had, until its document goes. So a mirror
//! that has had many more than it has is replaced.

use super::Mirror;
use super::animated_styles::record_base_styles;

const LEAST_WEAR: usize = 20_000;
const UPDATES_BETWEEN_COUNTS: u32 = 256;

#[derive(Default)]
pub(super) struct Wear {
    /// The nodes that we have dropped.
    pub(super) dropped: usize,
    updates: u32,
}

/// Called at each update. Says whether a new mirror would save memory at little cost.
pub(crate) fn is_worn_out(mirror: &mut Mirror) -> bool {
    let Mirror { wear, blitz, .. } = mirror;
    wear.updates = wear.updates.wrapping_add(1);
    if wear.updates.is_multiple_of(UPDATES_BETWEEN_COUNTS) {
        // Blitz also drops boxes of its own. An id's upper half grows by two at each use of its slot.
        let reuses = blitz.tree().iter().map(|(id, _)| (id.as_u64() >> 33) as usize).sum();
        wear.dropped = wear.dropped.max(reuses);
    }
    wear.dropped > LEAST_WEAR.max(10 * mirror.to_blitz.len())
}

/// Gives a new, styled mirror what the tree does not know of.
pub(crate) fn take_over(new: &mut Mirror, old: Mirror) {
    new.blitz.set_viewport_scroll(old.blitz.viewport_scroll());
    for &element in &old.scrolled {
        let to = new.counterpart(element).and_then(|id| new.blitz.get_node_mut(id));
        if let Some((from, to)) = old.shown(element).zip(to) {
            *to.scroll_offset_mut() = *from.scroll_offset();
            new.scrolled.insert(element);
        }
    }
    if old.animated.has_base_styles {
        new.animated.follow_on(old.animated);
        // An element that is not displayed has a former style only while a transition delays its hiding.
        record_base_styles(new, |_, _, _| true, |_, _, _| false);
    }
}
