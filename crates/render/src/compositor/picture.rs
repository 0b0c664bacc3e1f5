//! A frame as it is recorded: layers, and all that says where they go. This is plain data.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyrender::recording::RenderCommand;
use resvg::usvg::Tree;
use vello_cpu::kurbo::{Affine, Rect, Vec2};
use vello_cpu::peniko::Mix;

use crate::animations::motion::Motion;
use crate::canvas::Drawing;
use crate::matrix::Matrix;
use crate::mirror::sticky::Sticky;
use crate::outlines::Outline;
use crate::raster::filters::Filter;
use crate::transforms::Transforms;
use crate::viewport::Viewport;

/// One frame's drawing commands. It can be sent to another thread.
#[derive(Clone)]
pub struct Picture {
    pub(crate) frame: Arc<Frame>,
    /// What a view transition lays over it, with its opacity.
    pub(crate) old_state: Option<(Arc<Frame>, f64)>,
    /// Whether the user has been told that something was left out. A page's pictures share it.
    pub(crate) has_told: Arc<AtomicBool>,
    pub(crate) handover: Option<Handover>,
}

/// What a compositor must know to go on from a picture by itself.
#[derive(Clone, Copy, Debug)]
pub struct Handover {
    /// The moment that the picture shows.
    pub time: Instant,
    /// The same, from the start of the run.
    pub run_time: Duration,
    /// How many of the window's turns of the wheel the page has dealt with.
    pub turns_handled: u64,
    /// Whether a listener may cancel a turn, so that scrolling has to wait for the page.
    pub blocks_wheel: bool,
}

impl Picture {
    #[doc(hidden)]
    pub fn hand_over(&mut self, handover: Handover) {
        self.handover = Some(handover);
    }
}

pub(crate) struct Frame {
    pub(crate) viewport: Viewport,
    /// The first is the viewport's. Each comes after its parent.
    pub(crate) spaces: Vec<Space>,
    pub(crate) clips: Vec<Clip>,
    /// Back to front.
    pub(crate) items: Vec<Item>,
    /// Back to front.
    pub(crate) wheel_targets: Vec<WheelTarget>,
    /// In milliseconds.
    pub(crate) moving_time: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SpaceId(pub(crate) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ClipId(pub(crate) usize);

/// A plane whose place is worked out by the compositor. Flat transforms that stand still have none,
/// and are part of the commands. Its unit is the CSS pixel.
#[derive(Default)]
pub(crate) struct Space {
    pub(crate) parent: SpaceId,
    /// Whether the parent's depth is left behind.
    pub(crate) flattens: bool,
    pub(crate) to_parent: Matrix,
    /// It applies before `to_parent`.
    pub(crate) movement: Movement,
    pub(crate) hides_back: bool,
}

#[derive(Default)]
pub(crate) enum Movement {
    #[default]
    None,
    Transform(Matrix),
    Animation(Arc<Motion>, Box<Transforms>),
    Scroll(Scroller),
    /// With the space that its scroller scrolls.
    Sticky(Sticky, SpaceId),
}

pub(crate) struct Scroller {
    pub(crate) position: Vec2,
    pub(crate) range: Rect,
    /// Whether the user can scroll it, across and down.
    pub(crate) axes: [bool; 2],
    /// What shows its content, in its parent's space after `to_parent`.
    pub(crate) port: Rect,
    /// The scroller around it.
    pub(crate) outer: Option<SpaceId>,
}

/// An area in which the wheel goes to one scroller.
pub(crate) struct WheelTarget {
    pub(crate) space: SpaceId,
    pub(crate) area: Rect,
    pub(crate) clip: Option<ClipId>,
    pub(crate) scroller: Option<SpaceId>,
}

pub(crate) struct Clip {
    pub(crate) parent: Option<ClipId>,
    pub(crate) space: SpaceId,
    pub(crate) outline: Outline,
}

pub(crate) enum Item {
    Layer(Layer),
    Group(Box<Group>),
}

/// What is rasterised as one, and kept for as long as its content is the same.
pub(crate) struct Layer {
    /// The box that it begins with, by which it is found again in the next frame.
    pub(crate) key: u64,
    pub(crate) space: SpaceId,
    pub(crate) clip: Option<ClipId>,
    pub(crate) content: Content,
    /// Their lengths are in its space.
    pub(crate) filters: Vec<Filter>,
}

#[derive(Clone)]
pub(crate) enum Content {
    Commands(Arc<Vec<RenderCommand>>),
    /// These two have the way from their own space to the layer's.
    Canvas {
        drawing: Arc<Drawing>,
        to_space: Affine,
        is_smooth: bool,
    },
    Svg {
        tree: Arc<Tree>,
        to_space: Affine,
    },
}

/// Items to which an effect applies as a whole.
pub(crate) struct Group {
    pub(crate) space: SpaceId,
    pub(crate) items: Vec<Item>,
    pub(crate) effects: Effects,
}

/// In the order in which they apply.
#[derive(Default)]
pub(crate) struct Effects {
    /// <https://drafts.csswg.org/css-transforms-2/#3d-rendering-contexts>
    pub(crate) sorts_by_depth: bool,
    /// Whether something in it blends, and must not see what is behind it.
    pub(crate) is_isolated: bool,
    /// With the outline behind which they apply.
    pub(crate) backdrop: Option<(Vec<Filter>, ClipId)>,
    pub(crate) filters: Vec<Filter>,
    pub(crate) clip: Option<ClipId>,
    pub(crate) mask: Option<Layer>,
    /// `None` is opaque.
    pub(crate) opacity: Option<Opacity>,
    /// `None` is normal.
    pub(crate) blend: Option<Mix>,
}

pub(crate) enum Opacity {
    Still(f32),
    Animated(Arc<Motion>),
}

impl Item {
    pub(crate) fn space(&self) -> SpaceId {
        match self {
            Self::Layer(layer) => layer.space,
            Self::Group(group) => group.space,
        }
    }
}
