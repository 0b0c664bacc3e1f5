//! Turns a node tree into geometry and pixels.
//!
//! ```text
//!  Dom ── changes ──> mirror (Blitz: style, layout) ──> Picture ──> Rasterizer ──> Bitmap
//!  Canvas, Image ───────^                               (may cross threads)
//! ```
//!
//! The mirror is a cache. It is made at first need, and made again if Blitz panics.
//!
//! The parts, lowest first. Each uses only those that come before it.
//!
//! | Part | Job |
//! |---|---|
//! | `failure` | Errors, and panics that are turned into them |
//! | `css` | Reads and rewrites CSS, with no tree |
//! | `fonts` | The system's fonts |
//! | `images` | Decoded images and their pixels |
//! | `viewport` | The size and the scale at which a page is shown |
//! | `canvas` | The 2D canvas |
//! | `raster` | From a scene to pixels |
//! | `boxes` | Reads one of Blitz's boxes |
//! | `mirror` | The Blitz document that follows the page's tree |
//! | `animations` | CSS transitions, CSS animations and those of script |
//! | `layout` | Style and layout, their corrections, measures and scrolling |
//! | `painting` | Records the mirror as a scene |
//! | `hit_test` | What lies under a point, by CSS's order of painting |
//! | `omissions` | Finds what the page asked for and did not get |
//! | `renderer` | [`Renderer`], which owns a page's state and takes the steps in order |

pub mod animations;
mod boxes;
pub mod canvas;
mod css;
mod failure;
mod fonts;
mod hit_test;
mod images;
mod layout;
mod mirror;
mod omissions;
mod painting;
mod raster;
mod renderer;
mod viewport;

pub use css::inline_style::InlineStyle;
pub use css::markers::notice_for_property;
pub use css::media::{MediaQueryList, Medium, source_size};
pub use css::references::{Reference, references};
pub use css::sheet::{Scope, Sheet};
pub use css::stylo::{computed_property_names, is_css_property, parse_transform};
pub use css::syntax::split_rules;
pub use failure::{RenderError, panic_message};
pub use images::Image;
pub use images::animated::is_animated_image;
pub use layout::geometry::BoxMetrics;
pub use mirror::resources::{ReadResource, Resource};
pub use raster::picture::Picture;
pub use raster::{Bitmap, Rasterizer};
pub use renderer::Renderer;
pub use viewport::Viewport;
