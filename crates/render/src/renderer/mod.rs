//! Keeps what is needed to lay out and paint a page, and the mirror that does it.

mod layout_cache;
mod pictures;
mod questions;
#[cfg(test)]
mod random_tests;
#[cfg(test)]
mod tests;
mod user;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use jsloop_dom::{Changes, Dom, NodeId};
use url::Url;

use self::layout_cache::LayoutCache;
use crate::animations::motion::{Motions, motions};
use crate::animations::{
    Animation, Animations, Effect, Pseudo, Styling, compute_keyframes, values_to_commit,
};
use crate::canvas::Canvas;
use crate::compositor::picture::Frame;
use crate::css::sheet::{Sheet, common_ends};
use crate::css::syntax::mentions;
use crate::failure::{RenderError, contain_panic};
use crate::fonts::Fonts;
use crate::images::LARGEST_SIDE;
use crate::layout::{style, style_and_lay_out};
use crate::mirror::alt_text::size_broken_images;
use crate::mirror::animated_styles::{record_base_styles, withdraw_values};
use crate::mirror::fields::fill_fields;
use crate::mirror::moves::{move_boxes, style_moved_boxes};
use crate::mirror::resources::{ReadResource, Resources};
use crate::mirror::scopes::Scopes;
use crate::mirror::sync::{Original, fill_document, follow_changes};
use crate::mirror::user_actions::show_user_actions;
use crate::mirror::wear::{is_worn_out, take_over};
use crate::mirror::{Images, Mirror, empty_document};
use crate::painting::tiles::Tiles;
use crate::svg::pictures::Pictures;
use crate::viewport::Viewport;

pub struct Renderer {
    document: NodeId,
    viewport: Viewport,
    base: Url,
    resources: Arc<Resources>,
    sheets: Vec<Sheet>,
    scopes: Scopes,
    images: Images,
    broken_images: BTreeSet<NodeId>,
    canvases: BTreeMap<NodeId, Canvas>,
    pictures: Pictures,
    tiles: Tiles,
    /// That of a view transition, with its opacity.
    old_state: Option<(Arc<Frame>, f64)>,
    /// The field in which an input method has a draft, and where that is in its value.
    draft: Option<(NodeId, (usize, usize))>,
    fonts: Fonts,
    animations: Styling,
    sheets_may_animate: bool,
    sheets_may_have_counters: bool,
    sheets_have_relative_selector: bool,
    sheets_may_follow_hover: bool,
    /// Notices that have not been taken yet.
    omissions: BTreeSet<&'static str>,
    is_asking_for_input: bool,
    /// Shared with each picture.
    has_told: Arc<AtomicBool>,
    /// The tree's version at the last styling; `None` if something else has changed since.
    styled: Option<u64>,
    /// Whether no layout has followed that.
    owes_layout: bool,
    cache: Option<LayoutCache>,
}

impl Renderer {
    /// Costs nothing until something is laid out.
    pub fn new(document: NodeId, viewport: Viewport, base: Url, read: ReadResource) -> Self {
        let mut renderer = Self {
            document,
            viewport,
            base,
            resources: Resources::new(read),
            sheets: Vec::new(),
            scopes: Scopes::default(),
            images: Images::default(),
            broken_images: BTreeSet::new(),
            canvases: BTreeMap::new(),
            pictures: Pictures::default(),
            tiles: Tiles::default(),
            old_state: None,
            draft: None,
            fonts: Fonts::default(),
            animations: Styling::default(),
            sheets_may_animate: false,
            sheets_may_have_counters: false,
            sheets_have_relative_selector: false,
            sheets_may_follow_hover: false,
            omissions: BTreeSet::new(),
            is_asking_for_input: false,
            has_told: Arc::default(),
            styled: None,
            owes_layout: false,
            cache: None,
        };
        renderer.set_viewport(viewport);
        renderer
    }

    /// For an element that the pointer has come to or left.
    pub fn note_hover(&mut self, dom: &Dom, element: NodeId) {
        // Our own sheet has `:hover` only for options.
        let is_in_select = dom.composed_ancestors(element).any(|it| dom.is_one_of(it, "select"));
        if self.sheets_may_follow_hover || is_in_select {
            self.invalidate();
        }
    }

    /// For a change that the tree does not know of, such as to `:active`.
    pub fn invalidate(&mut self) {
        self.styled = None;
    }

    pub fn viewport(&self) -> Viewport {
        self.viewport
    }

    pub fn set_viewport(&mut self, viewport: Viewport) {
        let [width, height] = [viewport.width, viewport.height].map(|it| it.clamp(1, LARGEST_SIDE));
        (self.viewport, self.styled) = (Viewport { width, height, ..viewport }, None);
        self.animations.note_new_sheets_or_viewport();
        if let Some(cache) = &mut self.cache {
            cache.mirror.blitz.set_viewport(self.viewport.for_blitz());
            cache.mirror.has_reflowed = true;
        }
    }

    /// Takes the document's own sheets, in tree order, and the base URL of its `style` attributes.
    pub fn set_sheets(&mut self, base: Url, mut sheets: Vec<Sheet>) {
        sheets.retain(|sheet| !sheet.text.is_empty());
        let (before, after) = common_ends(self.sheets.iter(), sheets.iter());
        self.note_new_sheets(&sheets[before..sheets.len() - after]);
        (self.base, self.sheets) = (base, sheets);
    }

    /// Takes each shadow root that has sheets, with those in tree order.
    pub fn set_shadow_sheets(&mut self, trees: Vec<(NodeId, Vec<Sheet>)>) {
        let new = self.scopes.set_sheets(trees);
        self.note_new_sheets(&new);
    }

    fn note_new_sheets(&mut self, new: &[Sheet]) {
        let says = |word: &str| new.iter().any(|it| mentions(&it.text, word));
        let imports = says("@import");
        self.sheets_may_animate |= imports || says("transition") || says("animation");
        self.sheets_may_have_counters |= imports || says("counter") || says("-quote");
        self.animations.has_starting_styles |= imports || says("@starting-style");
        self.sheets_have_relative_selector |= says(":has(");
        self.sheets_may_follow_hover |= imports || says(":hover");
        self.invalidate();
        self.animations.note_new_sheets_or_viewport();
    }

    /// Something that a sheet refers to has arrived.
    pub fn reload_sheets(&mut self) {
        self.invalidate();
        self.animations.note_new_sheets_or_viewport();
        if let Some(cache) = &mut self.cache {
            cache.mirror.holders.forget();
        }
    }

    /// The thread's [`Preferences`](crate::Preferences) have changed.
    pub fn follow_preferences(&mut self) {
        self.reload_sheets();
        self.set_viewport(self.viewport);
    }

    /// Whether the last layout had the node.
    pub fn is_showing(&self, node: NodeId) -> bool {
        self.cache.as_ref().is_some_and(|cache| cache.mirror.counterpart(node).is_some())
    }

    /// Brings style and layout up to date, with animations as they stand by their clock.
    pub fn lay_out(&mut self, dom: &mut Dom) -> Result<(), RenderError> {
        self.update(dom, true)
    }

    /// As [`lay_out`](Self::lay_out), but only styles may then be asked for.
    pub fn update_style(&mut self, dom: &mut Dom) -> Result<(), RenderError> {
        self.update(dom, false)
    }

    fn update(&mut self, dom: &mut Dom, lays_out: bool) -> Result<(), RenderError> {
        let is_fresh = self.cache.is_some() && self.styled == Some(dom.version_for(self.document));
        if is_fresh && !self.animations().needs_sampling() && !(lays_out && self.owes_layout) {
            return Ok(());
        }
        (self.styled, self.owes_layout) = (Some(dom.version_for(self.document)), !lays_out);
        let mut attempt = || contain_panic(|| self.resolve(dom, is_fresh));
        attempt().or_else(|_| attempt())
    }

    /// As [`lay_out`](Self::lay_out), but the result may be good only for painting and hit testing.
    pub fn prepare_to_paint(&mut self, dom: &mut Dom) -> Result<(), RenderError> {
        let may_only_move =
            self.styled.is_some() && !self.owes_layout && !self.animations().needs_sampling();
        let scale = self.viewport.scale;
        if let Some(changes) = dom.changes(self.document).filter(|_| may_only_move)
            && self.ask(|cache| Some(move_boxes(&mut cache.mirror, dom, changes, scale)))
                == Some(true)
        {
            let has_moved = !dom.take_changes(self.document).attributes.is_empty();
            for cache in self.cache.iter_mut().filter(|_| has_moved) {
                cache.mirror.laid_out_in = None;
                cache.hit_regions.take();
            }
            return Ok(());
        }
        self.lay_out(dom)
    }

    /// Whether more than looks and transforms has been brought up to date since the last call.
    pub fn take_reflow(&mut self) -> bool {
        self.cache.as_mut().is_some_and(|it| std::mem::take(&mut it.mirror.has_reflowed))
    }

    /// The elements whose scroll positions a layout has moved, since the last call.
    pub fn take_clamped_scrollers(&mut self) -> Vec<NodeId> {
        self.cache.as_mut().map(|it| std::mem::take(&mut it.mirror.clamped)).unwrap_or_default()
    }

    /// The mirror is held outside `self` meanwhile, so a panic discards it.
    fn resolve(&mut self, dom: &mut Dom, is_fresh: bool) {
        let may_animate = self.may_animate(dom) || self.animations().has_had_any();
        let scroll_sizes = self.cache.as_mut().map(|it| std::mem::take(&mut it.scroll_sizes));
        let scroll_sizes = scroll_sizes.unwrap_or_default();
        let unchanged = self
            .cache
            .take_if(|cache| is_fresh && (!may_animate || cache.mirror.animated.has_base_styles));
        let mut mirror = match unchanged {
            Some(cache) => cache.mirror,
            None => self.restyle(dom, may_animate),
        };
        if is_worn_out(&mut mirror) {
            mirror = self.renew(dom, mirror);
        }
        if may_animate {
            self.animations.sample(&mut mirror);
        }
        if self.owes_layout {
            style(&mut mirror, || false);
            self.cache = Some(LayoutCache::new(mirror, Motions::default(), scroll_sizes));
            return;
        }
        let mut scroll_sizes =
            style_and_lay_out(&mut mirror, scroll_sizes, self.sheets_may_have_counters, |mirror| {
                size_broken_images(mirror, dom, &mut self.fonts, self.broken_images.iter().copied())
            });
        // Takes in the background images that styling has just read.
        mirror.blitz.handle_messages();
        self.resources.deliver_images(&mut mirror.blitz);
        for field in mirror.stale_fields.iter().filter_map(|&it| mirror.counterpart(it)) {
            scroll_sizes.remove(&field);
        }
        fill_fields(&mut mirror, dom, self.draft);
        self.pictures.note_change();
        let motions =
            if may_animate { motions(self.animations(), &mirror) } else { Motions::default() };
        self.cache = Some(LayoutCache::new(mirror, motions, scroll_sizes));
    }

    /// Returns the mirror with the page's changes, styled with no animations.
    fn restyle(&mut self, dom: &mut Dom, may_animate: bool) -> Mirror {
        if let Some(LayoutCache { mirror, .. }) = &mut self.cache {
            withdraw_values(mirror);
            if may_animate {
                style_moved_boxes(mirror, |it| style(it, || false));
            }
            if may_animate && !mirror.animated.has_base_styles {
                record_base_styles(mirror, |_, _, _| false, |_, _, _| false);
            }
        }
        let changes = dom.take_changes(self.document);
        let mut mirror = self.styled_mirror(dom, changes);
        if may_animate {
            self.animations.follow_style_change(&mut mirror, dom);
        }
        mirror
    }

    fn styled_mirror(&mut self, dom: &Dom, changes: Changes) -> Mirror {
        let mut mirror = self.take_mirror(dom, changes);
        let sheets: Vec<_> = self.scopes.sheets.iter().chain(&self.sheets).collect();
        mirror.holders.assign(&mut mirror.blitz, &sheets);
        show_user_actions(&mut mirror, dom);
        style(&mut mirror, || self.has_relative_selector());
        mirror
    }

    /// The old one has followed every change, so nothing is to make a transition.
    fn renew(&mut self, dom: &Dom, old: Mirror) -> Mirror {
        self.cache = None;
        let mut mirror = self.styled_mirror(dom, Changes::default());
        take_over(&mut mirror, old);
        self.animations.note_new_sheets_or_viewport();
        mirror
    }

    /// The last one brought up to date, or else a new one.
    fn take_mirror(&mut self, dom: &Dom, changes: Changes) -> Mirror {
        let may_have_moved = self.cache.is_none() || !changes.children.is_empty();
        let renumbered = self.scopes.renumber(dom, may_have_moved);
        let original = Original { dom, images: &self.images, scopes: &self.scopes };
        if let Some(LayoutCache { mut mirror, .. }) = self.cache.take() {
            mirror.blitz.set_base_url(self.base.as_str());
            self.scopes.show(&mut mirror, dom, renumbered);
            follow_changes(&mut mirror, original, changes);
            return mirror;
        }
        let blitz =
            empty_document(self.viewport, &self.base, self.resources.clone(), &mut self.fonts);
        let mut mirror = Mirror::new(self.document, blitz);
        fill_document(&mut mirror, original);
        mirror
    }

    fn has_relative_selector(&self) -> bool {
        self.sheets_have_relative_selector || self.resources.has_relative_selector.load(Relaxed)
    }

    /// A notice for each kind of thing that may have made a picture, a measure or a hit wrong, since
    /// the last call.
    pub fn take_omissions(&mut self) -> BTreeSet<&'static str> {
        std::mem::take(&mut self.omissions)
    }

    pub fn animations(&self) -> &Animations {
        &self.animations.registry
    }

    /// For an element that has just left the page.
    pub fn cancel_css_animations(&mut self, element: NodeId) {
        self.animations.cancel_for_removed(element);
    }

    /// Lets the effect give its keyframes' computed values, as of the last layout.
    pub fn compute_keyframes(&mut self, effect: &Effect) {
        self.ask(|cache| compute_keyframes(effect, &mut cache.mirror));
        if effect.pseudo() != Pseudo::None {
            self.invalidate();
        }
    }

    /// As of the last layout. `None` if the animation's target is not rendered.
    pub fn values_to_commit(&mut self, animation: &Animation) -> Option<Vec<(String, String)>> {
        self.ask(|cache| values_to_commit(animation, &mut cache.mirror))
    }

    /// What the URLs in `style` attributes and keyframes are relative to.
    pub fn base(&self) -> &Url {
        &self.base
    }

    /// Whether the page's CSS speaks of transitions or animations at all.
    pub fn may_animate(&self, dom: &Dom) -> bool {
        self.sheets_may_animate || dom.style_may_animate()
    }

    /// A failure here costs the answer and the mirror; the next layout reports it if it lasts.
    fn ask<T>(&mut self, question: impl FnOnce(&mut LayoutCache) -> Option<T>) -> Option<T> {
        self.with_cache(|cache, _| question(cache)).ok()??
    }

    /// As [`ask`](Self::ask), for what may concern the shapes of an SVG.
    fn ask_with_pictures<T>(
        &mut self,
        question: impl FnOnce(&mut LayoutCache, &Pictures) -> Option<T>,
    ) -> Option<T> {
        self.with_cache(question).ok()??
    }

    fn with_cache<T>(
        &mut self,
        work: impl FnOnce(&mut LayoutCache, &Pictures) -> T,
    ) -> Result<Option<T>, RenderError> {
        let Some(mut cache) = self.cache.take() else { return Ok(None) };
        let result = contain_panic(|| work(&mut cache, &self.pictures))?;
        self.cache = Some(cache);
        Ok(Some(result))
    }
}
