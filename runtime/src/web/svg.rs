//! <https://svgwg.org/svg2-draft/types.html>

use crate::dom::ELEMENT;
use crate::html::{GLOBAL_EVENT_HANDLERS, HTML_OR_SVG};
use crate::script_apis::scripted;
use crate::webidl::{Interface, getter, method};

pub(super) static SVG_ELEMENT: Interface = Interface::new(
    "SVGElement",
    &[
        HTML_OR_SVG,
        GLOBAL_EVENT_HANDLERS,
        &[
            getter("ownerSVGElement", |c| {
                c.read(|dom, node| {
                    dom.inclusive_ancestors(node)
                        .skip(1)
                        .find(|&it| dom.element(it).is_some_and(|it| &*it.name.local == "svg"))
                })
            }),
            scripted::getter("className"),
        ],
    ],
)
.extends(&ELEMENT);

pub(super) static SVG_GRAPHICS_ELEMENT: Interface = Interface::new(
    "SVGGraphicsElement",
    &[&[
        method("getBBox", 0, |c| {
            super::dom_rect(c.metrics(c.node()?).unwrap_or_default().content_box, c)
        }),
        scripted::method("getScreenCTM", 0),
        scripted::getter("transform"),
    ]],
)
.extends(&SVG_ELEMENT);

pub(super) static SVG_GEOMETRY_ELEMENT: Interface = Interface::new(
    "SVGGeometryElement",
    &[&[scripted::method("getTotalLength", 0), scripted::method("getPointAtLength", 1)]],
)
.extends(&SVG_GRAPHICS_ELEMENT);

pub(super) static SVG_TEXT_ELEMENT: Interface = Interface::new(
    "SVGTextContentElement",
    &[&[method("getComputedTextLength", 0, |c| {
        c.ret(c.metrics(c.node()?).unwrap_or_default().content_box.width())
    })]],
)
.extends(&SVG_GRAPHICS_ELEMENT);

pub(super) static SVG_SVG_ELEMENT: Interface = Interface::new(
    "SVGSVGElement",
    &[&[
        method("createSVGPoint", 0, |c| c.construct_export("DOMPoint", &[])),
        method("createSVGMatrix", 0, |c| c.construct_export("DOMMatrix", &[])),
        method("createSVGRect", 0, |c| c.construct_export("DOMRect", &[])),
        scripted::getter("viewBox"),
        scripted::getter("width"),
        scripted::getter("height"),
    ]],
)
.extends(&SVG_GRAPHICS_ELEMENT);

pub(super) static SVG_SCRIPT_ELEMENT: Interface =
    Interface::new("SVGScriptElement", &[&[crate::html::reflect::string("type")]])
        .extends(&SVG_ELEMENT);

pub(crate) fn svg_interface(tag: &str) -> &'static Interface {
    match tag {
        "script" => &SVG_SCRIPT_ELEMENT,
        "svg" => &SVG_SVG_ELEMENT,
        "circle" | "ellipse" | "line" | "path" | "polygon" | "polyline" | "rect" => {
            &SVG_GEOMETRY_ELEMENT
        }
        "text" | "textPath" | "tspan" => &SVG_TEXT_ELEMENT,
        "a" | "defs" | "foreignObject" | "g" | "image" | "switch" | "use" => &SVG_GRAPHICS_ELEMENT,
        _ => &SVG_ELEMENT,
    }
}
