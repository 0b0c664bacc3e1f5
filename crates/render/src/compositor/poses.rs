//! Where each of a frame's spaces is at one moment.

use vello_cpu::kurbo::{Affine, Point, Vec2};

use super::picture::{ClipId, Frame, Movement, SpaceId};
use crate::matrix::Matrix;

/// How far a compositor has gone on from a picture.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Moment {
    /// In milliseconds.
    pub(super) elapsed: f64,
    /// The positions of those that it has scrolled.
    pub(super) scrolled: Vec<(SpaceId, Vec2)>,
}

impl Moment {
    /// Zero unless the space is a scroller's.
    pub(super) fn position(&self, frame: &Frame, id: SpaceId) -> Vec2 {
        let Movement::Scroll(scroller) = &frame.spaces[id.0].movement else { return Vec2::ZERO };
        self.scrolled.iter().rfind(|it| it.0 == id).map_or(scroller.position, |it| it.1)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub(super) to_device: Matrix,
    /// Whether it is turned away, and hides its back.
    pub(super) is_hidden: bool,
    /// The device pixels to each of its own at which it is sharp.
    pub(super) sharpness: f64,
    /// Whether it is expected to move, so that all of it is worth rasterising at once.
    pub(super) is_mobile: bool,
}

pub(super) fn poses(frame: &Frame, moment: &Moment) -> Vec<Pose> {
    let scale = frame.viewport.scale;
    let to_device = Affine::scale(scale).into();
    let mut poses = vec![Pose { to_device, is_hidden: false, sharpness: scale, is_mobile: false }];
    let in_whole_pixels = |by: Vec2| Matrix::translate((by * scale).round() / scale);
    for (index, space) in frame.spaces.iter().enumerate().skip(1) {
        let (own, stretch) = match &space.movement {
            Movement::None => (Matrix::default(), None),
            Movement::Transform(own) => (*own, Some(own.stretch())),
            Movement::Animation(motion, still) => (
                motion.transforms_after(moment.elapsed, still).matrix(),
                Some(motion.most_stretch(still)),
            ),
            Movement::Scroll(_) => (in_whole_pixels(-moment.position(frame, SpaceId(index))), None),
            Movement::Sticky(sticky, scroller) => {
                (in_whole_pixels(sticky.offset(moment.position(frame, *scroller))), None)
            }
        };
        let parent = poses[space.parent.0];
        let outer = if space.flattens { parent.to_device.flattened() } else { parent.to_device };
        let to_device = outer * space.to_parent * own;
        poses.push(Pose {
            to_device,
            is_hidden: (space.flattens && parent.is_hidden)
                || (space.hides_back && to_device.shows_back()),
            sharpness: parent.sharpness * space.to_parent.stretch() * stretch.unwrap_or(1.0),
            is_mobile: parent.is_mobile || stretch.is_some(),
        });
    }
    poses
}

/// The one that the wheel goes to first at a point of the bitmap.
pub(super) fn scroller_at(frame: &Frame, poses: &[Pose], point: Point) -> Option<SpaceId> {
    let point_in = |space: SpaceId| poses[space.0].to_device.point_seen_at(point);
    let clip_of = |id: Option<ClipId>| id.map(|id| &frame.clips[id.0]);
    let target = frame.wheel_targets.iter().rfind(|target| {
        let mut clips = std::iter::successors(clip_of(target.clip), |it| clip_of(it.parent));
        point_in(target.space).is_some_and(|it| target.area.contains(it))
            && clips.all(|clip| point_in(clip.space).is_some_and(|it| clip.outline.contains(it)))
    });
    target?.scroller
}
