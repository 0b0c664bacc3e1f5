//! One model for CSS transitions, CSS animations and script's animations: that of Web Animations.
//!
//! Stylo computes and interpolates the values, but runs nothing. When the page has changed, it is
//! styled with no animations, which gives the *base styles*. Comparing those with the last ones
//! starts and cancels transitions and CSS animations. Then every effect is sampled, and the page is
//! styled again with the results. When only time has passed, only that last step is taken.
//!
//! The model runs no script. It leaves [`Signal`]s, from which the runtime settles promises and
//! sends events.

mod animation;
mod computed_keyframes;
mod css_animations;
mod css_events;
mod css_transitions;
mod easing;
mod effect;
mod effect_stack;
mod keyframes;
mod keyframes_rules;
pub(crate) mod motion;
mod playback;
mod registry;
mod styling;
mod timing;
mod tracks;

pub use self::animation::{Animation, PlayState, ReplaceState, Timeline};
pub use self::css_events::{CssEvent, CssOrigin};
pub use self::easing::Easing;
pub use self::effect::Effect;
pub(crate) use self::effect_stack::{compute_keyframes, values_to_commit};
pub use self::keyframes::{Composite, Keyframe, computed_offsets, is_animatable_property};
pub use self::playback::InvalidState;
pub use self::registry::{Animations, Notice, Outlook, Signal};
pub(crate) use self::styling::Styling;
pub use self::timing::{Direction, Fill, OptionalTiming, Progress, Timing};
pub use crate::css::unsupported::notice_for_declaration;
pub use crate::mirror::animated_styles::{Pseudo, Target};
