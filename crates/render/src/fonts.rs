//! The system's fonts, scanned when text is first laid out.

use std::sync::{Arc, OnceLock};

use anyrender_svg::usvg::fontdb::Database;
use fontique::{Blob, FontInfoOverride, GenericFamily};
use parley::{FontContext, LayoutContext};

/// Names that pages count on, and last a free family with the same metrics. Chromium's generic
/// families are these, where a system's own may be much wider.
const STAND_INS: [(Option<GenericFamily>, [&str; 3]); 3] = [
    (Some(GenericFamily::SansSerif), ["Arial", "Helvetica", "Liberation Sans"]),
    (Some(GenericFamily::Serif), ["Times New Roman", "Times", "Liberation Serif"]),
    (None, ["Courier New", "Courier", "Liberation Mono"]),
];

#[derive(Default)]
pub(crate) struct Fonts(Option<(FontContext, LayoutContext<()>)>);

impl Fonts {
    pub(crate) fn get(&mut self) -> &mut (FontContext, LayoutContext<()>) {
        self.0.get_or_insert_with(|| {
            let mut fonts = FontContext::new();
            fonts.collection.register_fonts(Blob::new(Arc::new(blitz_dom::BULLET_FONT)), None);
            STAND_INS
                .into_iter()
                .for_each(|(generic, names)| _ = add_stand_in(&mut fonts, generic, names));
            // So that canvases see the fonts that Blitz loads.
            fonts.collection.make_shared();
            (fonts, LayoutContext::new())
        })
    }

    /// The families that stand for sans-serif, serif and monospace.
    fn generic_names(&mut self) -> [String; 3] {
        let collection = &mut self.get().0.collection;
        [GenericFamily::SansSerif, GenericFamily::Serif, GenericFamily::Monospace].map(|generic| {
            let family = collection.generic_families(generic).next();
            family.and_then(|it| collection.family_name(it)).unwrap_or_default().into()
        })
    }
}

fn add_stand_in(
    fonts: &mut FontContext,
    generic: Option<GenericFamily>,
    names: [&str; 3],
) -> Option<()> {
    let FontContext { collection, source_cache } = fonts;
    let family = names.iter().find_map(|name| collection.family_by_name(name))?;
    for name in names {
        if collection.family_id(name).is_none() {
            for data in family.fonts().iter().filter_map(|font| font.load(Some(source_cache))) {
                collection.register_fonts(
                    data,
                    Some(FontInfoOverride { family_name: Some(name), ..Default::default() }),
                );
            }
        }
    }
    // The system's own choices follow this one.
    collection.set_generic_families(generic?, [family.id()].into_iter());
    Some(())
}

/// usvg has a list of fonts of its own.
static SVG_FONTS: OnceLock<Arc<Database>> = OnceLock::new();

fn with_generic_families(system: &Database, fonts: &mut Fonts) -> Arc<Database> {
    let ([sans_serif, serif, monospace], mut database) = (fonts.generic_names(), system.clone());
    database.set_sans_serif_family(sans_serif);
    database.set_serif_family(serif);
    database.set_monospace_family(monospace);
    Arc::new(database)
}

pub(crate) fn fonts_for_svg() -> Arc<Database> {
    let scan = || {
        let mut system = Database::new();
        system.load_system_fonts();
        with_generic_families(&system, &mut Fonts::default())
    };
    SVG_FONTS.get_or_init(scan).clone()
}

/// As [`fonts_for_svg`], where usvg has scanned the system already.
pub(crate) fn fonts_for_svg_from(system: &Database, fonts: &mut Fonts) -> &'static Arc<Database> {
    SVG_FONTS.get_or_init(|| with_generic_families(system, fonts))
}
