//! Gives Blitz what style sheets name: imports, fonts and images.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use blitz_dom::BaseDocument;
use blitz_dom::net::{Resource as Decoded, ResourceLoadResponse};
use blitz_dom::node::{ImageData, Status};
use blitz_dom::util::ImageType;
use blitz_traits::net::{NetHandler, NetProvider, Request};
use url::Url;

use crate::css::imports::without_scope;
use crate::css::rewriting::for_blitz;
use crate::css::syntax::mentions;
use crate::images::animated::Film;
use crate::images::{GZIP, Image};

#[derive(Clone, Debug)]
pub enum Resource {
    Sheet(String),
    /// A font or an image.
    Bytes(Vec<u8>),
}

/// Gives what CSS refers to if it is at hand, and never waits. It is asked again in each layout for
/// what it has not given.
pub type ReadResource = Arc<dyn Fn(&Url) -> Option<Resource> + Send + Sync>;

pub(crate) struct Resources {
    read: ReadResource,
    /// What Blitz has asked for and not been given, with the bytes of any that may be SVG.
    owed: Mutex<Vec<(Url, Option<Resource>)>>,
    /// Whether any import has used `:has()`.
    pub(crate) has_relative_selector: AtomicBool,
    /// Images that may be animated, until they are taken.
    films: Mutex<Vec<(Url, Film)>>,
}

fn is_binary(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_err() && !bytes.starts_with(GZIP)
}

impl NetProvider for Resources {
    /// Blitz lets an SVG open local files, and does not say what it wants the bytes for. So it gets
    /// nothing that could be read as SVG, nor as CSS unless the host has found it to be a sheet.
    fn fetch(&self, _: usize, Request { url, .. }: Request, handler: Box<dyn NetHandler>) {
        let (url, scope) = without_scope(&url);
        match self.read(&url) {
            Some(Resource::Sheet(text)) => {
                let css = format!("/**/{}", for_blitz(&text, scope));
                handler.bytes(url.into(), css.into());
            }
            Some(Resource::Bytes(bytes)) if is_binary(&bytes) => {
                handler.bytes(url.into(), bytes.into());
            }
            resource => {
                let mut owed = self.owed();
                owed.retain(|earlier| earlier.0 != url);
                owed.push((url, resource));
            }
        }
    }
}

impl Resources {
    pub(crate) fn new(read: ReadResource) -> Arc<Self> {
        Arc::new(Self {
            read,
            owed: Mutex::default(),
            has_relative_selector: false.into(),
            films: Mutex::default(),
        })
    }

    fn read(&self, url: &Url) -> Option<Resource> {
        let resource = (self.read)(url)?;
        match &resource {
            Resource::Sheet(text) => {
                _ = self.has_relative_selector.fetch_or(mentions(text, ":has("), Relaxed)
            }
            Resource::Bytes(bytes) => {
                self.films().extend(Film::of(bytes).map(|film| (url.clone(), film)))
            }
        }
        Some(resource)
    }

    pub(crate) fn films(&self) -> MutexGuard<'_, Vec<(Url, Film)>> {
        self.films.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn owed(&self) -> MutexGuard<'_, Vec<(Url, Option<Resource>)>> {
        self.owed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Called after layout. Imports and fonts are asked for again when their sheet is next parsed.
    pub(crate) fn deliver_images(&self, blitz: &mut BaseDocument) {
        let owed = std::mem::take(&mut *self.owed());
        for (url, resource) in owed {
            match resource.or_else(|| self.read(&url)) {
                Some(Resource::Bytes(bytes)) => {
                    Image::decode(&bytes).into_iter().for_each(|it| show(blitz, &url, it.0));
                }
                Some(Resource::Sheet(_)) => {}
                None => self.owed().push((url, None)),
            }
        }
    }
}

fn show(blitz: &mut BaseDocument, url: &Url, image: ImageData) {
    let kind = ImageType::Background(0);
    let decoded = match image.clone() {
        ImageData::Raster(it) => {
            Decoded::Image(kind, it.width, it.height, it.data.data().to_vec().into())
        }
        ImageData::Svg(svg) => Decoded::Svg(kind, svg),
        ImageData::None => return,
    };
    // Blitz would give it to the layers that once asked, whatever they show by now. A failure makes it
    // forget those, and then the image only goes into its cache.
    for result in [Err(String::new()), Ok(decoded)] {
        let resolved_url = Some(url.to_string());
        let request_id = usize::MAX;
        blitz.load_resource(ResourceLoadResponse {
            request_id,
            node_id: None,
            resolved_url,
            result,
        });
    }
    let nodes: Vec<_> = blitz.tree().iter().map(|(_, node)| node.id).collect();
    for node in nodes {
        let Some(element) = blitz.get_node_mut(node).and_then(|it| it.element_data_mut()) else {
            continue;
        };
        let layers = element.background_images.iter_mut().chain(&mut element.mask_images);
        for layer in layers.flatten().filter(|layer| *layer.url == *url) {
            (layer.status, layer.image) = (Status::Ok, image.clone());
        }
    }
}
