//! Usvg leaves out text whose font it cannot find, and its generic families are often not installed.
//! So a picture with text is read again, with fonts that exist and the page's size and colour.

use std::sync::{Arc, OnceLock};

use anyrender_svg::usvg::Options;
use anyrender_svg::usvg::fontdb::Database;
use blitz_dom::Node;
use blitz_dom::node::{ImageData, SpecialElementData, SvgImageData};
use jsloop_dom::Dom;
use style_traits::ToCss;

use crate::fonts::Fonts;
use crate::mirror::Mirror;

static DATABASE: OnceLock<Arc<Database>> = OnceLock::new();

fn with_generic_families(system: &Database, fonts: &mut Fonts) -> Arc<Database> {
    let ([sans_serif, serif, monospace], mut database) = (fonts.generic_names(), system.clone());
    database.set_sans_serif_family(sans_serif);
    database.set_serif_family(serif);
    database.set_monospace_family(monospace);
    Arc::new(database)
}

fn read_again(picture: &mut Node, fonts: &mut Fonts) -> Option<()> {
    let used = picture.element_data()?.svg_data()?.fontdb();
    let database = DATABASE.get_or_init(|| with_generic_families(used, fonts));
    let style = picture.primary_styles().filter(|_| !Arc::ptr_eq(used, database))?.clone();
    let options = Options {
        fontdb: database.clone(),
        font_size: style.clone_font_size().computed_size().px(),
        style_sheet: Some(format!("svg {{ color: {} }}", style.clone_color().to_css_string())),
        ..Options::default()
    };
    let svg = SvgImageData::from_data(picture.outer_html().as_bytes(), &options).ok()?;
    picture.element_data_mut()?.special_data =
        SpecialElementData::Image(Box::new(ImageData::Svg(svg)));
    Some(())
}

impl Mirror {
    /// Called after layout, which reads the pictures that have changed.
    pub(crate) fn restore_svg_text(&mut self, dom: &Dom, fonts: &mut Fonts) {
        self.pictures.retain(|it| self.to_blitz.contains_key(it));
        for &picture in &self.pictures {
            let has_text = dom
                .descendant_elements(picture)
                .any(|it| dom.element(it).is_some_and(|it| &*it.name.local == "text"));
            self.blitz
                .get_node_mut(self.to_blitz[&picture])
                .filter(|_| has_text)
                .and_then(|it| read_again(it, fonts));
        }
    }
}
