//! The interfaces of SVG elements. The values of their attributes are in the scripts beside this.
//!
//! <https://svgwg.org/svg2-draft/types.html>

mod animations;

use jsloop_render::canvas::{BezPath, along_path};

use self::animations::{ANIMATION_ELEMENT, TIME_CONTAINER, animated_value};
use crate::dom::element::ELEMENT;
use crate::html::elements::html_element::HTML_OR_SVG;
use crate::html::elements::reflect;
use crate::html::hooks::Hooks;
use crate::html::rendering::geometry::{dom_rect, metrics};
use crate::html::scripting::event_handlers::GLOBAL_EVENT_HANDLERS;
use crate::realm::api::{Api, Script};
use crate::realm::scripted;
use crate::realm::scripts::call_export;
use crate::realm::webidl::{Call, Interface, Member, Outcome, getter, method};

pub(crate) static API: Api = Api {
    more_interfaces: || interfaces().collect(),
    scripts: &[
        Script {
            text: include_str!("attributes.js"),
            globals: "SVGAnimatedString",
            internal: "animatedAttribute",
        },
        Script { text: include_str!("lists.js"), globals: "", internal: "svgLists" },
        Script {
            text: include_str!("shapes.js"),
            globals: "",
            internal: "getScreenCTM getTotalLength getPointAtLength",
        },
        Script {
            text: include_str!("transforms.js"),
            globals: "SVGMatrix SVGTransform",
            internal: "svgTransforms createSVGMatrix createSVGTransform \
                createSVGTransformFromMatrix",
        },
        Script {
            text: include_str!("values.js"),
            globals: "SVGLength SVGPoint SVGPreserveAspectRatio SVGRect",
            internal: "svgValues createSVGLength createSVGPoint createSVGRect",
        },
    ],
    host: &[&[
        method("alongPath", 2, |c| {
            let (path, distance) =
                (BezPath::from_svg(&c.string(0)?).unwrap_or_default(), c.double(1)?);
            let (point, length) = along_path(&path, distance);
            c.ret(vec![point.x, point.y, length])
        }),
        method("animatedValue", 2, animated_value),
    ]],
    install: |scope| scope.state::<Hooks>().svg_interface = Some(svg_interface),
    ..Api::NONE
};

/// Members that each give a live object for the attribute of that name.
macro_rules! animated {
    ($($name:ident)*) => { &[$(getter(stringify!($name), animated_attribute)),*] };
}

fn animated_attribute(c: &mut Call) -> Outcome {
    c.same_object(|c| {
        let args = [c.this.clone(), c.ret(c.member)?];
        call_export(c, "animatedAttribute", &args)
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
                dom_rect(metrics(c, c.node()?).unwrap_or_default().content_box, c)
            }),
            scripted::method("getScreenCTM", 0),
        ],
    ],
)
.extends(&SVG_ELEMENT);

static GEOMETRY: Interface = Interface::new(
    "SVGGeometryElement",
    &[
        animated!(pathLength),
        &[scripted::method("getTotalLength", 0), scripted::method("getPointAtLength", 1)],
    ],
)
.extends(&GRAPHICS);

static TEXT_CONTENT: Interface = Interface::new(
    "SVGTextContentElement",
    &[&[method("getComputedTextLength", 0, |c| {
        c.ret(metrics(c, c.node()?).unwrap_or_default().content_box.width())
    })]],
)
.extends(&GRAPHICS);

static ANIMATION: Interface =
    Interface::new("SVGAnimationElement", &[ANIMATION_ELEMENT]).extends(&SVG_ELEMENT);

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
    tag("animate", "SVGAnimateElement", &ANIMATION, &[]),
    tag("animateMotion", "SVGAnimateMotionElement", &ANIMATION, &[]),
    tag("animateTransform", "SVGAnimateTransformElement", &ANIMATION, &[]),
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
    tag("set", "SVGSetElement", &ANIMATION, &[]),
    tag("style", "SVGStyleElement", &SVG_ELEMENT, &[]),
    tag("svg", "SVGSVGElement", &GRAPHICS, &[BOX, VIEW, ROOT, TIME_CONTAINER]),
    tag("symbol", "SVGSymbolElement", &GRAPHICS, &[VIEW]),
    tag("text", "SVGTextElement", &TEXT_CONTENT, &[animated!(x y dx dy)]),
    tag("textPath", "SVGTextPathElement", &TEXT_CONTENT, &[HREF, animated!(startOffset)]),
    tag("tspan", "SVGTSpanElement", &TEXT_CONTENT, &[animated!(x y dx dy)]),
    tag("use", "SVGUseElement", &GRAPHICS, &[BOX, HREF]),
];

pub(crate) fn interfaces() -> impl Iterator<Item = &'static Interface> {
    BY_TAG.iter().map(|it| &it.1).chain([
        &SVG_ELEMENT,
        &GRAPHICS,
        &GEOMETRY,
        &TEXT_CONTENT,
        &ANIMATION,
    ])
}

pub(crate) fn svg_interface(tag: &str) -> &'static Interface {
    let otherwise = if matches!(tag, "defs" | "switch") { &GRAPHICS } else { &SVG_ELEMENT };
    BY_TAG.iter().find(|it| it.0 == tag).map_or(otherwise, |it| &it.1)
}
