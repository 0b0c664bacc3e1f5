//! The rendering update, style sheets, geometry and scrolling.

pub(crate) mod animation_events;
pub(crate) mod css_style;
pub(crate) mod geometry;
pub(crate) mod iframes;
pub(crate) mod layout_host;
pub(crate) mod media;
pub(crate) mod next_frame;
pub(crate) mod presenting;
pub(crate) mod screenshots;
pub(crate) mod scripted_sheets;
pub(crate) mod scrolling;
pub(crate) mod sheet_fetching;
pub(crate) mod sheet_resources;
pub(crate) mod sheet_waits;
pub(crate) mod smil;
pub(crate) mod smooth_scrolling;
pub(crate) mod stages;
pub(crate) mod style_sheets;
pub(crate) mod update;

use jsloop_render::parse_transform;

use self::animation_events::{ANIMATION_EVENT, TRANSITION_EVENT};
use self::css_style::CSS_STYLE_DECLARATION;
use self::layout_host::LAYOUT_HOST;
use crate::realm::api::{Api, Script};
use crate::realm::webidl::method;

/// <https://drafts.fxtf.org/geometry/>
pub(crate) static GEOMETRY: Api = Api {
    scripts: &[
        Script {
            text: include_str!("geometry.js"),
            globals: "DOMPoint DOMPointReadOnly DOMRect DOMRectList DOMRectReadOnly",
            internal: "rectList",
        },
        Script {
            text: include_str!("matrices.js"),
            globals: "DOMMatrix DOMMatrixReadOnly",
            internal: "matrixFrom",
        },
    ],
    host: &[&[method("parseTransform", 1, |c| {
        let numbers = parse_transform(&c.string(0)?).map(Vec::from);
        c.ret(numbers)
    })]],
    ..Api::NONE
};

pub(crate) static VIEW: Api = Api {
    interfaces: &[&ANIMATION_EVENT, &CSS_STYLE_DECLARATION, &TRANSITION_EVENT],
    members: &[&[
        method("getComputedStyle", 1, css_style::computed_style),
        method("scroll", 0, scrolling::scroll),
        method("scrollBy", 0, scrolling::scroll),
        method("scrollTo", 0, scrolling::scroll),
    ]],
    scripts: &[Script {
        text: include_str!("observations.js"),
        globals: "",
        internal: "Observations",
    }],
    host: &[LAYOUT_HOST],
    ..Api::NONE
};
