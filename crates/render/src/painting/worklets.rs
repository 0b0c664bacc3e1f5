//! The images that a page's script paints.
//!
//! <https://drafts.css-houdini.org/css-paint-api/#paint-notation>

use style::properties::{ComputedValues, PropertyDeclarationId, PropertyId};
use vello_cpu::kurbo::Size;

use crate::images::pixels::Pixels;

/// An image is painted again only when some of this changes.
#[derive(Clone, PartialEq)]
pub struct PaintRequest {
    pub name: String,
    /// In CSS pixels.
    pub size: Size,
    /// Those of the bitmap that is wanted.
    pub pixels: (u32, u32),
    /// Each name with its computed value, and whether that has a type.
    pub properties: Vec<(String, String, bool)>,
    /// The box that it is for.
    pub(super) owner: u64,
}

/// It is called while a picture is being made, and must not touch the page.
pub trait ImagePainter {
    /// `None` if nothing paints under that name.
    fn input_properties(&self, name: &str) -> Option<Vec<String>>;

    /// `None` is an invalid image.
    fn paint(&self, request: &PaintRequest) -> Option<Pixels>;
}

/// Names of no property are left out, and so are shorthands.
pub(super) fn values_of(style: &ComputedValues, names: Vec<String>) -> Vec<(String, String, bool)> {
    let value_of = |name: String| {
        let id = PropertyId::parse_enabled_for_all_content(&name).ok()?;
        let id = id.as_shorthand().err()?;
        let (name, is_typed) = match id {
            PropertyDeclarationId::Longhand(longhand) => (longhand.name().into(), true),
            PropertyDeclarationId::Custom(custom) => {
                let all = style.custom_properties();
                let value = all.inherited.get(custom).or(all.non_inherited.get(custom));
                (name, value.is_some_and(|value| value.as_universal().is_none()))
            }
        };
        Some((name, style.computed_value_to_string(id), is_typed))
    };
    names.into_iter().filter_map(value_of).collect()
}
