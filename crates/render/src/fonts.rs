//! The system's fonts, scanned when text is first laid out.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use fontique::{
    Blob, Collection, FontInfoOverride, FontStyle, FontWeight, GenericFamily, Script, SourceCache,
};
use parley::{FontContext, LayoutContext};
use resvg::usvg::fontdb::{Database, FaceInfo, Source};
use skrifa::FontRef;
use skrifa::raw::TableProvider;

/// Names that pages count on, and last a free family with the same metrics. Chromium's generic
/// families are these, where a system's own may be much wider.
const STAND_INS: [(Option<GenericFamily>, [&str; 3]); 3] = [
    (Some(GenericFamily::SansSerif), ["Arial", "Helvetica", "Liberation Sans"]),
    (Some(GenericFamily::Serif), ["Times New Roman", "Times", "Liberation Serif"]),
    (None, ["Courier New", "Courier", "Liberation Mono"]),
];

#[derive(Default)]
pub struct Fonts(Option<(FontContext, LayoutContext<()>)>);

pub fn is_font(bytes: &[u8]) -> bool {
    let decoded = blitz_dom::decode_font_bytes(bytes);
    FontRef::from_index(&decoded, 0).is_ok_and(|font| font.cmap().is_ok())
}

impl Fonts {
    /// For where there are no sheets to bring a font in. The weight and the style are as CSS has them.
    pub fn add(&mut self, bytes: &[u8], family: &str, weight: &str, style: &str) {
        let described = FontInfoOverride {
            family_name: Some(family),
            weight: FontWeight::parse_css(weight),
            style: FontStyle::parse_css(style),
            ..Default::default()
        };
        let decoded = blitz_dom::decode_font_bytes(bytes).into_owned();
        self.get().0.collection.register_fonts(decoded.into(), Some(described));
    }

    pub(crate) fn get(&mut self) -> &mut (FontContext, LayoutContext<()>) {
        self.0.get_or_insert_with(|| {
            let collection = SYSTEM_FONTS.get_or_init(scan).clone();
            let mut fonts = FontContext { collection, source_cache: SourceCache::default() };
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

/// Each page takes a copy, to which it adds its own. `explore` makes thousands of pages.
static SYSTEM_FONTS: OnceLock<Collection> = OnceLock::new();

fn scan() -> Collection {
    let mut fonts = FontContext::new();
    fonts.collection.register_fonts(Blob::new(Arc::new(blitz_dom::BULLET_FONT)), None);
    STAND_INS.into_iter().for_each(|(generic, names)| _ = add_stand_in(&mut fonts, generic, names));
    fall_back_as_chromium_does(&mut fonts);
    fonts.collection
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
    // The system's own choices follow these. Some of those have emoji, in black and white.
    let emoji = collection.generic_families(GenericFamily::Emoji).next();
    collection.set_generic_families(generic?, [family.id()].into_iter().chain(emoji));
    Some(())
}

/// Text in a font that is not there is set in the serif one. The system's first choice may be any face.
fn fall_back_as_chromium_does(FontContext { collection, .. }: &mut FontContext) {
    let serif = collection.generic_families(GenericFamily::Serif).next();
    let families: Vec<_> = serif.into_iter().chain(collection.family_id("DejaVu Sans")).collect();
    for script in [b"Latn", b"Grek", b"Cyrl"] {
        collection.set_fallbacks(Script::from_bytes(*script), families.iter().copied());
    }
}

/// usvg has a list of fonts of its own.
static SVG_FONTS: OnceLock<Arc<Database>> = OnceLock::new();

/// A font's file, which is read at first need and then kept.
struct KeptFile(PathBuf, OnceLock<Vec<u8>>);

impl AsRef<[u8]> for KeptFile {
    fn as_ref(&self) -> &[u8] {
        self.1.get_or_init(|| std::fs::read(&self.0).unwrap_or_default())
    }
}

/// usvg maps a font's file anew for each text and each glyph.
fn keep_files(database: &mut Database, families: [&String; 3]) {
    let is_usual = |face: &&FaceInfo| face.families.iter().any(|it| families.contains(&&it.0));
    for face in database.faces().filter(is_usual).cloned().collect::<Vec<_>>() {
        if let Source::File(path) = &face.source {
            let source = Source::Binary(Arc::new(KeptFile(path.clone(), OnceLock::new())));
            database.remove_face(face.id);
            database.push_face_info(FaceInfo { source, ..face });
        }
    }
}

pub(crate) fn fonts_for_svg() -> Arc<Database> {
    let scan = || {
        let ([sans_serif, serif, monospace], mut database) =
            (Fonts::default().generic_names(), Database::new());
        database.load_system_fonts();
        keep_files(&mut database, [&sans_serif, &serif, &monospace]);
        database.set_sans_serif_family(sans_serif);
        database.set_serif_family(serif);
        database.set_monospace_family(monospace);
        Arc::new(database)
    };
    SVG_FONTS.get_or_init(scan).clone()
}
