//! Whether there is to be another frame.
//!
//! Frames fall alike whether or not anyone sees them, so the loop is asked for one whenever there is
//! a [`Change`]. Only the end of a run depends on the [`Audience`]: with nothing else pending, it
//! waits for a frame if someone would notice the change.

use jsloop_event_loop::FrameEffect;
use jsloop_render::Renderer;
use jsloop_render::animations::Outlook;

use super::iframes::has_measured_iframes;
use super::stages::{Stage, has_stage};
use super::update::Rendering;
use crate::agent::Scope;
use crate::html::elements::iframe::has_lazy_iframes;
use crate::html::elements::images::lazy::has_deferred_images;
use crate::html::input::InputState;
use crate::html::navigation::tab::Tab;

#[derive(Default)]
pub(crate) struct NextFrame {
    /// It has work for script, whether or not anything is to be painted.
    pub(super) is_requested: bool,
    /// The page has changed since the last frame.
    pub(super) is_stale: bool,
    /// Script has listened for the end of an animation, or may await it.
    pub(crate) hears_ends: bool,
}

/// What a frame would have to show.
#[derive(Clone, Copy)]
enum Change {
    Page,
    /// An animation or a transition that will end.
    Finite,
    Endless,
}

/// Who may notice a frame, apart from a screen.
struct Audience {
    /// Frames are recorded, or laid out for a measurement.
    pictures: bool,
    /// A `ResizeObserver`, an `IntersectionObserver`, a lazy image or iframe, an iframe that minds its
    /// size, a paint worklet, or an element that is to get the focus.
    observers: bool,
    /// An element that may lose the pointer or the focus.
    input: bool,
    ends: bool,
    turns: bool,
}

impl Audience {
    fn of(scope: &Scope) -> Self {
        let (dom, document) = (scope.dom(), scope.document());
        let has_iframes = has_lazy_iframes(scope) || has_measured_iframes(scope);
        let Rendering { next_frame, renderer, .. } = &*Rendering::of(scope);
        Self {
            pictures: scope.agent.options.lay_out_frames
                || Tab::of(scope).recorder.borrow().is_some(),
            observers: has_stage(scope, Stage::ResizeObservations)
                || has_stage(scope, Stage::Intersections)
                || has_deferred_images(scope)
                || has_iframes
                || renderer.has_image_painter()
                || !scope.state::<InputState>().autofocus_candidates.is_empty(),
            input: dom.page(document).hovered.or(dom.focused(document)).is_some(),
            ends: next_frame.hears_ends,
            turns: renderer.animations().is_heard("animationiteration"),
        }
    }

    fn notices(&self, change: Change) -> bool {
        self.pictures
            || match change {
                // It may start a transition.
                Change::Page => self.observers || self.input || self.ends,
                Change::Finite => self.ends,
                Change::Endless => self.turns,
            }
    }
}

pub(crate) fn request_frame(scope: &Scope) {
    Rendering::of(scope).next_frame.is_requested = true;
    scope.events().request_repaint(scope.now());
}

/// Returns whether the page has changed since the last call.
fn note_changes(scope: &Scope) -> bool {
    let rendering = &mut *Rendering::of(scope);
    let has_changed = scope.dom_mut().take_page_changed(scope.document())
        | std::mem::take(&mut rendering.invalidated);
    rendering.next_frame.is_stale |= has_changed;
    has_changed
}

/// Returns whether the page has changed since the last frame.
pub(super) fn take_changes(scope: &Scope) -> bool {
    note_changes(scope);
    std::mem::take(&mut Rendering::of(scope).next_frame.is_stale)
}

/// That of SVG's own animations, and of animated images.
fn of_pictures(renderer: &Renderer) -> Outlook {
    renderer.smil().outlook().or(Outlook { finite: false, endless: renderer.has_playing_image() })
}

/// Called after every task.
pub(crate) fn request_repaint_if_changed(scope: &Scope) {
    let has_changed = note_changes(scope);
    let rendering = Rendering::of(scope);
    let renderer = &rendering.renderer;
    let Outlook { finite, endless } = of_pictures(renderer);
    if has_changed
        || rendering.has_moved
        || renderer.animations().needs_frame()
        || finite
        || endless
    {
        scope.events().request_repaint(scope.now());
    }
}

/// Whether a run with no screen and nothing else pending should wait for the next frame.
pub(crate) fn is_next_frame_awaited(scope: &Scope) -> bool {
    let audience = Audience::of(scope);
    let Rendering { next_frame, renderer, .. } = &*Rendering::of(scope);
    let outlook = renderer.animations().outlook().or(of_pictures(renderer));
    let changes = [
        (next_frame.is_stale, Change::Page),
        (outlook.finite, Change::Finite),
        (outlook.endless, Change::Endless),
    ];
    next_frame.is_requested
        || changes.into_iter().any(|(is_coming, change)| is_coming && audience.notices(change))
}

/// `explore` has a point of choice wherever a frame has any effect, so a change to when it has none
/// changes the meaning of replay tokens.
pub(crate) fn effect_of_frame(scope: &mut Scope) -> FrameEffect {
    let mut greatest = FrameEffect::None;
    scope.for_each_realm(|scope| greatest = greatest.max(effect_on_document(scope)));
    greatest
}

fn effect_on_document(scope: &Scope) -> FrameEffect {
    let audience = Audience::of(scope);
    let rendering = Rendering::of(scope);
    let has_steps = rendering.animations.has_events()
        || !rendering.scrolled.is_empty()
        || !rendering.renderer.smil().is_unused()
        || !rendering.smooth_scrolls.is_empty()
        || has_stage(scope, Stage::ViewTransitions);
    let may_animate = rendering.renderer.animations().has_had_any()
        || rendering.renderer.may_animate(&scope.dom())
        || (rendering.sheets_changed && audience.ends);
    if audience.observers || has_steps || (may_animate && audience.ends) {
        FrameEffect::Script
    } else if may_animate {
        FrameEffect::Blank
    } else {
        FrameEffect::None
    }
}
