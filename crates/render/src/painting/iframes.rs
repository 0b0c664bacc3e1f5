//! Makes an iframe's picture part of its parent's, so that one compositor moves and scrolls both.

use blitz_dom::Node;

use super::Painter;
use super::places::Place;
use crate::compositor::picture::{
    Clip, ClipId, Effects, Frame, Group, Item, Layer, Movement, Space, SpaceId, WheelTarget,
};
use crate::matrix::Matrix;
use crate::outlines::RoundedBox;

/// From the numbers that the inner frame has for things to those of the outer.
struct Renumbering {
    first_space: usize,
    first_clip: usize,
    /// The iframe's content edge.
    edge: ClipId,
    /// Keeps the layers of two documents apart.
    salt: u64,
    scroller: Option<SpaceId>,
}

impl Renumbering {
    fn space(&self, id: SpaceId) -> SpaceId {
        SpaceId(id.0 + self.first_space)
    }

    fn clip(&self, id: ClipId) -> ClipId {
        ClipId(id.0 + self.first_clip)
    }

    fn scroller(&self, id: Option<SpaceId>) -> Option<SpaceId> {
        id.map(|id| self.space(id)).or(self.scroller)
    }

    fn movement(&self, movement: &mut Movement) {
        match movement {
            Movement::Scroll(scroller) => scroller.outer = self.scroller(scroller.outer),
            Movement::Sticky(_, scroller) => *scroller = self.space(*scroller),
            _ => {}
        }
    }

    fn layer(&self, layer: &mut Layer) {
        layer.key = layer.key.rotate_left(17) ^ self.salt;
        (layer.space, layer.clip) = (self.space(layer.space), layer.clip.map(|id| self.clip(id)));
    }

    fn item(&self, item: &mut Item) {
        let Group { space, items, effects } = match item {
            Item::Layer(layer) => return self.layer(layer),
            Item::Group(group) => &mut **group,
        };
        *space = self.space(*space);
        items.iter_mut().for_each(|item| self.item(item));
        effects.mask.iter_mut().for_each(|mask| self.layer(mask));
        let outline = effects.backdrop.as_mut().map(|(_, outline)| outline);
        effects.clip.iter_mut().chain(outline).for_each(|id| *id = self.clip(*id));
    }
}

fn blends(item: &Item) -> bool {
    matches!(item, Item::Group(group) if group.effects.blend.is_some() || group.effects.is_isolated)
}

impl Painter<'_> {
    /// `edge` is the iframe's content edge, on the place's sheet.
    pub(super) fn paint_iframe(
        &mut self,
        node: &Node,
        place: Place,
        edge: RoundedBox,
        frame: Frame,
    ) {
        let Frame { spaces, clips, mut items, wheel_targets, moving_time, .. } = frame;
        let numbers = Renumbering {
            edge: self.places.add_clip(place, place.clip, edge.into()),
            first_space: self.places.spaces.len(),
            first_clip: self.places.clips.len(),
            salt: (node.id.as_u64() + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15),
            scroller: place.scroller,
        };
        let to_parent = Matrix::from(place.to_space.pre_translate(edge.rect.origin().to_vec2()));
        self.places.spaces.push(Space {
            parent: place.space,
            flattens: true,
            to_parent,
            ..Space::default()
        });
        for mut space in spaces.into_iter().skip(1) {
            numbers.movement(&mut space.movement);
            self.places.spaces.push(Space { parent: numbers.space(space.parent), ..space });
        }
        self.places.clips.extend(clips.into_iter().map(|clip| Clip {
            parent: Some(clip.parent.map_or(numbers.edge, |id| numbers.clip(id))),
            space: numbers.space(clip.space),
            ..clip
        }));
        self.wheel_targets.extend(wheel_targets.into_iter().map(|target| WheelTarget {
            space: numbers.space(target.space),
            clip: Some(target.clip.map_or(numbers.edge, |id| numbers.clip(id))),
            scroller: numbers.scroller(target.scroller),
            ..target
        }));
        items.iter_mut().for_each(|item| numbers.item(item));
        let effects = Effects {
            clip: Some(numbers.edge),
            is_isolated: items.iter().any(blends),
            ..Effects::default()
        };
        let group = Group { space: numbers.space(SpaceId::default()), items, effects };
        self.stack.add_item(&self.places.clips, Item::Group(Box::new(group)));
        self.moving_time = self.moving_time.max(moving_time);
    }
}
