//! A Blitz document that follows the page's flat tree.

use std::cell::OnceCell;

use blitz_dom::node::{NodeFlags, SpecialElementData};
use blitz_dom::{
    Attribute, BaseDocument, NodeId as BlitzId, QualName, RestyleHint, local_name, ns,
};
use jsloop_dom::{Changes, Dom, Element, NodeData, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};
use style::selector_parser::RestyleDamage;
use style::values::specified::box_::{Display, DisplayOutside};
use vello_cpu::kurbo::Size;

use crate::css_text::{HOST, SCOPE, with_stand_ins};
use crate::hit_test::HitRegions;
use crate::mentioned::Mentioned;
use crate::moves::Moves;
use crate::omissions::Findings;
use crate::omissions::markers::with_markers;
use crate::pointer_states::PointerStates;
use crate::{Image, controls, svg, svg_images};

/// Blitz recurses over the tree, so deeper nodes are left out.
const DEEPEST_LEVEL: usize = 512;

/// Blitz's selectors never match an attribute whose name has a capital.
const VIEW_BOX: &str = "jsloop-view-box";

pub(crate) type Images = FxHashMap<NodeId, Image>;

/// What the mirror is made from.
#[derive(Clone, Copy)]
pub(crate) struct Original<'a> {
    pub(crate) dom: &'a Dom,
    pub(crate) images: &'a Images,
    pub(crate) sheets: &'a [crate::Sheet],
}

pub(crate) struct Mirror {
    pub(crate) document: NodeId,
    pub(crate) blitz: BaseDocument,
    pub(crate) to_blitz: FxHashMap<NodeId, BlitzId>,
    from_blitz: FxHashMap<BlitzId, NodeId>,
    /// Text fields whose editor is to be filled once layout has made it.
    pub(crate) stale_fields: Vec<NodeId>,
    /// The outermost `<svg>` elements.
    pub(crate) pictures: FxHashSet<NodeId>,
    pub(crate) scrolled: FxHashSet<NodeId>,
    pub(crate) moves: Moves,
    pub(crate) pointer_states: PointerStates,
    /// By any `style` attribute so far.
    pub(crate) mentioned: Mentioned,
    /// Whether any node has been left out for its depth.
    pub(crate) is_cut_short: bool,
    /// These three are worked out at first need, and last until the next layout at most.
    pub(crate) hit_regions: OnceCell<HitRegions>,
    pub(crate) findings: Findings,
    pub(crate) scroll_sizes: FxHashMap<BlitzId, Size>,
    dropped: usize,
}

/// Blitz keeps a few bytes for each node that it has ever had, until its document goes.
const MOST_DROPPED: usize = 20_000;

pub(crate) fn attribute(name: &str, value: impl Into<String>) -> Attribute {
    Attribute { name: QualName::new(None, ns!(), name.into()), value: value.into() }
}

/// Our loop loads resources. Blitz would load these itself, and panics on a URL that it cannot parse.
fn is_withheld(element: &Element, attribute: &QualName) -> bool {
    matches!(attribute.local, local_name!("src") | local_name!("srcdoc") | local_name!("autofocus"))
        || (element.name.local == local_name!("link") && attribute.local == local_name!("href"))
        || svg_images::is_address(element, attribute)
}

/// The `style` attribute, with what the control and its animations add.
fn shown_style(dom: &Dom, node: NodeId, element: &Element) -> String {
    let parts = [
        controls::style(dom, node),
        element.attribute("style").map(|it| with_markers(with_stand_ins(it)).into()),
        element.animated_style.as_deref().map(|it| with_markers(with_stand_ins(it)).into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(";")
}

impl Mirror {
    pub(crate) fn new(blitz: BaseDocument, document: NodeId, original: Original) -> Self {
        let root = blitz.root_node().id;
        let to_blitz = [(document, root)].into_iter().collect();
        let mut mirror = Self {
            document,
            blitz,
            to_blitz,
            from_blitz: FxHashMap::default(),
            stale_fields: Vec::new(),
            pictures: FxHashSet::default(),
            scrolled: FxHashSet::default(),
            moves: Moves::default(),
            pointer_states: PointerStates::default(),
            mentioned: Mentioned::default(),
            is_cut_short: false,
            hit_regions: OnceCell::new(),
            findings: Findings::default(),
            scroll_sizes: FxHashMap::default(),
            dropped: 0,
        };
        mirror.fill(original, document, root, 1);
        mirror
    }

    /// Whether a new mirror would save memory, at little cost and with no scrolling lost.
    pub(crate) fn is_worn_out(&self) -> bool {
        let boxes =
            self.scrolled.iter().filter_map(|it| self.blitz.get_node(self.counterpart(*it)?));
        let mut offsets = boxes.map(|it| *it.scroll_offset()).chain([self.blitz.viewport_scroll()]);
        self.dropped > MOST_DROPPED.max(10 * self.to_blitz.len())
            && offsets.all(|it| (it.x, it.y) == (0.0, 0.0))
    }

    pub(crate) fn counterpart(&self, node: NodeId) -> Option<BlitzId> {
        self.to_blitz.get(&node).copied()
    }

    /// The page's node for a Blitz node, or for the nearest ancestor that Blitz did not make up.
    pub(crate) fn original(&self, node: BlitzId) -> Option<NodeId> {
        std::iter::successors(Some(node), |&node| self.blitz.get_node(node)?.parent)
            .find_map(|node| self.from_blitz.get(&node).copied())
    }

    /// Called when boxes may have moved in the viewport.
    pub(crate) fn forget_places(&mut self) {
        self.hit_regions.take();
        self.findings = Findings::default();
    }

    fn note_style(&mut self, text: &str) {
        self.mentioned = self.mentioned.or(Mentioned::by(text));
    }

    /// A node that moved is built afresh, which restarts its animations as a browser does.
    pub(crate) fn sync(&mut self, original: Original, mut changes: Changes) {
        self.forget_places();
        self.scroll_sizes.clear();
        self.take_back_moves(&mut changes);
        let dom = original.dom;
        let rebuilt = (changes
            .attributes
            .iter()
            .filter(|(node, name)| controls::is_built_from(dom, *node, name))
            .map(|it| it.0))
        .chain(changes.states.iter().copied().filter(|&node| dom.is_one_of(node, "select")))
        .chain(changes.children.iter().copied().filter(|&node| dom.is_one_of(node, "textarea")));
        for node in rebuilt.collect::<Vec<_>>() {
            changes.removed.insert(node);
            changes.children.extend(dom.composed_ancestors(node).nth(1));
        }
        changes.removed.iter().for_each(|&node| self.drop_subtree(node));
        // Which children a slot shows depends on other nodes than these.
        let parents: Vec<_> =
            changes.children.iter().map(|&it| dom.shadow_host(it).unwrap_or(it)).collect();
        for &parent in parents.iter().filter(|&&it| dom.is_one_of(it, "slot")) {
            self.drop_strays(dom, parent);
        }
        for (node, name) in changes.attributes {
            self.copy_attribute(dom, node, name);
        }
        for node in changes.data {
            if let Some((id, text)) = self.counterpart(node).zip(dom.data(node)) {
                self.blitz.mutate().set_node_text(id, text);
            }
        }
        for parent in parents {
            if let Some(id) = self.counterpart(parent).filter(|_| !dom.is_one_of(parent, "select"))
            {
                self.fill(original, parent, id, dom.composed_ancestors(parent).count());
            }
        }
        for node in changes.states {
            self.copy_attribute(dom, node, attribute("style", "").name);
            self.show_state(dom, node);
        }
    }

    /// Called between styling and layout. Blitz keeps three things that would make the result depend
    /// on earlier layouts: the lines of a box that has become inline, sizes of inline blocks that
    /// were cached without their baselines, and blocks that were cached without their floats. Returns
    /// the block-level flex and grid containers, to save
    /// [`widen_to_padding`](Self::widen_to_padding) a pass over every node.
    pub(crate) fn forget_stale_inline_layout(&mut self) -> Vec<BlitzId> {
        let (mut containers, mut floats) = (Vec::new(), Vec::new());
        for &id in self.to_blitz.values() {
            let Some(node) = self.blitz.get_node_mut(id).filter(|it| it.is_element()) else {
                continue;
            };
            let Some(display) = node.primary_styles().map(|it| it.clone_display()) else {
                continue;
            };
            if node.primary_styles().is_some_and(|it| it.clone_float().is_floating()) {
                floats.push(id);
            }
            let is_control = node
                .element_data()
                .is_some_and(|it| matches!(&*it.name.local, "button" | "input" | "textarea"));
            if (display == Display::Inline && !is_control) || display.is_contents() {
                node.flags.remove(NodeFlags::IS_INLINE_ROOT);
            } else if display.outside() == DisplayOutside::Inline {
                node.clear_layout_cache();
            } else if display.is_item_container() {
                containers.push(id);
            }
        }
        self.forget_layout_around(floats);
        containers
    }

    fn forget_layout_around(&mut self, mut boxes: Vec<BlitzId>) {
        let mut seen = FxHashSet::default();
        while let Some(id) = boxes.pop() {
            let parent = self.blitz.get_node(id).and_then(|it| it.layout_parent.get());
            let parent = parent.filter(|&it| seen.insert(it));
            let parent = parent.and_then(|it| self.blitz.get_node_mut(it));
            if let Some(parent) = parent.filter(|it| it.element_data().is_some()) {
                parent.clear_layout_cache();
                boxes.push(parent.id);
            }
        }
    }

    /// Called after layout. Blitz lets a block-level flex box be narrower than its padding and borders.
    pub(crate) fn widen_to_padding(&mut self, containers: Vec<BlitzId>) {
        let scale = self.blitz.viewport().scale();
        for id in containers {
            let Some(node) = self.blitz.get_node_mut(id) else { continue };
            let layout = node.unrounded_layout();
            let edges = layout.padding + layout.border;
            let lack = edges.left + edges.right - layout.size.width;
            if lack >= 1.0 {
                node.unrounded_layout_mut().size.width += lack;
                node.final_layout_mut().size.width += lack.round();
                node.set_transform(scale);
            }
        }
    }

    pub(crate) fn show_image(&mut self, node: NodeId, image: Option<&Image>) {
        let Some(node) = self.counterpart(node).and_then(|id| self.blitz.get_node_mut(id)) else {
            return;
        };
        let Some(element) = node.element_data_mut() else { return };
        let old_size = element.raster_image_data().map(|image| (image.width, image.height));
        element.special_data = match image {
            Some(image) => SpecialElementData::Image(Box::new(image.0.clone())),
            None => SpecialElementData::None,
        };
        if old_size.is_none() || old_size != image.map(Image::size) {
            node.clear_layout_cache();
            node.insert_damage(RestyleDamage::from_bits_retain(!0));
        }
    }

    fn drop_subtree(&mut self, node: NodeId) {
        let Some(id) = self.counterpart(node) else { return };
        self.blitz.mutate().remove_and_drop_node_with(id, &mut |dropped| {
            self.dropped += 1;
            if let Some(node) = self.from_blitz.remove(&dropped) {
                self.to_blitz.remove(&node);
                self.pictures.remove(&node);
                self.scrolled.remove(&node);
            }
        });
    }

    fn drop_strays(&mut self, dom: &Dom, slot: NodeId) {
        let Some(shown) = self.counterpart(slot).and_then(|id| self.blitz.get_node(id)) else {
            return;
        };
        let wanted: FxHashSet<_> = dom.flat_children(slot).into_iter().collect();
        let children = shown.children.iter().filter_map(|id| self.from_blitz.get(id).copied());
        children
            .filter(|it| !wanted.contains(it))
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|it| self.drop_subtree(it));
    }

    fn copy_attribute(&mut self, dom: &Dom, node: NodeId, name: QualName) {
        let Some((id, element)) = self.counterpart(node).zip(dom.element(node)) else { return };
        if name.local == local_name!("viewBox") {
            let mark = attribute(VIEW_BOX, "").name;
            match element.attribute("viewBox") {
                Some(_) => self.blitz.mutate().set_attribute(id, mark, ""),
                None => self.blitz.mutate().clear_attribute(id, mark),
            }
        }
        match element.attribute_by_namespace(&name) {
            _ if is_withheld(element, &name) => {}
            _ if name.local == local_name!("style") && element.is_html() => {
                self.set_style(id, name, &shown_style(dom, node, element))
            }
            _ if name.local == local_name!("style") => {
                self.blitz.mutate().set_attribute(id, name, &shown_style(dom, node, element))
            }
            // Blitz would take these for the control's state.
            _ if matches!(name.local, local_name!("checked") | local_name!("value"))
                && element.is_one_of("input") => {}
            None => self.blitz.mutate().clear_attribute(id, name),
            Some(attribute) => self.blitz.mutate().set_attribute(id, name, &attribute.value),
        }
    }

    /// Blitz's `set_attribute` would restyle all the element's siblings too.
    fn set_style(&mut self, id: BlitzId, name: QualName, value: &str) {
        self.note_style(value);
        let base = self.blitz.base_url().clone().into();
        let Some(node) = self.blitz.get_node_mut(id) else { return };
        if let Some(element) = node.element_data_mut() {
            element.attrs.set(name, value);
        }
        node.flush_style_attribute(&base);
        node.set_restyle_hint(RestyleHint::RESTYLE_STYLE_ATTRIBUTE);
    }

    /// Builds those of `parent`'s children that `holder` lacks.
    pub(crate) fn fill(
        &mut self,
        original: Original,
        parent: NodeId,
        holder: BlitzId,
        depth: usize,
    ) {
        let dom = original.dom;
        self.is_cut_short |= depth > DEEPEST_LEVEL && !dom.flat_children(parent).is_empty();
        if depth > DEEPEST_LEVEL
            || dom.is_one_of(parent, "style progress meter")
            || svg_images::has_raw_text(dom, parent)
        {
            return;
        }
        let is_closed = dom.is_one_of(parent, "details") && !dom.has_attribute(parent, "open");
        let mut new = Vec::new();
        for child in
            dom.flat_children(parent).into_iter().filter(|&it| !is_closed || dom.is_element(it))
        {
            match self.counterpart(child) {
                Some(_) if new.is_empty() => {}
                Some(next) => {
                    self.blitz.mutate().insert_nodes_before(next, &std::mem::take(&mut new))
                }
                None => new.extend(self.build(original, child, depth + 1)),
            }
        }
        if !new.is_empty() {
            self.blitz.mutate().append_children(holder, &new);
        }
    }

    fn build(&mut self, original: Original, node: NodeId, depth: usize) -> Option<BlitzId> {
        let dom = original.dom;
        let id = match &dom[node].data {
            NodeData::Text(text) => self.blitz.create_text_node(text),
            NodeData::Element(element) => self
                .blitz
                .mutate()
                .create_element(element.name.clone(), shown_attributes(dom, node, element)),
            _ => return None,
        };
        self.note_style(dom.attribute(node, "style").unwrap_or_default());
        self.to_blitz.insert(node, id);
        self.from_blitz.insert(id, node);
        if let Some(image) = original.images.get(&node) {
            self.show_image(node, Some(image));
        }
        self.lend_sheets_to_svg(original, node, id);
        let holder = self.build_control(dom, node, id);
        self.fill(original, node, holder, depth);
        Some(id)
    }
}

fn shown_attributes(dom: &Dom, node: NodeId, element: &Element) -> Vec<Attribute> {
    let root =
        dom.has_shadow_trees().then(|| dom.root(node)).filter(|&it| dom.shadow_host(it).is_some());
    let mut shown = controls::attributes(dom, node);
    shown.extend(svg::attributes(node, element));
    shown.extend(element.attribute("viewBox").map(|_| attribute(VIEW_BOX, "")));
    shown.extend(
        Some(shown_style(dom, node, element))
            .filter(|it| !it.is_empty())
            .map(|it| attribute("style", it)),
    );
    for (name, root) in [(SCOPE, root), (HOST, dom.shadow_root(node))] {
        shown.extend(root.map(|root| attribute(name, root.number().to_string())));
    }
    let is_own =
        |name: &QualName| !is_withheld(element, name) && shown.iter().all(|it| it.name != *name);
    let own = element.attributes.iter().filter(|it| is_own(&it.name));
    [own.map(|it| Attribute { name: it.name.clone(), value: it.value.clone() }).collect(), shown]
        .concat()
}
