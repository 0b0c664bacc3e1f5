//! Chains of causes. They stay short however long a page runs, since a loop folds into one link.

use std::fmt;
use std::sync::Arc;

use jsloop::watch::{Item, Kind, Label};

const MOST_LINKS_SHOWN: usize = 4;
const MOST_LINKS_KEPT: usize = 24;

/// Shown as "`then` at page.html:3, inside the 5 ms timer set at page.html:2".
pub(super) struct Link {
    pub(super) kind: Kind,
    pub(super) label: Arc<Label>,
    /// How often the chain has come through here.
    round: u64,
    cause: Option<Arc<Link>>,
}

impl Link {
    /// Returns the chain to show for this item, and the one that its effects are to extend.
    pub(super) fn new(item: &Item, cause: Option<Arc<Self>>) -> [Arc<Self>; 2] {
        let link = |round, cause| {
            Arc::new(Self { kind: item.kind, label: item.label.clone(), round, cause })
        };
        let is_same = |Self { label, .. }: &Self| {
            // A timer is the same timer whatever its delay.
            let is_alike =
                label.name == item.label.name || (label.is_timer() && item.label.is_timer());
            is_alike && label.place == item.label.place
        };
        let mut ancestors = cause.iter().flat_map(|it| it.lineage()).enumerate();
        if let Some((distance, earlier)) = ancestors.find(|it| is_same(it.1)) {
            let folded = link(earlier.round + 1, earlier.cause.clone());
            return [if distance == 0 { folded.clone() } else { link(1, cause.clone()) }, folded];
        }
        let is_long = cause.iter().flat_map(|it| it.lineage()).count() >= MOST_LINKS_KEPT;
        let cause = cause
            .as_ref()
            .map(|it| if is_long { it.first(MOST_LINKS_KEPT / 2) } else { it.clone() });
        let link = link(1, cause);
        [link.clone(), link]
    }

    pub(super) fn with_label(&self, label: Arc<Label>) -> Arc<Self> {
        Arc::new(Self { label, cause: self.cause.clone(), ..*self })
    }

    fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |it| it.cause.as_deref())
    }

    fn first(&self, count: usize) -> Arc<Self> {
        let cause = self.cause.as_ref().filter(|_| count > 1).map(|it| it.first(count - 1));
        Arc::new(Self { label: self.label.clone(), cause, ..*self })
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Microtasks further back have headings of their own.
        let is_shown =
            |(index, link): &(usize, &Self)| *index < 2 || !link.kind.is_microtask_or_tick();
        let mut effect: Option<&Self> = None;
        for (count, (_, link)) in self.lineage().enumerate().filter(is_shown).enumerate() {
            f.write_str(match effect.replace(link).map(|it| (it.kind, it.round)) {
                None => "",
                _ if count == MOST_LINKS_SHOWN => return f.write_str(", …"),
                Some((kind, 1))
                    if kind.is_microtask_or_tick() && link.kind.is_microtask_or_tick() =>
                {
                    ", after "
                }
                Some((kind, 1)) if !kind.is_task() && kind != Kind::FrameCallback => ", inside ",
                _ => ", from ",
            })?;
            write!(f, "{}", link.label)?;
            if link.round > 1 {
                write!(f, " (round {})", link.round)?;
            }
        }
        Ok(())
    }
}
