//! Turns a node tree into geometry and pixels.
//!
//! ```text
//!  Dom ── changes ──> mirror (Blitz: style, layout) ──> Picture ──> Rasterizer ──> Bitmap
//!  Canvas, Image ───────^                               (may cross threads)
//! ```
//!
//! The mirror is a cache. It is made at first need, and made again if Blitz panics.

mod animated_images;
mod animations;
mod boxes;
mod boxless_text;
pub mod canvas;
mod cascade;
mod clips;
mod controls;
mod css_text;
mod empty_lines;
mod filter_styles;
mod filters;
mod fonts;
mod geometry;
mod gradient_stops;
mod hit_test;
mod image_maps;
mod images;
mod inline_style;
mod media_features;
mod mentioned;
mod mirror;
mod moves;
mod omissions;
mod overlay;
mod padded_inlines;
mod painted_styles;
mod painting_order;
mod pointer_states;
mod raster;
mod references;
mod renderer;
mod resources;
mod scene;
mod scrolling;
mod sheets;
mod stand_ins;
mod svg;
mod svg_hits;
mod svg_images;
mod svg_rereading;
#[cfg(test)]
mod tests;
mod vello;

pub use animated_images::is_animated_image;
pub use animations::{AnimationEvent, AnimationKind, CssAnimation, Outlook};
pub use css_text::{Scope, split_rules};
pub use geometry::BoxMetrics;
pub use images::Image;
pub use inline_style::{InlineStyle, computed_property_names, is_css_property, parse_transform};
pub use omissions::markers::notice_for_property;
pub use raster::{Bitmap, Picture, Rasterizer};
pub use references::{Reference, references};
pub use renderer::{RenderError, Renderer, Viewport, panic_message};
pub use resources::{ReadResource, Resource};
pub use sheets::Sheet;
