//! The interfaces of SVG elements. The values of their attributes are in `js/svg`.
//!
//! <https://svgwg.org/svg2-draft/types.html>

use crate::dom::ELEMENT;
use crate::html::{GLOBAL_EVENT_HANDLERS, HTML_OR_SVG, reflect};
use crate::script_apis::scripted;
use crate::webidl::{Call, Interface, Member, Outcome, getter, method};

/// Members that each give a live object for the attribute of that name.
macro_rules! animated {
    ($($name:ident)*) => { &[$(getter(stringify!($name), animated_attribute)),*] };
}

fn animated_attribute(c: &mut Call) -> Outcome {
    c.same_object(|c| {
        let args = [c.this.clone(), c.ret(c.member)?];
        c.call_export("animatedAttribute", &args)
    })
}

const BOX: &[Member] = animated!(x y width height);
const VIEW: &[Member] = animated!(viewBox preserveAspectRatio);
const HREF: &[Member] = animated!(href);

static SVG_ELEMENT: Interface = Interface::new(
    "SVGElement",
    &[
        HTML_OR_SVG,
        GLOBAL_EVENT_HANDLERS,
        animated!(className),
        &[getter("ownerSVGElement", |c| {
            c.read(|dom, node| {
                let mut ancestors = dom.inclusive_ancestors(node).skip(1);
                ancestors.find(|&it| dom.element(it).is_some_and(|it| &*it.name.local == "svg"))
            })
        })],
    ],
)
.extends(&ELEMENT);

static GRAPHICS: Interface = Interface::new(
    "SVGGraphicsElement",
    &[
        animated!(transform),
        &[
            method("getBBox", 0, |c| {
                super::dom_rect(c.metrics(c.node()?).unwrap_or_default().content_box, c)
            }),
            scripted::method("getScreenCTM", 0),
        ],
    ],
)
.extends(&SVG_ELEMENT);

static GEOMETRY: Interface = Interface::new(
    "SVGGeometryElement",
    &[&[scripted::method("getTotalLength", 0), scripted::method("getPointAtLength", 1)]],
)
.extends(&GRAPHICS);

static TEXT_CONTENT: Interface = Interface::new(
    "SVGTextContentElement",
    &[&[method("getComputedTextLength", 0, |c| {
        c.ret(c.metrics(c.node()?).unwrap_or_default().content_box.width())
    })]],
)
.extends(&GRAPHICS);

const ROOT: &[Member] = &[
    scripted::function("createSVGLength", 0),
    scripted::function("createSVGMatrix", 0),
    scripted::function("createSVGPoint", 0),
    scripted::function("createSVGRect", 0),
    scripted::function("createSVGTransform", 0),
    scripted::function("createSVGTransformFromMatrix", 1),
];

const POINTS: &[Member] = animated!(points animatedPoints);

const fn tag(
    tag: &'static str,
    name: &'static str,
    parent: &'static Interface,
    members: &'static [&'static [Member]],
) -> (&'static str, Interface) {
    (tag, Interface::new(name, members).extends(parent))
}

static BY_TAG: &[(&str, Interface)] = &[
    tag("a", "SVGAElement", &GRAPHICS, &[HREF, animated!(target)]),
    tag("circle", "SVGCircleElement", &GEOMETRY, &[animated!(cx cy r)]),
    tag("ellipse", "SVGEllipseElement", &GEOMETRY, &[animated!(cx cy rx ry)]),
    tag("foreignObject", "SVGForeignObjectElement", &GRAPHICS, &[BOX]),
    tag("g", "SVGGElement", &GRAPHICS, &[]),
    tag("image", "SVGImageElement", &GRAPHICS, &[BOX, HREF, animated!(preserveAspectRatio)]),
    tag("line", "SVGLineElement", &GEOMETRY, &[animated!(x1 y1 x2 y2)]),
    tag("path", "SVGPathElement", &GEOMETRY, &[]),
    tag("polygon", "SVGPolygonElement", &GEOMETRY, &[POINTS]),
    tag("polyline", "SVGPolylineElement", &GEOMETRY, &[POINTS]),
    tag("rect", "SVGRectElement", &GEOMETRY, &[BOX, animated!(rx ry)]),
    tag("script", "SVGScriptElement", &SVG_ELEMENT, &[HREF, &[reflect::string("type")]]),
    tag("style", "SVGStyleElement", &SVG_ELEMENT, &[&[scripted::getter("sheet")]]),
    tag("svg", "SVGSVGElement", &GRAPHICS, &[BOX, VIEW, ROOT]),
    tag("symbol", "SVGSymbolElement", &GRAPHICS, &[VIEW]),
    tag("text", "SVGTextElement", &TEXT_CONTENT, &[animated!(x y dx dy)]),
    tag("textPath", "SVGTextPathElement", &TEXT_CONTENT, &[HREF, animated!(startOffset)]),
    tag("tspan", "SVGTSpanElement", &TEXT_CONTENT, &[animated!(x y dx dy)]),
    tag("use", "SVGUseElement", &GRAPHICS, &[BOX, HREF]),
];

pub(super) fn interfaces() -> impl Iterator<Item = &'static Interface> {
    BY_TAG.iter().map(|it| &it.1).chain([&SVG_ELEMENT, &GRAPHICS, &GEOMETRY, &TEXT_CONTENT])
}

pub(crate) fn svg_interface(tag: &str) -> &'static Interface {
    let otherwise = if matches!(tag, "defs" | "switch") { &GRAPHICS } else { &SVG_ELEMENT };
    BY_TAG.iter().find(|it| it.0 == tag).map_or(otherwise, |it| &it.1)
}
