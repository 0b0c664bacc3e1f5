//! The system's fonts, scanned when text is first laid out.

use std::sync::Arc;

use fontique::Blob;
use parley::{FontContext, LayoutContext};

#[derive(Default)]
pub(crate) struct Fonts(Option<(FontContext, LayoutContext<()>)>);

impl Fonts {
    pub(crate) fn get(&mut self) -> &mut (FontContext, LayoutContext<()>) {
        self.0.get_or_insert_with(|| {
            let mut fonts = FontContext::new();
            fonts.collection.register_fonts(Blob::new(Arc::new(blitz_dom::BULLET_FONT)), None);
            (fonts, LayoutContext::new())
        })
    }
}
