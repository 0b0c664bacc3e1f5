//! Writes a picture out for usvg, with what style and SMIL make of each attribute.

use std::collections::BTreeMap;
use std::fmt::Write;

use blitz_dom::ns;
use jsloop_dom::{Dom, NodeId};
use resvg::usvg::Tree;
use rustc_hash::FxHashSet;
use style::properties::ComputedValues;
use style::servo_arc::Arc;
use vello_cpu::kurbo::{Rect, Size};

use super::smil::Overrides;
use super::styles::{add_styles, transform_of};
use super::{id_of, linked};
use crate::boxes;
use crate::images::Image;
use crate::mirror::Mirror;
use crate::raster::skia::rect;

/// usvg recurses over the tree.
const DEEPEST_LEVEL: usize = 256;
const LEFT_OUT: &str =
    "animate animateMotion animateTransform desc foreignObject metadata script set style title";

pub(super) type Attributes = BTreeMap<String, String>;

#[derive(Default)]
pub(super) struct Markup {
    pub(super) text: String,
    /// Each with its address in the text, and whether it is shown at a size that is not its own.
    pub(super) images: Vec<(String, Image, bool)>,
    pub(super) has_text: bool,
    /// Whether a transform goes by a shape's bounds, which only usvg can tell.
    pub(super) needs_bounds: bool,
}

struct Writer<'a> {
    mirror: &'a Mirror,
    dom: &'a Dom,
    overrides: &'a Overrides,
    measured: Option<&'a Tree>,
    /// What percentages are of.
    view: Size,
    markup: Markup,
    written: FxHashSet<NodeId>,
    /// They may be in another picture, as the symbols of a sprite sheet are.
    referred_to: Vec<NodeId>,
}

fn push_escaped(to: &mut String, text: &str) {
    for character in text.chars() {
        match character {
            '&' | '<' | '>' | '"' => _ = write!(to, "&#{};", u32::from(character)),
            '\t' | '\n' => to.push(character),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => to.push(' '),
            _ => to.push(character),
        }
    }
}

fn is_plain_name(name: &str) -> bool {
    name.starts_with(|it: char| it.is_ascii_alphabetic())
        && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-')
}

/// Even of an element that is not displayed.
pub(super) fn style_of(mirror: &Mirror, node: NodeId) -> Option<Arc<ComputedValues>> {
    let shown = mirror.shown(node)?;
    shown
        .primary_styles()
        .map(|it| it.clone())
        .or_else(|| mirror.blitz.resolve_undisplayed_style(shown.id))
}

impl Markup {
    /// `measured` is the tree of an earlier writing, for the bounds of shapes.
    pub(super) fn of(
        mirror: &Mirror,
        dom: &Dom,
        picture: NodeId,
        overrides: &Overrides,
        measured: Option<&Tree>,
    ) -> Option<Self> {
        // Shapes have their geometry even in a picture with no area.
        let size = boxes::content_box(mirror.rendered(picture)?).size().max(Size::new(0.01, 0.01));
        let view_box =
            dom.attribute(picture, "viewBox").and_then(|it| it.parse::<svgtypes::ViewBox>().ok());
        let view = view_box.map_or(size, |it| Size::new(it.w, it.h));
        let (markup, written, referred_to) = Default::default();
        let mut writer =
            Writer { mirror, dom, overrides, measured, view, markup, written, referred_to };

        let style = style_of(mirror, picture)?;
        let mut attributes = writer.attributes(picture, &style, None)?;
        // Those of the box are not the picture's.
        let of_box =
            ["clip-path", "display", "filter", "mask", "opacity", "style", "transform", "x", "y"];
        attributes.retain(|name, _| !of_box.contains(&&**name));
        let own = [
            ("xmlns", ns!(svg).to_string()),
            ("width", size.width.to_string()),
            ("height", size.height.to_string()),
        ];
        attributes.extend(own.map(|(name, value)| (name.into(), value)));
        writer.open("svg", &attributes);
        writer.children(picture, &style, 0);
        writer.markup.text += "<defs>";
        while let Some(node) = writer.referred_to.pop() {
            let outer = dom.parent_element(node).and_then(|it| style_of(mirror, it));
            writer.element(node, outer.as_deref(), 0);
        }
        writer.markup.text += "</defs></svg>";
        Some(writer.markup)
    }
}

impl Writer<'_> {
    fn open(&mut self, tag: &str, attributes: &Attributes) {
        let text = &mut self.markup.text;
        text.extend(["<", tag]);
        for (name, value) in attributes {
            text.extend([" ", name, "=\""]);
            push_escaped(text, value);
            text.push('"');
        }
        text.push('>');
    }

    fn children(&mut self, node: NodeId, style: &ComputedValues, level: usize) {
        for child in self.dom.flat_children(node).into_iter().filter(|_| level < DEEPEST_LEVEL) {
            match self.dom.data(child).filter(|_| self.dom.is_text(child)) {
                Some(text) => push_escaped(&mut self.markup.text, text),
                None => _ = self.element(child, Some(style), level + 1),
            }
        }
    }

    fn element(
        &mut self,
        node: NodeId,
        outer: Option<&ComputedValues>,
        level: usize,
    ) -> Option<()> {
        let tag = &*self.dom.element(node).filter(|it| it.name.ns == ns!(svg))?.name.local;
        if !is_plain_name(tag)
            || LEFT_OUT.split(' ').any(|it| it == tag)
            || !self.written.insert(node)
        {
            return None;
        }
        let style = style_of(self.mirror, node)?;
        let attributes = self.attributes(node, &style, outer)?;
        self.markup.has_text |= tag == "text";
        self.open(tag, &attributes);
        self.children(node, &style, level);
        write!(self.markup.text, "</{tag}>").ok()
    }

    fn attributes(
        &mut self,
        node: NodeId,
        style: &ComputedValues,
        outer: Option<&ComputedValues>,
    ) -> Option<Attributes> {
        let (dom, element) = (self.dom, self.dom.element(node)?);
        let name_of = |it: &jsloop_dom::Attribute| match &*it.name.local {
            "class" | "style" | "xmlns" => None,
            "space" if it.name.ns == ns!(xml) => Some("xml:space".to_owned()),
            name => (is_plain_name(name) && (it.name.ns == ns!() || name == "href"))
                .then(|| name.to_owned()),
        };
        let mut all: Attributes = element
            .attributes
            .iter()
            .filter_map(|it| Some((name_of(it)?, it.value.clone())))
            .collect();
        all.insert("id".into(), id_of(node, element));
        add_styles(
            &mut all,
            (self.mirror, self.mirror.counterpart(node)?),
            &element.name.local,
            style,
            outer,
        );

        let overrides = self.overrides.get(&node);
        all.extend(overrides.iter().flat_map(|it| it.attributes.clone()));
        let bounds = || {
            self.markup.needs_bounds = true;
            let shape = self.measured.and_then(|tree| tree.node_by_id(&id_of(node, element)));
            shape.map_or(Rect::ZERO, |it| rect(it.bounding_box()))
        };
        all.extend(
            transform_of(style, overrides, self.view, bounds).map(|it| ("transform".into(), it)),
        );

        if matches!(&*element.name.local, "image" | "feImage") && linked(dom, node).is_none() {
            let address = node.number().to_string();
            let is_resized = element.has("width") || element.has("height");
            self.markup.images.extend(
                self.mirror.images.get(&node).map(|it| (address.clone(), it.clone(), is_resized)),
            );
            all.insert("href".into(), address);
        }
        let functions = all.values().filter(|it| it.contains('('));
        let ids = functions.filter_map(|it| it.split_once("url(#")?.1.split(')').next());
        self.referred_to.extend(ids.filter_map(|id| dom.element_by_id(dom.root(node), id)));
        self.referred_to.extend(linked(dom, node));
        Some(all)
    }
}
