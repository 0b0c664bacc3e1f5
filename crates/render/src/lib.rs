//! Turns a node tree into geometry and pixels.
//!
//! ```text
//!  Dom ── changes ──> mirror (Blitz: style, layout) ──> Picture ──> Rasterizer ──> Bitmap
//!  Canvas, Image ───────^                               (may cross threads)
//! ```
//!
//! The mirror is a cache. It is made at first need, and made again if Blitz panics.

pub mod canvas;
mod fonts;
mod images;
mod inline_style;
mod mirror;
mod raster;
mod renderer;
mod sheets;
#[cfg(test)]
mod tests;

pub use images::Image;
pub use inline_style::{InlineStyle, is_css_property};
pub use raster::{Bitmap, Picture, Rasterizer};
pub use renderer::{ReadResource, RenderError, Renderer, Viewport};
pub use sheets::Sheet;
