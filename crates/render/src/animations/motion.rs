//! The animations of a box's transform and opacity, as plain data that another thread can play.

use std::sync::Arc;

use blitz_dom::{Node, NodeId as BlitzId, ns};
use rustc_hash::FxHashMap;
use style::properties::animated_properties::AnimationValue;
use style::properties::{ComputedValues, LonghandId, PropertyDeclarationId};
use vello_cpu::kurbo::Rect;

use super::animation::{Animation, PendingTask, ReplaceState};
use super::keyframes::Composite;
use super::registry::Animations;
use super::timing::Timing;
use super::tracks::Track;
use crate::mirror::Mirror;
use crate::mirror::animated_styles::{Pseudo, Target};
use crate::transforms::Transforms;

const TRANSFORMS: [LonghandId; 4] =
    [LonghandId::Translate, LonghandId::Rotate, LonghandId::Scale, LonghandId::Transform];
/// At how many points of an animation its scale is looked at.
const SAMPLES: u32 = 12;

/// By box.
pub(crate) type Motions = FxHashMap<BlitzId, Arc<Motion>>;

struct Player {
    timing: Timing,
    /// Its local time, when the timeline was at the motion's own.
    local_time: Option<f64>,
    rate: f64,
    /// Whether it goes on without the page. As in Chromium, it does if it animates nothing else.
    is_free: bool,
    composite: Composite,
    tracks: Vec<Arc<Track>>,
}

pub(crate) struct Motion {
    /// In composite order.
    players: Vec<Player>,
    /// The values with no animations.
    base: Vec<AnimationValue>,
    pub(crate) has_transform: bool,
    pub(crate) has_opacity: bool,
}

fn is_transform(track: &Track) -> bool {
    track.property.as_borrowed().as_longhand().is_some_and(|it| TRANSFORMS.contains(&it))
}

fn is_opacity(track: &Track) -> bool {
    track.property.as_borrowed().as_longhand() == Some(LonghandId::Opacity)
}

impl Player {
    /// `None` unless it animates the transform or the opacity.
    fn of(animation: &Animation) -> Option<Self> {
        let effect = animation.effect()?;
        let computed = effect.0.computed.borrow();
        let all = &computed.as_ref()?.tracks;
        let tracks: Vec<_> =
            all.iter().filter(|it| is_transform(it) || is_opacity(it)).cloned().collect();
        let is_pausing = animation.0.pending_task.get() == Some(PendingTask::Pause);
        (!tracks.is_empty()).then(|| Self {
            timing: effect.timing().clone(),
            local_time: animation.current_time(),
            rate: animation.effective_playback_rate(),
            is_free: animation.is_ticking() && !is_pausing && tracks.len() == all.len(),
            composite: effect.composite(),
            tracks,
        })
    }

    fn time_after(&self, elapsed: f64) -> Option<f64> {
        Some(self.local_time? + if self.is_free { elapsed * self.rate } else { 0.0 })
    }
}

impl Motion {
    fn values(&self, time_of: impl Fn(&Player) -> Option<f64>) -> Vec<AnimationValue> {
        let mut values = self.base.clone();
        for player in &self.players {
            let Some(progress) = player.timing.progress(time_of(player), player.rate) else {
                continue;
            };
            for track in &player.tracks {
                let below = values.iter_mut().find(|it| it.id() == track.property.as_borrowed());
                below.into_iter().for_each(|it| *it = track.value(progress, it, player.composite));
            }
        }
        values
    }

    /// `elapsed` is in milliseconds since the frame for which it was made.
    pub(crate) fn transforms_after(&self, elapsed: f64, still: &Transforms) -> Transforms {
        with_values(still.clone(), self.values(|it| it.time_after(elapsed)))
    }

    pub(crate) fn opacity_after(&self, elapsed: f64) -> f32 {
        let opacity = |value| match value {
            AnimationValue::Opacity(opacity) => Some(opacity.clamp(0.0, 1.0)),
            _ => None,
        };
        self.values(|it| it.time_after(elapsed)).into_iter().find_map(opacity).unwrap_or(1.0)
    }

    /// The most that the box is enlarged in an iteration, so that one raster will do for them all.
    pub(crate) fn most_stretch(&self, still: &Transforms) -> f64 {
        let stretch_at = |sample: u32| {
            let share = f64::from(sample) / f64::from(SAMPLES) * (1.0 - 1e-6);
            let time = |it: &Player| Some(it.timing.delay + share * it.timing.iteration_duration());
            with_values(still.clone(), self.values(time)).matrix().stretch()
        };
        (0..=SAMPLES).map(stretch_at).fold(0.0, f64::max)
    }

    /// For how many milliseconds more it changes without the page.
    pub(crate) fn time_left(&self) -> f64 {
        let time_left = |player: &Player| {
            let end = if player.rate > 0.0 { player.timing.end_time() } else { 0.0 };
            Some((end - player.local_time?) / player.rate).filter(|_| player.rate != 0.0)
        };
        self.players.iter().filter(|it| it.is_free).filter_map(time_left).fold(0.0, f64::max)
    }

    /// Whether the animations decide the style's values. An important declaration would beat them.
    fn decides(&self, style: &ComputedValues) -> bool {
        let is_shown = |value: &AnimationValue| match value {
            AnimationValue::Opacity(it) => {
                (it.clamp(0.0, 1.0) - style.clone_opacity()).abs() < 1e-3
            }
            _ => true,
        };
        let values = self.values(|it| it.local_time);
        let shown = Transforms::new(style, Rect::new(0.0, 0.0, 100.0, 100.0));
        let [ours, shown] =
            [with_values(shown.clone(), values.clone()), shown].map(|it| it.matrix());
        values.iter().all(is_shown) && ours.0.approx_eq_eps(&shown.0, &0.05)
    }
}

fn with_values(mut transforms: Transforms, values: Vec<AnimationValue>) -> Transforms {
    for value in values {
        match value {
            AnimationValue::Translate(value) => transforms.translate = value,
            AnimationValue::Rotate(value) => transforms.rotate = value,
            AnimationValue::Scale(value) => transforms.scale = value,
            AnimationValue::Transform(value) => transforms.transform = value,
            _ => {}
        }
    }
    transforms
}

/// Those of the boxes whose transform or opacity is being animated, as of the last sampling.
pub(crate) fn motions(registry: &Animations, mirror: &Mirror) -> Motions {
    let mut by_target = FxHashMap::<Target, Vec<(Player, bool)>>::default();
    for animation in registry.in_composite_order() {
        let target =
            animation.target().filter(|_| animation.replace_state() != ReplaceState::Removed);
        if let Some((target, player)) = target.zip(Player::of(&animation)) {
            by_target.entry(target).or_default().push((player, animation.is_ticking()));
        }
    }
    let motion = |(target, players): (Target, Vec<(Player, bool)>)| {
        let moves = |test: fn(&Track) -> bool| {
            players
                .iter()
                .any(|(it, is_ticking)| *is_ticking && it.tracks.iter().any(|it| test(it)))
        };
        let (has_transform, has_opacity) = (moves(is_transform), moves(is_opacity));
        let base =
            mirror.animated.rendered_style(target).filter(|_| has_transform || has_opacity)?;
        let properties = TRANSFORMS.into_iter().chain([LonghandId::Opacity]);
        let base = properties.filter_map(|it| {
            AnimationValue::from_computed_values(PropertyDeclarationId::Longhand(it), base)
        });
        let players = players.into_iter().map(|it| it.0).collect();
        let motion = Motion { players, base: base.collect(), has_transform, has_opacity };
        // A shape is drawn with the rest of its picture.
        let is_shape = |it: &Node| {
            it.element_data().is_some_and(|it| it.name.ns == ns!(svg))
                && !mirror.pictures.contains(&target.element)
        };
        let element = mirror.shown(target.element).filter(|it| !is_shape(it))?;
        let id = match target.pseudo {
            Pseudo::Before => element.before()?,
            Pseudo::After => element.after()?,
            _ => element.id,
        };
        motion.decides(&*mirror.blitz.get_node(id)?.primary_styles()?).then(|| (id, motion.into()))
    };
    by_target.into_iter().filter_map(motion).collect()
}
