//! usvg's tree for each outermost `<svg>`. One is made when it is asked for, unless its markup is as before.

use std::cell::RefCell;
use std::sync::Arc;

use jsloop_dom::{Dom, NodeId};
use resvg::usvg::{Options, Tree};
use rustc_hash::FxHashMap;
use vello_cpu::kurbo::{Affine, Rect};

use super::markup::Markup;
use super::smil::Smil;
use super::text_around;
use super::{id_of, picture_of};
use crate::fonts::fonts_for_svg;
use crate::images::path_lengths;
use crate::mirror::Mirror;
use crate::raster::skia::{affine, rect};

struct Entry {
    /// What it was made from, with the ids of its images' pixels.
    source: (String, Vec<usize>),
    tree: Option<Arc<Tree>>,
    is_fresh: bool,
}

#[derive(Default)]
pub(crate) struct Pictures {
    pub(crate) smil: Smil,
    entries: RefCell<FxHashMap<NodeId, Entry>>,
}

/// A shape's bounds in its own space, and the way from there to its picture's content box.
pub(crate) struct SvgShape {
    pub(crate) bounds: Rect,
    pub(crate) transform: Affine,
}

fn parse(markup: &Markup) -> Option<Arc<Tree>> {
    let loaded = markup.images.iter().filter_map(|(address, image, is_resized)| {
        Some((address.clone(), image.for_usvg(*is_resized)?))
    });
    let loaded: FxHashMap<_, _> = loaded.collect();
    // The host loads each image as it does an `<img>`. usvg's default is to open any local file.
    let mut options = Options::default();
    options.image_href_resolver.resolve_string =
        Box::new(move |address, _| loaded.get(address).cloned());
    if markup.has_text {
        options.fontdb = fonts_for_svg();
    }
    path_lengths::parse(markup.text.as_bytes(), &mut options).map(|it| it.tree)
}

impl Pictures {
    /// Called when anything may have changed. Those that were not asked for since the last call go.
    pub(crate) fn note_change(&mut self) {
        self.entries.get_mut().retain(|_, entry| std::mem::take(&mut entry.is_fresh));
    }

    /// Its space is the content box's.
    pub(crate) fn tree(&self, mirror: &Mirror, dom: &Dom, picture: NodeId) -> Option<Arc<Tree>> {
        let mut entries = self.entries.borrow_mut();
        let old = entries.remove(&picture);
        let entry = match old {
            Some(entry) if entry.is_fresh => entry,
            old => {
                let overrides = self.smil.values(dom, mirror, picture);
                let markup = Markup::of(mirror, dom, picture, &overrides, None)?;
                let source =
                    (markup.text.clone(), markup.images.iter().map(|it| it.1.identity()).collect());
                let tree = match old.filter(|it| it.source == source) {
                    Some(old) => old.tree,
                    None if markup.needs_bounds => parse(&Markup::of(
                        mirror,
                        dom,
                        picture,
                        &overrides,
                        parse(&markup).as_deref(),
                    )?),
                    None => parse(&markup),
                };
                Entry { source, tree, is_fresh: true }
            }
        };
        entries.entry(picture).or_insert(entry).tree.clone()
    }

    pub(crate) fn shape(&self, mirror: &Mirror, dom: &Dom, node: NodeId) -> Option<SvgShape> {
        let node = text_around(dom, node).unwrap_or(node);
        let tree = self.tree(mirror, dom, picture_of(dom, node)?)?;
        let shape = tree.node_by_id(&id_of(node, dom.element(node)?))?;
        Some(SvgShape {
            bounds: rect(shape.bounding_box()),
            transform: affine(shape.abs_transform()),
        })
    }
}
