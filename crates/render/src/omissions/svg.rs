//! An SVG is drawn by usvg, which knows only part of CSS and nothing of the page around it. Stylo
//! styles its shapes all the same, so the two can be compared.

use anyrender_svg::usvg::{self, Group, Paint, Path, Tree};
use blitz_dom::Node;
use blitz_dom::node::ImageData;
use rustc_hash::FxHashMap;
use style::properties::ComputedValues;
use style::values::computed::{LengthPercentage, SVGPaint, SVGPaintKind};
use style::values::generics::svg::SVGLength;

use super::displaced::SVG_CLIP;
use super::{Survey, area_around, attribute_of, has_descendant, tag_of};
use crate::boxes;
use crate::css::unsupported::Notice;

const FILTER: Notice = "filters inside an SVG are not painted";
const MASK: Notice =
    "masks, patterns and clip paths of several shapes inside an SVG are not painted";
const FOREIGN_OBJECT: Notice = "a `<foreignObject>` is not painted";
const ANIMATION: Notice = "CSS animations inside an SVG are not painted";
const TRANSFORM: Notice = "CSS transforms inside an SVG have no effect";
const STYLE: Notice = "a style does not reach the shapes of an SVG if it depends on `:hover`, on \
    `var()` or on the elements around the SVG";

fn has_mask(tree: &Tree) -> bool {
    let is_one_path = |it: &Group| matches!(it.children(), [usvg::Node::Path(_)]);
    !tree.masks().is_empty()
        || !tree.patterns().is_empty()
        || !tree.clip_paths().iter().all(|it| is_one_path(it.root()))
}

pub(crate) fn of_image(image: &ImageData) -> Option<Notice> {
    let ImageData::Svg(svg) = image else { return None };
    (!svg.tree.filters().is_empty()).then_some(FILTER).or(has_mask(&svg.tree).then_some(MASK))
}

fn tree_of(node: &Node) -> Option<&Tree> {
    node.element_data().filter(|_| tag_of(node) == "svg")?.svg_data()
}

fn has_styled_shape(picture: &Node, test: impl Fn(&ComputedValues) -> bool) -> bool {
    has_descendant(picture, &|it| {
        it.is_element() && it.primary_styles().is_some_and(|it| test(&it))
    })
}

pub(super) fn check_places(survey: &mut Survey, picture: &Node) {
    let Some(tree) = tree_of(picture) else { return };
    let is_transformed = |it: &Node| {
        let has_transform = |style: &ComputedValues| !style.get_box().transform.0.is_empty();
        it.is_element()
            && it.primary_styles().is_some_and(|style| has_transform(&style))
            && attribute_of(it, "transform").is_none()
    };
    survey.note_if(has_descendant(picture, &is_transformed), TRANSFORM, picture);
    survey.note_if(!tree.clip_paths().is_empty(), SVG_CLIP, picture);
}

pub(super) fn check_paint(survey: &mut Survey, picture: &Node) {
    let Some((tree, style)) = tree_of(picture).zip(picture.primary_styles()) else { return };
    if !area_around(survey.mirror, picture).overlaps(survey.mirror.viewport_size().to_rect()) {
        return;
    }
    // usvg counts the filters of the `<svg>` element too, but those are painted as any box's are.
    let is_filtered = tree.filters().len() > style.get_effects().filter.0.len()
        || has_styled_shape(picture, |it| !it.get_effects().filter.0.is_empty());
    survey.note_if(is_filtered, FILTER, picture);
    survey.note_if(has_mask(tree), MASK, picture);
    let is_foreign = |it: &Node| tag_of(it) == "foreignObject";
    survey.note_if(has_descendant(picture, &is_foreign), FOREIGN_OBJECT, picture);
    let is_animated = has_styled_shape(picture, |it| it.get_ui().specifies_animations());
    survey.note_if(is_animated, ANIMATION, picture);
    let mut drawn = Drawn::default();
    drawn.add(tree.root(), 1.0);
    survey.note_if(drawn.differs_from(picture, Inherited::default()), STYLE, picture);
}

/// A colour's channels from 0 to 255, or a length and zeros.
type Value = [f32; 3];

const NO_PAINT: Value = [-9.0; 3];

/// An inherited property, with its value for Stylo and for usvg, where that can be compared.
struct Property {
    name: &'static str,
    initial: Value,
    computed: fn(&ComputedValues) -> Option<Value>,
    drawn: fn(&Path) -> Option<Value>,
}

fn computed_paint(paint: &SVGPaint, style: &ComputedValues) -> Option<Value> {
    match &paint.kind {
        SVGPaintKind::None => Some(NO_PAINT),
        SVGPaintKind::Color(colour) => {
            let colour = colour.resolve_to_absolute(&style.clone_color()).into_srgb_legacy();
            let [red, green, blue, _] = *colour.raw_components();
            Some([red, green, blue].map(|it| it.clamp(0.0, 1.0) * 255.0))
        }
        _ => None,
    }
}

fn drawn_paint(paint: Option<&Paint>) -> Option<Value> {
    match paint {
        None => Some(NO_PAINT),
        Some(Paint::Color(it)) => Some([it.red, it.green, it.blue].map(f32::from)),
        Some(_) => None,
    }
}

fn computed_length(length: &LengthPercentage) -> Option<Value> {
    Some([length.to_length()?.px(), 0.0, 0.0])
}

const PROPERTIES: [Property; 4] = [
    Property {
        name: "fill",
        initial: [0.0; 3],
        computed: |style| computed_paint(&style.get_inherited_svg().fill, style),
        drawn: |path| drawn_paint(path.fill().map(usvg::Fill::paint)),
    },
    Property {
        name: "stroke",
        initial: NO_PAINT,
        computed: |style| computed_paint(&style.get_inherited_svg().stroke, style),
        drawn: |path| drawn_paint(path.stroke().map(usvg::Stroke::paint)),
    },
    Property {
        name: "stroke-width",
        initial: [1.0, 0.0, 0.0],
        computed: |style| match &style.get_inherited_svg().stroke_width {
            SVGLength::LengthPercentage(width) => computed_length(&width.0),
            SVGLength::ContextValue => None,
        },
        drawn: |path| Some([path.stroke()?.width().get(), 0.0, 0.0]),
    },
    Property {
        name: "stroke-dashoffset",
        initial: [0.0; 3],
        computed: |style| match &style.get_inherited_svg().stroke_dashoffset {
            SVGLength::LengthPercentage(offset) => computed_length(offset),
            SVGLength::ContextValue => None,
        },
        drawn: |path| Some([path.stroke()?.dashoffset(), 0.0, 0.0]),
    },
];

/// What an element has from those around it. Stylo does not see SVG's attributes, so its values
/// count only where no attribute has overridden them.
#[derive(Clone, Copy)]
struct Inherited {
    values: [Option<Value>; PROPERTIES.len()],
    is_from_attribute: [bool; PROPERTIES.len()],
    opacity: Option<f32>,
    is_displayed: bool,
}

impl Default for Inherited {
    fn default() -> Self {
        Self {
            values: PROPERTIES.map(|it| Some(it.initial)),
            is_from_attribute: [false; PROPERTIES.len()],
            opacity: Some(1.0),
            is_displayed: true,
        }
    }
}

impl Inherited {
    fn for_element(mut self, node: &Node, style: &ComputedValues) -> Self {
        for (index, property) in PROPERTIES.iter().enumerate() {
            let value = (property.computed)(style);
            let has_attribute = attribute_of(node, property.name).is_some();
            let is_own = value != self.values[index];
            // What the `<svg>` inherits from the page gives way to its attribute.
            self.is_from_attribute[index] = match is_own {
                true => has_attribute && tag_of(node) == "svg",
                false => has_attribute || self.is_from_attribute[index],
            };
            self.values[index] = value;
        }
        let own = style.get_effects().opacity;
        let is_known =
            attribute_of(node, "opacity").is_none() && (tag_of(node) != "svg" || own == 1.0);
        self.opacity = self.opacity.filter(|_| is_known).map(|it| it * own);
        self.is_displayed &= !style.clone_display().is_none();
        self
    }

    fn matches(&self, path: &Path, opacity: f32) -> bool {
        let is_near = |(a, b): (Value, Value)| a.iter().zip(b).all(|(a, b)| (a - b).abs() <= 1.0);
        let is_right = |(index, property): (usize, &Property)| {
            self.is_from_attribute[index]
                || self.values[index].zip((property.drawn)(path)).is_none_or(is_near)
        };
        self.is_displayed
            && self.opacity.is_none_or(|it| (it - opacity).abs() < 0.02)
            && PROPERTIES.iter().enumerate().all(is_right)
    }
}

/// usvg's paths by their ids, each with the opacity of all its groups.
#[derive(Default)]
struct Drawn<'a>(FxHashMap<&'a str, (&'a Path, f32)>);

impl<'a> Drawn<'a> {
    fn add(&mut self, group: &'a Group, outer_opacity: f32) {
        let opacity = outer_opacity * group.opacity().get();
        for child in group.children() {
            match child {
                usvg::Node::Group(inner) => self.add(inner, opacity),
                usvg::Node::Path(path) => _ = self.0.insert(path.id(), (path, opacity)),
                _ => {}
            }
        }
    }

    fn differs_from(&self, node: &Node, around: Inherited) -> bool {
        if matches!(
            tag_of(node),
            "" | "defs" | "symbol" | "clipPath" | "marker" | "mask" | "pattern"
        ) {
            return false;
        }
        let own = node.primary_styles().map_or(around, |style| around.for_element(node, &style));
        let drawn = attribute_of(node, "id").and_then(|id| self.0.get(id));
        let has_variable =
            |it: &Property| attribute_of(node, it.name).is_some_and(|it| it.contains("var("));
        PROPERTIES.iter().any(has_variable)
            || drawn.is_some_and(|&(path, opacity)| !own.matches(path, opacity))
            || boxes::children(node).any(|child| self.differs_from(child, own))
    }
}
