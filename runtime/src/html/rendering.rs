//! The rendering update, and the page's visibility and viewport.

use std::sync::Arc;
use std::time::Duration;

use jsloop_dom::Dom;
use jsloop_event_loop::TaskSource;
use jsloop_render::Renderer;
use url::Url;

use crate::clock::milliseconds;
use crate::dom::{EVENT, Flags};
use crate::host::Scope;
use crate::{Level, Options, Picture, RenderError, Screen, Viewport, loader};

pub(crate) struct Rendering {
    pub(crate) renderer: Renderer,
    pub(crate) screen: Option<Box<dyn Screen>>,
    pub(crate) hidden: bool,
    /// Whether the picture is out of date for a reason that the tree does not know of.
    pub(crate) invalidated: bool,
    pub(super) sheets_changed: bool,
    pub(super) title_changed: bool,
    lay_out_frames: bool,
    /// Whether the page has changed since the last frame.
    stale: bool,
    resized: bool,
    last_failure: Option<RenderError>,
}

impl Rendering {
    pub(crate) fn new(url: &Url, options: &Options) -> Self {
        Self {
            renderer: Renderer::new(
                options.viewport,
                url.clone(),
                Arc::new(|url| loader::read(url).ok()),
            ),
            screen: None,
            hidden: false,
            invalidated: true,
            sheets_changed: false,
            title_changed: false,
            lay_out_frames: options.lay_out_frames,
            stale: false,
            resized: false,
            last_failure: None,
        }
    }
}

impl Scope<'_> {
    /// <https://html.spec.whatwg.org/multipage/webappapis.html#update-the-rendering>
    pub(crate) fn update_the_rendering(&mut self, timestamp: Duration) {
        if std::mem::take(&mut self.rendering().resized) {
            let event = self.new_event(&EVENT, "resize", Flags::NONE, []);
            self.dispatch(&event, self.window());
        }
        loop {
            let Some(callback) = self.events().next_frame_callback() else { break };
            self.call_with(&callback, milliseconds(timestamp).into());
            self.events().finish();
        }
        let outcome = self.present(timestamp);
        self.note_failure(outcome);
    }

    fn present(&self, time: Duration) -> Result<(), RenderError> {
        let changed = self.take_changes() | std::mem::take(&mut self.rendering().stale);
        if !changed && !self.rendering().renderer.is_animating() {
            return Ok(());
        }
        if self.rendering().screen.is_some() {
            let picture = self.paint(time)?;
            if let Some(screen) = &mut self.rendering().screen {
                screen.show(picture);
            }
        } else if self.rendering().lay_out_frames {
            self.lay_out(time)?;
        }
        Ok(())
    }

    pub(crate) fn lay_out(&self, time: Duration) -> Result<(), RenderError> {
        self.update_style_sheets();
        self.rendering().renderer.lay_out(&mut self.dom_mut(), time)
    }

    pub(crate) fn paint(&self, time: Duration) -> Result<Picture, RenderError> {
        self.update_style_sheets();
        self.rendering().renderer.paint(&mut self.dom_mut(), time)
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
        let changed = self.take_changes();
        let rendering = &mut *self.rendering();
        rendering.stale |= changed;
        if changed || rendering.renderer.is_animating() {
            self.events().request_repaint(self.now());
        }
        if let Some(screen) = &mut rendering.screen
            && std::mem::take(&mut rendering.title_changed)
        {
            screen.set_title(&self.dom().title(Dom::DOCUMENT));
        }
    }

    /// Whether a page with no screen and nothing else pending should still have its next frame.
    pub(crate) fn repaint_matters(&self) -> bool {
        let rendering = self.rendering();
        rendering.lay_out_frames && (rendering.stale || rendering.renderer.is_animating())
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
        self.host.queue_task(TaskSource::UserInteraction, move |scope| {
            if std::mem::replace(&mut scope.rendering().hidden, hidden) != hidden {
                scope.events().set_hidden(scope.now(), hidden);
                scope.fire(Dom::DOCUMENT, "visibilitychange", Flags::BUBBLES);
            }
        });
    }
}
