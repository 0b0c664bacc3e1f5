//! The texts that a page has run, and the author's places in them.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use boa_engine::Context;
use jsloop_engine::{CallSite, Frame, Location, SourceText};
use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use super::names::Origin;
use crate::outside::fetch::Access;
use crate::outside::places::name_from_page;
use crate::outside::source_map::{MappedScript, find_reference};
use crate::outside::watch::{File, Function, Place};

pub(crate) struct Files {
    page: Url,
    files: FxHashMap<Rc<str>, Arc<File>>,
    texts: FxHashSet<Arc<str>>,
    places: FxHashMap<Origin, Option<Place>>,
    written_places: FxHashMap<Origin, Option<Place>>,
    functions: FxHashMap<CallSite, Option<Arc<Function>>>,
}

impl Files {
    pub(super) fn new(page: Url) -> Self {
        let (files, texts, places, written_places, functions) = Default::default();
        Self { page, files, texts, places, written_places, functions }
    }

    pub(super) fn add_file(&mut self, url: &Rc<str>, text: &str) {
        // An iframe may load one page under ever new URLs.
        let text = self.texts.get(text).cloned().unwrap_or_else(|| text.into());
        self.texts.retain(|kept| Arc::strong_count(kept) > 1);
        self.texts.insert(text.clone());
        self.files.insert(url.clone(), Arc::new(File::new(url, text, &self.page)));
    }

    /// The script is all or part of a file that has been added.
    pub(super) fn note_source_map(&mut self, script: &SourceText, access: Arc<Access>) {
        let Some(reference) = find_reference(&script.text) else { return };
        let Place { file, line, column } = self.place_at(&script.start);
        let url = Url::parse(&file.url).ok().filter(|url| !url.cannot_be_a_base());
        let text =
            if *file.text == *script.text { file.text.clone() } else { (*script.text).into() };
        let url = url.unwrap_or_else(|| access.page.clone());
        file.add_script(MappedScript::new((url, text), (line, column), reference, access));
    }

    pub(crate) fn file(&self, url: &str) -> Option<Arc<File>> {
        self.files.get(url).cloned()
    }

    pub(crate) fn file_name(&self, url: &str) -> String {
        name_from_page(url, &self.page)
    }

    fn place_at(&mut self, &Location { ref url, line, column }: &Location) -> Place {
        if !self.files.contains_key(url) {
            self.add_file(url, "");
        }
        Place { file: self.files[url].clone(), line, column }
    }

    /// It reads no source map.
    pub(super) fn place(&mut self, origin: &Origin, js: &Context) -> Option<Place> {
        if let Some(known) = self.places.get(origin) {
            return known.clone();
        }
        let location = match origin {
            Origin::Call(site) => site.resolve(js),
            Origin::Text(location) => Some(location.clone()),
            Origin::Tag(_) => None,
        };
        let place = location.map(|location| self.place_at(&location));
        self.places.insert(origin.clone(), place.clone());
        place
    }

    pub(super) fn written_place(&mut self, origin: &Origin, js: &Context) -> Option<Place> {
        if let Some(known) = self.written_places.get(origin) {
            return known.clone();
        }
        let place = self.place(origin, js).map(|place| place.as_written());
        self.written_places.insert(origin.clone(), place.clone());
        place
    }

    pub(super) fn first_of_authors(
        &mut self,
        sites: impl Iterator<Item = CallSite>,
        js: &Context,
    ) -> Option<Origin> {
        let mut origins = sites.map(Origin::Call);
        origins.find(|origin| self.written_place(origin, js).is_some_and(|it| !it.file.is_library))
    }

    /// Takes the place of its name. `None` for a library's.
    pub(super) fn function(&mut self, site: &CallSite, js: &Context) -> Option<Arc<Function>> {
        if let Some(known) = self.functions.get(site) {
            return known.clone();
        }
        let function =
            self.place(&Origin::Call(site.clone()), js).map(|it| written(&site.function(), &it));
        let function = function.filter(|it| !it.place.file.is_library).map(Arc::new);
        self.functions.insert(site.clone(), function.clone());
        function
    }

    /// Each has the place that its frame is at. Those of libraries are left out, unless there are no others.
    pub(crate) fn authors_frames(&mut self, frames: &[Frame]) -> Vec<Function> {
        let mut all: Vec<_> =
            frames.iter().map(|it| written(&it.function, &self.place_at(&it.location))).collect();
        if all.iter().any(|it| !it.place.file.is_library) {
            all.retain(|it| !it.place.file.is_library);
        }
        all
    }

    pub(crate) fn library_parts(&mut self, script: &SourceText) -> Vec<Range<usize>> {
        let start = self.place_at(&script.start);
        let own_map = start.script().filter(|it| it.start() == (start.line, start.column));
        match start.file.is_library {
            true => std::iter::once(0..script.text.len()).collect(),
            false => own_map.map(|it| it.library_parts()).unwrap_or_default(),
        }
    }
}

fn written(name: &str, place: &Place) -> Function {
    let written = place.as_written();
    let name = match name {
        // That of a CommonJS module's wrapper, and of what `Function` makes.
        "anonymous" => String::new(),
        _ if written.file.is_library => name.into(),
        _ => place.written_name(name),
    };
    Function { name, place: written }
}
