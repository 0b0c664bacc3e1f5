//! The rendering update, and the page's visibility and viewport.

use std::cell::RefMut;
use std::time::Duration;

use jsloop_dom::NodeId;
use jsloop_event_loop::TaskSource;
use jsloop_render::animations::Outlook;
use jsloop_render::{RenderError, Renderer, Viewport};

use super::animation_events::{
    AnimationState, advance_timelines, advance_timelines_for_task, animations,
    pass_on_notices_soon, send_animation_events, start_pending_animations, style_for_animations,
    update_animations,
};
use super::iframes::measure_viewport;
use super::next_frame::NextFrame;
use super::presenting::{lay_out_for_frame, present};
use super::scrolling::{note_lost_scroll_events, run_scroll_steps};
use super::sheet_resources::{Resources, reader, sheet_resources};
use super::smil::update_smil;
use super::smooth_scrolling::{SmoothScroll, advance_smooth_scrolls};
use super::stages::{Stage, has_stage, run_stage};
use super::style_sheets::update_style_sheets;
use crate::agent::{Realm, Scope};
use crate::dom::dispatch::{Flags, dispatch, fire, new_event};
use crate::dom::event::EVENT;
use crate::html::ONLY_IN_WINDOWS;
use crate::html::elements::iframe::load_iframes_that_are_near;
use crate::html::elements::images::decoding::start_decodes;
use crate::html::elements::images::lazy::load_images_that_are_near;
use crate::html::elements::images::updating::react_to_environment_changes;
use crate::html::elements::link::preload_what_now_matches;
use crate::html::input::InputState;
use crate::html::input::autofocus::flush_autofocus_candidates;
use crate::html::input::focus_fixup::queue_focus_fixup;
use crate::html::input::hovering::update_hover;
use crate::html::input::window_focus::set_system_focus;
use crate::html::navigation::navigable::Navigable;
use crate::html::navigation::tab::{Tab, for_each_document};
use crate::html::scripting::callbacks::run_frame_callback;
use crate::outside::output::Level;

pub(crate) struct Rendering {
    pub(crate) renderer: Renderer,
    pub(crate) resources: Resources,
    resources_installed: usize,
    /// Whether the page has moved under the pointer.
    pub(crate) hover_is_stale: bool,
    /// Deviation: in Chromium, a frame that begins with no callback or event waiting runs no callbacks.
    pub(super) runs_callbacks: bool,
    pub(crate) next_frame: NextFrame,
    pub(super) animations: AnimationState,
    pub(crate) scrolled: Vec<NodeId>,
    pub(super) smooth_scrolls: Vec<SmoothScroll>,
    /// Whether one of those has ended in this frame.
    pub(super) has_arrived: bool,
    /// Whether the picture is out of date, though nothing that script could see has changed.
    pub(crate) has_moved: bool,
    /// <https://drafts.csswg.org/css-view-transitions/#document-rendering-suppression-for-view-transitions>
    pub(crate) is_suppressed: bool,
    /// Whether that was so as the frame began.
    sits_frame_out: bool,
    /// Whether the picture is out of date for a reason that the tree does not know of.
    pub(crate) invalidated: bool,
    pub(crate) sheets_changed: bool,
    pub(crate) title_changed: bool,
    pub(super) resized: bool,
    /// Whether it is an iframe's, and that has no box.
    pub(super) is_undisplayed: bool,
    /// The tree's version at the last frame or forced layout.
    pub(super) clean_version: Option<u64>,
    last_failure: Option<RenderError>,
}

impl Rendering {
    pub(crate) fn new(realm: &Realm, document: NodeId, viewport: Viewport) -> Self {
        let access = realm.access();
        let resources = Resources::default();
        Self {
            renderer: Renderer::new(
                document,
                viewport,
                access.about_base.clone().unwrap_or_else(|| access.page.clone()),
                reader(access, resources.clone()),
            ),
            resources,
            resources_installed: 0,
            hover_is_stale: false,
            runs_callbacks: false,
            next_frame: NextFrame::default(),
            animations: AnimationState::default(),
            scrolled: Vec::new(),
            smooth_scrolls: Vec::new(),
            has_arrived: false,
            has_moved: false,
            is_suppressed: false,
            sits_frame_out: false,
            invalidated: true,
            sheets_changed: false,
            title_changed: false,
            resized: false,
            is_undisplayed: false,
            clean_version: None,
            last_failure: None,
        }
    }

    pub(crate) fn of<'a>(scope: &'a Scope) -> RefMut<'a, Self> {
        scope.realm.slots.find().expect(ONLY_IN_WINDOWS)
    }

    /// Whether an animation has yet to end.
    pub(crate) fn is_moving(&self) -> bool {
        let Outlook { finite, endless } = self.renderer.smil().outlook();
        self.renderer.animations().is_ticking() || finite || endless
    }

    pub(crate) fn nodes_in_use(&self) -> impl Iterator<Item = NodeId> {
        let animated =
            self.renderer.animations().targets().into_iter().chain(self.animations.event_targets());
        let scrolling = self.smooth_scrolls.iter().map(|it| it.element);
        self.scrolled
            .iter()
            .copied()
            .chain(scrolling)
            .chain(animated)
            .chain(self.renderer.smil().nodes_in_use())
    }
}

/// Each step is taken for every document before the next begins.
///
/// <https://html.spec.whatwg.org/multipage/webappapis.html#update-the-rendering>
pub(crate) fn update_the_rendering(scope: &mut Scope, time: Duration) {
    let take = |scope: &mut Scope, step: &dyn Fn(&mut Scope)| {
        for_each_document(scope, |scope| {
            if !Rendering::of(scope).sits_frame_out {
                step(scope)
            }
        })
    };
    scope.for_each_realm(|scope| {
        let rendering = &mut *Rendering::of(scope);
        (rendering.sits_frame_out, rendering.next_frame.is_requested) =
            (rendering.is_suppressed, false);
    });
    take(scope, &begin_frame);
    take(scope, &|scope| advance_timelines(scope, time));
    take(scope, &|scope| advance_smooth_scrolls(scope, time));
    take(scope, &flush_autofocus_candidates);
    take(scope, &|scope| run_resize_steps(scope, time));
    take(scope, &run_scroll_steps);
    take(scope, &|scope| run_stage(scope, Stage::MediaQueries, time));
    take(scope, &|scope| update_smil(scope));
    take(scope, &update_animations);
    take(scope, &send_animation_events);
    take(scope, &|scope| run_animation_frame_callbacks(scope, time));
    take(scope, &|scope| run_stage(scope, Stage::ResizeObservations, time));
    take(scope, &|scope| queue_focus_fixup(scope));
    take(scope, &|scope| run_stage(scope, Stage::ViewTransitions, time));
    take(scope, &|scope| update_intersections(scope, time));
    take(scope, &load_images_that_are_near);
    take(scope, &load_iframes_that_are_near);
    take(scope, &|scope| start_decodes(scope));
    take(scope, &|scope| lay_out_for_frame(scope, time));
    take(scope, &|scope| present(scope, time));
    take(scope, &start_pending_animations);
}

fn begin_frame(scope: &mut Scope) {
    if Navigable::of(scope).is_measured.get() {
        measure_viewport(scope);
    }
    // Deviation: Chromium first finds where the selection is, and so lays out early.
    let has_changed = Rendering::of(scope).clean_version != Some(version(scope));
    if has_changed && scope.state::<InputState>().selection.exists {
        lay_out_for_selection(scope);
    }
    let has_lost_hovered = scope.dom().page(scope.document()).input_targets.under_mouse.is_stand_in;
    if std::mem::take(&mut Rendering::of(scope).hover_is_stale) || has_lost_hovered {
        update_hover(scope);
    }
    let rendering = &mut *Rendering::of(scope);
    rendering.runs_callbacks = scope.events().has_frame_callbacks()
        || rendering.resized
        || !rendering.scrolled.is_empty()
        || rendering.animations.has_events()
        || rendering.renderer.animations().has_css_events();
}

/// No more of it is done than the page could notice.
pub(crate) fn lay_out_for_selection(scope: &mut Scope) {
    style_for_animations(scope);
    if has_pointer(scope) && Rendering::of(scope).clean_version != Some(version(scope)) {
        note_failure(scope, lay_out_for_hits(scope));
        note_reflow(scope);
    }
}

pub(crate) fn has_pointer(scope: &Scope) -> bool {
    scope.dom().page(scope.document()).hovered.is_some()
}

/// After a layout, the next frame to begin finds what is under the pointer.
///
/// Deviation: as in Chromium, it does not if only looks or transforms have changed.
pub(super) fn note_reflow(scope: &Scope) {
    let has_reflowed = Rendering::of(scope).renderer.take_reflow();
    Rendering::of(scope).hover_is_stale |= has_reflowed && has_pointer(scope);
    note_lost_scroll_events(scope);
}

/// Deviation: in Chromium, `ready` promises are ahead of the observers of the same frame.
fn update_intersections(scope: &mut Scope, time: Duration) {
    if has_stage(scope, Stage::Intersections) && animations(scope).has_had_any() {
        style_for_animations(scope);
        start_pending_animations(scope);
    }
    run_stage(scope, Stage::Intersections, time);
}

fn run_resize_steps(scope: &mut Scope, time: Duration) {
    if std::mem::take(&mut Rendering::of(scope).resized) {
        react_to_environment_changes(scope);
        preload_what_now_matches(scope);
        let event = new_event(scope, &EVENT, "resize", Flags::NONE, []);
        dispatch(scope, &event, scope.window());
        run_stage(scope, Stage::VisualViewport, time);
    }
}

fn run_animation_frame_callbacks(scope: &mut Scope, time: Duration) {
    while Rendering::of(scope).runs_callbacks && run_frame_callback(scope, time) {}
}

pub(super) fn version(scope: &Scope) -> u64 {
    scope.dom().version_for(scope.document())
}

/// Returns whether a browser would have had to lay the page out for this.
pub(super) fn note_layout(scope: &Scope) -> bool {
    let version = Some(version(scope));
    std::mem::replace(&mut Rendering::of(scope).clean_version, version) != version
}

/// A forced layout. Returns the renderer, ready for questions.
pub(crate) fn laid_out<'a>(scope: &'a Scope) -> RefMut<'a, Renderer> {
    forced(scope, lay_out)
}

/// As [`laid_out`], but the renderer may only be asked what is at a point. Boxes that have only been
/// given new transforms then cost no layout.
pub(crate) fn ready_for_hits<'a>(scope: &'a Scope) -> RefMut<'a, Renderer> {
    forced(scope, lay_out_for_hits)
}

fn lay_out_for_hits(scope: &Scope) -> Result<(), RenderError> {
    update_style_sheets(scope);
    Rendering::of(scope).renderer.prepare_to_paint(&mut scope.dom_mut())
}

/// It lays the page out only for a property that depends on that.
///
/// <https://drafts.csswg.org/cssom/#resolved-values>
pub(crate) fn resolved_value(
    scope: &Scope,
    element: NodeId,
    pseudo: &str,
    property: &str,
) -> String {
    let update = |scope: &Scope| {
        update_style(scope)?;
        let needs_layout =
            Rendering::of(scope).renderer.needs_layout_for(element, pseudo, property);
        if needs_layout { lay_out(scope) } else { Ok(()) }
    };
    forced(scope, update).resolved_value(element, pseudo, property)
}

fn forced<'a>(
    scope: &'a Scope,
    update: impl Fn(&Scope) -> Result<(), RenderError>,
) -> RefMut<'a, Renderer> {
    // Animations stand still within a task, and reading geometry in a loop costs one layout.
    advance_timelines_for_task(scope);
    let lay_out = || update(scope);
    let is_new = note_layout(scope);
    note_failure(scope, if is_new { scope.forced_layout(lay_out) } else { lay_out() });
    note_reflow(scope);
    if is_new {
        queue_focus_fixup(scope);
    }
    pass_on_notices_soon(scope);
    std::cell::RefMut::map(Rendering::of(scope), |it| &mut it.renderer)
}

/// It is styling that reads a sheet's fonts.
pub(crate) fn install_web_fonts(scope: &Scope) {
    if scope.realm.document().is_none() {
        return;
    }
    let resources = sheet_resources(scope).ready_count();
    if std::mem::replace(&mut Rendering::of(scope).resources_installed, resources) != resources {
        laid_out(scope);
    }
}

pub(crate) fn lay_out(scope: &Scope) -> Result<(), RenderError> {
    update_style_sheets(scope);
    Rendering::of(scope).renderer.lay_out(&mut scope.dom_mut())
}

pub(super) fn update_style(scope: &Scope) -> Result<(), RenderError> {
    update_style_sheets(scope);
    Rendering::of(scope).renderer.update_style(&mut scope.dom_mut())
}

/// Says what the renderer has done otherwise than a browser would.
pub(crate) fn note_omissions(scope: &Scope) {
    let omissions = Rendering::of(scope).renderer.take_omissions();
    omissions.into_iter().for_each(|it| scope.note_once(it));
}

/// Prints a failure, unless it is the same as the last: it may recur in every frame.
pub(crate) fn note_failure<T>(scope: &Scope, outcome: Result<T, RenderError>) -> Option<T> {
    if let Err(failure) = &outcome
        && Rendering::of(scope).last_failure.replace(failure.clone()).as_ref() != Some(failure)
    {
        scope.print(Level::Notice, &failure.to_string());
    }
    outcome.ok()
}

pub(crate) fn resize(scope: &Scope, viewport: Viewport) {
    if Navigable::of(scope).viewport.replace(viewport) != viewport {
        let mut rendering = Rendering::of(scope);
        rendering.renderer.set_viewport(viewport);
        (rendering.resized, rendering.next_frame.is_stale) = (true, true);
        // Their `media` may now have another answer.
        rendering.sheets_changed = true;
        scope.events().request_repaint(scope.now());
    }
}

/// <https://html.spec.whatwg.org/multipage/interaction.html#update-the-visibility-state>
pub(crate) fn queue_visibility_change(scope: &Scope, hidden: bool) {
    scope.queue_task("change of visibility", TaskSource::UserInteraction, move |scope| {
        let tab = Tab::of(scope);
        if tab.is_hidden.get() == hidden {
            return;
        }
        if hidden {
            tab.had_focus_when_hidden.set(tab.has_focus.get());
            set_system_focus(scope, false);
        }
        set_hidden(scope, hidden);
        for_each_document(scope, |scope| {
            fire(scope, scope.document(), "visibilitychange", Flags::BUBBLES)
        });
        if !hidden && tab.had_focus_when_hidden.get() {
            set_system_focus(scope, true);
        }
    });
}

pub(crate) fn set_hidden(scope: &Scope, is_hidden: bool) {
    Tab::of(scope).is_hidden.set(is_hidden);
    scope.agent.tracer.is_hidden.set(is_hidden);
    scope.events().set_hidden(scope.now(), is_hidden);
}
