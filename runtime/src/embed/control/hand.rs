//! What a driver can do to a document as a whole.

use jsloop_render::canvas::Rect;
use jsloop_render::{Bitmap, Viewport};
use url::Url;

use super::{Gesture, Persona};
use crate::agent::Scope;
use crate::agent::region::adopt_region;
use crate::dom::dispatch::{Flags, dispatch, new_event};
use crate::dom::event::EVENT;
use crate::html::documents::document::Document;
use crate::html::input::driven::{is_any_drag_under_way, perform};
use crate::html::navigation::load::about;
use crate::html::navigation::navigable::Navigable;
use crate::html::navigation::navigate::{navigate_for_user, reload, stop_loading};
use crate::html::navigation::tab::Tab;
use crate::html::navigation::traversal::traverse_by;
use crate::html::navigation::unloading::{destroy_navigable, may_leave, unload_document};
use crate::html::rendering::geometry::{root_element, viewport_size};
use crate::html::rendering::media::adopt_preferences;
use crate::html::rendering::screenshots::{picture_of_area, picture_of_viewport};
use crate::html::rendering::scrolling::viewport_scroll;
use crate::html::rendering::update::{laid_out, resize};
use crate::outside::remote::Modifiers;

/// A driver's reach into one document, for the length of a task.
pub struct Hand<'a, 'js>(pub(super) &'a mut Scope<'js>);

/// In CSS pixels.
pub struct PageMetrics {
    pub scroll: (f64, f64),
    pub viewport: (f64, f64),
    pub content: (f64, f64),
    pub scale: f64,
}

impl Hand<'_, '_> {
    pub(super) fn navigable(&self, frame: u64) -> Option<std::rc::Rc<Navigable>> {
        Tab::of(self.0).navigables().into_iter().find(|navigable| navigable.id == frame)
    }

    /// `None` if there is no such frame.
    pub fn in_frame<T>(&mut self, frame: u64, steps: impl FnOnce(&mut Hand) -> T) -> Option<T> {
        self.navigable(frame)?.run(self.0, |scope| steps(&mut Hand(scope)))
    }

    /// Returns whether that leads within the present document.
    pub fn navigate(&mut self, url: Url, referrer: Option<Url>) -> bool {
        navigate_for_user(self.0, url, referrer)
    }

    pub fn reload(&mut self) {
        reload(self.0);
    }

    pub fn stop_loading(&mut self) {
        stop_loading(self.0);
    }

    /// The index of the current entry, and each entry's number and URL.
    pub fn history(&self) -> (usize, Vec<(u64, String)>) {
        Navigable::of(self.0).traversable.history.borrow().outline()
    }

    pub fn traverse_by(&mut self, delta: i32) {
        traverse_by(self.0, delta);
    }

    /// Fires `beforeunload`, and asks if the page objects.
    pub fn may_leave(&mut self) -> bool {
        may_leave(self.0)
    }

    /// The page's own window stays, blank, for as long as those that it has opened need its loop.
    pub fn close_window(&mut self) {
        let window = Navigable::of(self.0);
        window.traversable.is_closing.set(true);
        if !window.is_the_page() {
            return destroy_navigable(self.0, &window);
        }
        unload_document(self.0, true);
        Document::of(self.0).is_leaving = false;
        navigate_for_user(self.0, about("blank"), None);
    }

    pub fn resize(&mut self, viewport: Viewport) {
        resize(self.0, viewport);
    }

    /// For when the controller has begun to give this one.
    pub fn follow_persona(&mut self, persona: &Persona) {
        adopt_region(persona);
        adopt_preferences(self.0, &persona.preferences);
    }

    /// Such as `offline`, in every document.
    pub fn fire_at_windows(&mut self, kind: &str) {
        self.0.for_each_realm(|scope| {
            let event = new_event(scope, &EVENT, kind, Flags::NONE, []);
            dispatch(scope, &event, scope.window());
        });
    }

    pub fn perform(&mut self, gesture: Gesture, modifiers: Option<Modifiers>) {
        perform(self.0, gesture, modifiers);
    }

    pub fn is_dragging(&mut self) -> bool {
        is_any_drag_under_way(self.0)
    }

    pub fn metrics(&self) -> PageMetrics {
        let (scope, viewport) = (&*self.0, viewport_size(self.0));
        let content = root_element(scope).and_then(|root| laid_out(scope).scroll_size(root));
        PageMetrics {
            scroll: viewport_scroll(scope).into(),
            viewport: viewport.into(),
            content: content.unwrap_or_default().max(viewport).into(),
            scale: Navigable::of(scope).viewport.get().scale,
        }
    }

    /// Of the viewport, or of an area with this corner and size in CSS pixels of the page.
    pub fn screenshot(&mut self, area: Option<[(f64, f64); 2]>) -> Result<Bitmap, String> {
        let Some([corner, size]) = area else {
            return picture_of_viewport(self.0).map_err(|error| error.to_string());
        };
        let area = Rect::from_origin_size(corner, size);
        let (scale, most) = (Navigable::of(self.0).viewport.get().scale, Viewport::LARGEST_SIDE);
        let is_in_view = viewport_size(self.0)
            .to_rect()
            .inflate(1.0, 1.0)
            .contains_rect(area - viewport_scroll(self.0));
        let reach = area.x1.max(area.y1).max(area.size().max_side()) * scale;
        if !is_in_view && reach > most.into() {
            return Err(format!("jsloop draws no more than {most} pixels from a page's corner"));
        }
        picture_of_area(self.0, area).map_err(|error| error.to_string())
    }
}
