//! The rendering update, and the page's visibility and viewport.

use std::sync::Arc;
use std::time::Duration;

use jsloop_dom::{Dom, NodeId};
use jsloop_event_loop::TaskSource;
use jsloop_render::Renderer;

use super::sheet_resources::{Patience, Resources, reader};
use crate::clock::milliseconds;
use crate::dom::{EVENT, Flags};
use crate::host::Scope;
use crate::loader::Access;
use crate::script_apis::Stage;
use crate::watch::Event;
use crate::{Level, Options, Picture, RenderError, Screen, Viewport};

const LAYOUT: &str = "style and layout";

type Recorder = Box<dyn FnMut(Duration, Picture)>;

pub(crate) struct Rendering {
    pub(crate) renderer: Renderer,
    pub(crate) screen: Option<Box<dyn Screen>>,
    pub(crate) recorder: Option<Recorder>,
    pub(super) resources: Resources,
    resources_installed: usize,
    frame_events: Vec<(NodeId, &'static str, Flags)>,
    /// Whether the page has moved under the pointer.
    hover_is_stale: bool,
    /// The next frame has work for script, whether or not anything is to be painted.
    wants_frame: bool,
    pub(crate) scrolled: Vec<NodeId>,
    /// Whether anything has listened for the end, or for each turn, of a CSS animation.
    pub(crate) animation_listeners: [bool; 2],
    pub(crate) hidden: bool,
    /// Whether the picture is out of date for a reason that the tree does not know of.
    pub(crate) invalidated: bool,
    pub(super) sheets_changed: bool,
    pub(super) title_changed: bool,
    /// As the screen was last told.
    pub(crate) takes_text: bool,
    lay_out_frames: bool,
    /// Whether the page has changed since the last frame.
    stale: bool,
    resized: bool,
    /// The tree's version at the last frame or forced layout.
    clean_version: Option<u64>,
    last_failure: Option<RenderError>,
}

impl Rendering {
    pub(crate) fn new(access: Arc<Access>, options: &Options) -> Self {
        let resources = Resources::default();
        Self {
            renderer: Renderer::new(
                options.viewport,
                access.page.clone(),
                reader(access, resources.clone()),
            ),
            recorder: None,
            resources,
            resources_installed: 0,
            frame_events: Vec::new(),
            hover_is_stale: false,
            wants_frame: false,
            scrolled: Vec::new(),
            animation_listeners: [false; 2],
            screen: None,
            hidden: false,
            invalidated: true,
            sheets_changed: false,
            title_changed: false,
            takes_text: false,
            lay_out_frames: options.lay_out_frames,
            stale: false,
            resized: false,
            clean_version: None,
            last_failure: None,
        }
    }

    /// Whether a CSS animation has yet to end. Blitz counts those that have ended or are paused, too.
    pub(crate) fn is_moving(&self) -> bool {
        let outlook = self.renderer.animation_outlook();
        outlook.finite || outlook.endless
    }

    pub(crate) fn nodes_in_use(&self) -> impl Iterator<Item = NodeId> {
        let animated = self.renderer.running_animations().into_iter().map(|it| it.0.target);
        self.frame_events.iter().map(|it| it.0).chain(self.scrolled.iter().copied()).chain(animated)
    }
}

impl Scope<'_> {
    /// <https://html.spec.whatwg.org/multipage/webappapis.html#update-the-rendering>
    pub(crate) fn update_the_rendering(&mut self, timestamp: Duration) {
        self.rendering().wants_frame = false;
        if std::mem::take(&mut self.rendering().hover_is_stale) {
            self.update_hover();
        }
        self.flush_autofocus_candidates();
        if std::mem::take(&mut self.rendering().resized) {
            let event = self.new_event(&EVENT, "resize", Flags::NONE, []);
            self.dispatch(&event, self.window());
        }
        self.run_scroll_steps();
        let events = std::mem::take(&mut self.rendering().frame_events);
        events.into_iter().for_each(|(target, kind, flags)| self.fire(target, kind, flags));
        self.run_stage(Stage::MediaQueries, timestamp);
        self.run_stage(Stage::Animations, timestamp);
        self.send_animation_events(timestamp);
        loop {
            let Some(callback) = self.events().next_frame_callback() else { break };
            self.call_with(&callback, milliseconds(timestamp).into());
            self.events().finish();
        }
        self.run_stage(Stage::ResizeObservations, timestamp);
        self.fix_up_focus();
        self.run_stage(Stage::Intersections, timestamp);
        let outcome = self.present(timestamp);
        self.note_failure(outcome);
    }

    fn present(&self, time: Duration) -> Result<(), RenderError> {
        self.note_layout();
        let changed = self.take_changes() | std::mem::take(&mut self.rendering().stale);
        if !changed && !self.rendering().renderer.is_animating() {
            return Ok(());
        }
        if self.dom().hovered.is_some() {
            self.rendering().hover_is_stale = true;
            if changed {
                self.request_frame();
            }
        }
        self.update_style_sheets();
        let (is_seen, is_laid_out) = {
            let rendering = self.rendering();
            (
                rendering.screen.is_some() || rendering.recorder.is_some(),
                rendering.lay_out_frames || rendering.renderer.may_animate(&self.dom()),
            )
        };
        if is_seen || self.host.tracer.wants_picture() {
            self.rendering_step(LAYOUT, || {
                self.rendering().renderer.prepare_to_paint(&mut self.dom_mut(), time)
            })?;
            let picture = self.rendering_step("paint", || self.paint(time))?;
            self.host.tracer.tell(Event::Painted(&picture));
            let rendering = &mut *self.rendering();
            rendering.recorder.iter_mut().for_each(|record| record(time, picture.clone()));
            if let Some(screen) = &mut rendering.screen {
                screen.show(picture);
            }
            return Ok(());
        }
        if is_laid_out && (changed || self.rendering().renderer.animation_outlook().finite) {
            self.rendering_step(LAYOUT, || self.lay_out(time))?;
        } else {
            self.rendering_step("style and layout (skipped: unseen)", || ());
        }
        self.rendering_step("paint (skipped: unseen)", || ());
        Ok(())
    }

    /// Returns whether a browser would have had to lay the page out for this.
    fn note_layout(&self) -> bool {
        let version = Some(self.dom().version());
        std::mem::replace(&mut self.rendering().clean_version, version) != version
    }

    /// A forced layout. Returns the renderer, ready for questions.
    pub(crate) fn laid_out(&self) -> std::cell::RefMut<'_, Renderer> {
        // Animations stand still within a task, and reading geometry in a loop costs one layout.
        let lay_out = || self.lay_out(self.host.task_started.get());
        self.note_failure(match self.note_layout() && self.remark_on_forced_layout() {
            true => self.rendering_step("forced layout", lay_out),
            false => lay_out(),
        });
        std::cell::RefMut::map(self.rendering(), |it| &mut it.renderer)
    }

    /// It is styling that reads a sheet's fonts.
    pub(super) fn install_web_fonts(&self) {
        let resources = self.sheet_resources().ready_count();
        if std::mem::replace(&mut self.rendering().resources_installed, resources) != resources {
            self.laid_out();
        }
    }

    /// For events that Chromium holds until the next frame.
    pub(crate) fn fire_in_next_frame(&self, target: NodeId, kind: &'static str, flags: Flags) {
        if !self.rendering().frame_events.iter().any(|it| (it.0, it.1) == (target, kind)) {
            self.rendering().frame_events.push((target, kind, flags));
            self.request_frame();
        }
    }

    pub(crate) fn request_frame(&self) {
        self.rendering().wants_frame = true;
        self.events().request_repaint(self.now());
    }

    pub(crate) fn lay_out(&self, time: Duration) -> Result<(), RenderError> {
        self.update_style_sheets();
        self.rendering().renderer.lay_out(&mut self.dom_mut(), time)
    }

    pub(crate) fn paint(&self, time: Duration) -> Result<Picture, RenderError> {
        self.await_sheet_resources(time, Patience::Frame);
        self.update_style_sheets();
        let picture = self.rendering().renderer.paint(&mut self.dom_mut(), time);
        self.note_omissions();
        picture
    }

    /// Says what the renderer has done otherwise than a browser would.
    pub(crate) fn note_omissions(&self) {
        let omissions = self.rendering().renderer.take_omissions();
        omissions.into_iter().for_each(|it| self.note_once(it));
    }

    /// Prints a failure, unless it is the same as the last: it may recur in every frame.
    pub(crate) fn note_failure<T>(&self, outcome: Result<T, RenderError>) -> Option<T> {
        if let Err(failure) = &outcome
            && self.rendering().last_failure.replace(failure.clone()).as_ref() != Some(failure)
        {
            self.print(Level::Notice, &failure.to_string());
        }
        outcome.ok()
    }

    fn take_changes(&self) -> bool {
        self.dom_mut().take_page_changed() | std::mem::take(&mut self.rendering().invalidated)
    }

    /// Called after every task. Frames fall alike whether or not anyone sees them.
    pub(crate) fn request_repaint_if_changed(&self) {
        self.note_omissions();
        let changed = self.take_changes();
        let rendering = &mut *self.rendering();
        rendering.stale |= changed;
        if changed
            || rendering.renderer.is_animating()
            || rendering.renderer.animation_outlook().finite
        {
            self.events().request_repaint(self.now());
        }
    }

    /// Called after every task.
    pub(crate) fn keep_screen_informed(&self) {
        let (rendering, dom) = (&mut *self.rendering(), self.dom());
        let Some(screen) = &mut rendering.screen else { return };
        if std::mem::take(&mut rendering.title_changed) {
            screen.set_title(&dom.title(Dom::DOCUMENT));
        }
        let takes_text = dom.focused().is_some_and(|field| dom.is_editable(field));
        if std::mem::replace(&mut rendering.takes_text, takes_text) != takes_text {
            screen.set_takes_text(takes_text);
        }
    }

    /// Whether a frame with no callbacks could still run script, or start a transition.
    pub(crate) fn frames_matter_to_script(&self) -> bool {
        let stages = [Stage::Animations, Stage::ResizeObservations, Stage::Intersections];
        let rendering = self.rendering();
        stages.into_iter().any(|it| self.has_stage(it))
            || !(rendering.frame_events.is_empty() && rendering.scrolled.is_empty())
            || !self.input().autofocus_candidates.is_empty()
            || rendering.renderer.may_animate(&self.dom())
            || (rendering.sheets_changed && rendering.animation_listeners[0])
    }

    /// Whether a page with no screen and nothing else pending should still have its next frame.
    pub(crate) fn repaint_matters(&self) -> bool {
        let is_observed = self.has_stage(Stage::ResizeObservations)
            || self.has_stage(Stage::Intersections)
            || !self.input().autofocus_candidates.is_empty()
            || self.dom().hovered.or(self.dom().focused()).is_some();
        let rendering = self.rendering();
        let (outlook, [hears_ends, hears_turns]) =
            (rendering.renderer.animation_outlook(), rendering.animation_listeners);
        let is_pictured = rendering.lay_out_frames || rendering.recorder.is_some();
        rendering.wants_frame
            || (rendering.stale && (is_pictured || is_observed || hears_ends))
            || (is_pictured && rendering.is_moving())
            || (hears_ends && outlook.finite)
            || (hears_turns && outlook.endless)
    }

    pub(crate) fn resize(&self, viewport: Viewport) {
        if self.rendering().renderer.viewport() != viewport {
            let mut rendering = self.rendering();
            rendering.renderer.set_viewport(viewport);
            (rendering.resized, rendering.stale) = (true, true);
            self.events().request_repaint(self.now());
        }
    }

    /// <https://html.spec.whatwg.org/multipage/interaction.html#update-the-visibility-state>
    pub(crate) fn queue_visibility_change(&self, hidden: bool) {
        self.queue_task("change of visibility", TaskSource::UserInteraction, move |scope| {
            if std::mem::replace(&mut scope.rendering().hidden, hidden) != hidden {
                scope.host.tracer.is_hidden.set(hidden);
                scope.events().set_hidden(scope.now(), hidden);
                scope.fire(Dom::DOCUMENT, "visibilitychange", Flags::BUBBLES);
            }
        });
    }
}
