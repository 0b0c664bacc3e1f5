//! <https://drafts.csswg.org/css-position/#stickypos-insets>

use blitz_dom::Node;
use style::computed_values::position::T as Position;
use style::values::computed::Inset;
use vello_cpu::kurbo::{Rect, Vec2};

use super::Mirror;
use crate::boxes::{self, EVERYWHERE, resolve};

/// What holds a sticky box in view. This is plain data, in the space of its scroller's content.
#[derive(Clone, Copy)]
pub(crate) struct Sticky {
    own: Rect,
    /// What it may not leave.
    room: Rect,
    /// What it tries to stay in while nothing is scrolled. A side with no inset is far away.
    view: Rect,
}

impl Sticky {
    /// With the box that scrolls it. A table's cell sticks for its row, which has no box.
    pub(crate) fn of<'a>(mirror: &Mirror, node: &'a Node) -> Option<(Self, &'a Node)> {
        let rows = boxes::inclusive_ancestors(node).skip(1);
        let rows = rows.take_while(|it| boxes::is_row_or_row_group(it));
        let mut styles = std::iter::once(node).chain(rows).filter_map(Node::primary_styles);
        let style = styles.find(|it| it.clone_position() == Position::Sticky)?;

        let container = boxes::containing_block(node)?;
        let (mut scroller, mut corner) = (container, Vec2::ZERO);
        while !boxes::is_scroll_container(scroller) || boxes::gives_overflow_to_viewport(scroller) {
            if boxes::is_fixed_to_viewport(scroller) {
                return None;
            }
            corner += boxes::location(scroller);
            let Some(next) = boxes::containing_block(scroller) else { break };
            scroller = next;
        }
        let is_viewport = boxes::containing_block(scroller).is_none();
        let port = match is_viewport {
            true => mirror.viewport_size().to_rect(),
            false => boxes::content_box(scroller),
        };
        let room = match scroller.id == container.id && !is_viewport {
            true => EVERYWHERE,
            false => boxes::content_box(container) - boxes::margin(node) + corner,
        };
        let edge = |inset: &Inset, whole: f64| match inset {
            Inset::LengthPercentage(it) => resolve(it, whole),
            _ => f64::MIN / 2.0,
        };
        let insets = style.get_position();
        let view = Rect::new(
            port.x0 + edge(&insets.left, port.width()),
            port.y0 + edge(&insets.top, port.height()),
            port.x1 - edge(&insets.right, port.width()),
            port.y1 - edge(&insets.bottom, port.height()),
        );
        let own = boxes::border_box(node) + boxes::location(node) + corner;
        Some((Self { own, room, view }, scroller))
    }

    pub(crate) fn offset(&self, scrolled: Vec2) -> Vec2 {
        let (Self { own, room, .. }, view) = (self, self.view + scrolled);
        let push = |wanted: f64, most: f64| wanted.min(most).max(0.0);
        Vec2::new(
            push(view.x0 - own.x0, room.x1 - own.x1) - push(own.x1 - view.x1, own.x0 - room.x0),
            push(view.y0 - own.y0, room.y1 - own.y1) - push(own.y1 - view.y1, own.y0 - room.y0),
        )
    }
}
