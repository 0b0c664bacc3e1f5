//! <https://html.spec.whatwg.org/multipage/images.html#list-of-available-images>

use std::io;
use std::rc::Rc;

use jsloop_render::Image;
use rustc_hash::FxHashMap;
use url::Url;

use crate::outside::fetch::{Credentials, FetchOptions, Mode, Response};

/// A page may make a new `data:` or `blob:` URL in every frame. Each time that such images have added
/// this many bytes, those that no element shows are dropped, as a browser's collector would do.
const MOST_BYTES_ADDED: usize = 8 << 20;

pub(crate) struct LoadedImage {
    pub(super) image: Image,
    /// Whether script must not read its pixels.
    pub(super) is_opaque: bool,
}

impl LoadedImage {
    pub(crate) fn decode(response: &Response) -> io::Result<Self> {
        Ok(Self {
            image: Image::decode(&response.body).map_err(io::Error::other)?,
            is_opaque: response.is_opaque,
        })
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Key(pub(super) Url, Mode, Credentials);

impl Key {
    pub(super) fn new(url: Url, options: &FetchOptions) -> Self {
        Self(url, options.mode, options.credentials)
    }
}

#[derive(Default)]
pub(super) struct AvailableImages {
    images: FxHashMap<Key, Rc<LoadedImage>>,
    bytes_added: usize,
}

impl AvailableImages {
    pub(super) fn get(&self, key: &Key) -> Option<Rc<LoadedImage>> {
        self.images.get(key).cloned()
    }

    pub(super) fn add(&mut self, key: Key, loaded: Rc<LoadedImage>) {
        if self.bytes_added > MOST_BYTES_ADDED {
            self.images.retain(|key, it| !key.0.cannot_be_a_base() || Rc::strong_count(it) > 1);
            self.bytes_added = 0;
        }
        if key.0.cannot_be_a_base() {
            let (width, height) = loaded.image.size();
            let pixels = (width as usize).saturating_mul(height as usize).min(MOST_BYTES_ADDED);
            self.bytes_added += key.0.as_str().len() + 4 * pixels + size_of::<(Key, LoadedImage)>();
        }
        self.images.insert(key, loaded);
    }
}
