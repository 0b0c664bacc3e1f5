//! Blitz's reading of an inline SVG falls short in two ways, and then it is read again. Text is left
//! out for want of usvg's generic fonts, and a picture with no `viewBox` is stretched to fit its box.

use std::sync::{Arc, OnceLock};

use anyrender_svg::usvg::Options;
use anyrender_svg::usvg::fontdb::Database;
use blitz_dom::Node;
use blitz_dom::node::{ImageData, SpecialElementData, SvgImageData};
use jsloop_dom::Dom;
use style_traits::ToCss;

use crate::fonts::Fonts;
use crate::mirror::{Mirror, attribute};

static DATABASE: OnceLock<Arc<Database>> = OnceLock::new();

fn with_generic_families(system: &Database, fonts: &mut Fonts) -> Arc<Database> {
    let ([sans_serif, serif, monospace], mut database) = (fonts.generic_names(), system.clone());
    database.set_sans_serif_family(sans_serif);
    database.set_serif_family(serif);
    database.set_monospace_family(monospace);
    Arc::new(database)
}

/// With the size of its box, if it has no `viewBox`, so that a unit is a pixel.
fn markup(picture: &mut Node, size: Option<[f32; 2]>) -> Option<String> {
    let attributes = &mut picture.element_data_mut()?.attrs;
    let original = attributes.clone();
    for (name, length) in ["width", "height"].into_iter().zip(size.into_iter().flatten()) {
        attributes.set(attribute(name, "").name, &length.to_string());
    }
    let markup = picture.outer_html();
    picture.element_data_mut()?.attrs = original;
    Some(markup)
}

fn read_again(
    picture: &mut Node,
    has_text: bool,
    has_view_box: bool,
    fonts: &mut Fonts,
) -> Option<()> {
    let (tree, layout) = (picture.element_data()?.svg_data()?, picture.final_layout());
    let size = Some([layout.content_box_width(), layout.content_box_height()])
        .filter(|it| !has_view_box && it.iter().all(|length| *length > 0.0));
    let database = DATABASE.get_or_init(|| with_generic_families(tree.fontdb(), fonts));
    let is_stretched = size.is_some_and(|it| it != [tree.size().width(), tree.size().height()]);
    let lacks_text = has_text && !Arc::ptr_eq(tree.fontdb(), database);
    let style = picture.primary_styles().filter(|_| is_stretched || lacks_text)?.clone();
    let options = Options {
        fontdb: database.clone(),
        font_size: style.clone_font_size().computed_size().px(),
        style_sheet: Some(format!("svg {{ color: {} }}", style.clone_color().to_css_string())),
        ..Options::default()
    };
    let svg = SvgImageData::from_data(markup(picture, size)?.as_bytes(), &options).ok()?;
    picture.element_data_mut()?.special_data =
        SpecialElementData::Image(Box::new(ImageData::Svg(svg)));
    Some(())
}

impl Mirror {
    /// Called after layout, which reads the pictures that have changed.
    pub(crate) fn reread_pictures(&mut self, dom: &Dom, fonts: &mut Fonts) {
        self.pictures.retain(|it| self.to_blitz.contains_key(it));
        for &picture in &self.pictures {
            let has_text = dom
                .descendant_elements(picture)
                .any(|it| dom.element(it).is_some_and(|it| &*it.name.local == "text"));
            self.blitz.get_node_mut(self.to_blitz[&picture]).and_then(|it| {
                read_again(it, has_text, dom.has_attribute(picture, "viewBox"), fonts)
            });
        }
    }
}
