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
//! | `matrix` | Transforms in three dimensions |
//! | `raster` | From drawing commands to pixels, and filters |
//! | `images` | Decoded images and their pixels |
//! | `viewport` | The size and the scale at which a page is shown |
//! | `canvas` | The 2D canvas |
//! | `boxes` | Reads one of Blitz's boxes |
//! | `outlines`, `transforms` | What a box's style says of its shape and its place |
//! | `mirror` | The Blitz document that follows the page's tree |
//! | `animations` | CSS transitions, CSS animations and those of script |
//! | `layout` | Style and layout, their corrections, and scrolling |
//! | `svg` | Inline SVG, and its own animations |
//! | `text_places` | Where each character of a text node is |
//! | `geometry` | The measures of an element |
//! | `selection` | The areas that show the selection |
//! | `painting_order` | The parts of the page, back to front |
//! | `compositor` | Pictures, and their way to a bitmap |
//! | `painting` | Records the mirror as a picture |
//! | `hit_test` | What lies under a point |
//! | `omissions` | Finds what the page asked for and did not get |
//! | `renderer` | [`Renderer`], which owns a page's state and takes the steps in order |

pub mod animations;
mod boxes;
pub mod canvas;
mod compositor;
mod css;
mod failure;
mod fonts;
mod geometry;
mod hit_test;
mod images;
mod layout;
mod matrix;
mod mirror;
mod omissions;
mod outlines;
mod painting;
mod painting_order;
mod raster;
mod renderer;
mod selection;
mod svg;
mod text_places;
mod transforms;
mod viewport;

pub use compositor::live::Compositor;
pub use compositor::picture::{Handover, Picture};
pub use compositor::scroll_bars::ScrollBar;
pub use compositor::{Bitmap, Rasterizer};
pub use css::inline_style::InlineStyle;
pub use css::markers::notice_for_property;
pub use css::media::preferences::Preferences;
pub use css::media::{MediaQueryList, Medium, source_size};
pub use css::references::{Reference, references};
pub use css::sheet::{Scope, Sheet};
pub use css::stylo::{computed_property_names, is_css_property, parse_transform};
pub use css::syntax::split_rules;
pub use failure::{RenderError, panic_message};
pub use fonts::{Fonts, is_font};
pub use geometry::BoxMetrics;
pub use images::Image;
pub use matrix::Matrix;
pub use mirror::resources::{ReadResource, Resource};
pub use painting::worklets::{ImagePainter, PaintRequest};
pub use renderer::Renderer;
pub use svg::smil::{Smil, SmilEvent};
pub use viewport::{Beyond, Viewport};
