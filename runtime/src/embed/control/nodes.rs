//! What a driver can ask of a node, and do to it.

use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use jsloop_dom::NodeId;
use jsloop_render::canvas::Rect;
use serde_json::Value;

use super::scripts::NO_WORLD;
use super::{BoxModel, Detail, Hand, Quad};
use crate::agent::Scope;
use crate::dom::node::{node_name, node_type};
use crate::html::control::nodes::{
    box_model_of, bring_into_view, node_numbered, number_for, quads_of,
};
use crate::html::control::values::describe;
use crate::html::control::worlds::{in_world, with_handle};
use crate::html::input::deeds::upload;
use crate::html::navigation::navigable::Navigable;
use crate::html::navigation::tab::Tab;
use crate::outside::actions::Upload;
use crate::realm::wrappers::node_of;

#[derive(Clone, Copy)]
pub enum NodeName {
    Handle(u64),
    Number(u64),
}

pub struct NodeFacts {
    pub number: u64,
    pub node_type: u32,
    pub node_name: String,
    /// For an iframe, the frame within it. For a root element, the frame that it is in.
    pub frame: Option<u64>,
}

impl Hand<'_, '_> {
    /// Runs `steps` in the realm of the node's document.
    fn with_node<T>(
        &mut self,
        name: NodeName,
        steps: impl FnOnce(&mut Scope, NodeId) -> Result<T, String>,
    ) -> Result<T, String> {
        let value = match name {
            NodeName::Handle(handle) => {
                with_handle(self.0, handle, |_, _, value| value).ok_or(NO_WORLD)?
            }
            NodeName::Number(number) => {
                node_numbered(self.0, number).ok_or("No node with given id found")?
            }
        };
        let node = node_of(&value).ok_or("Object id doesn't reference a Node")?;
        self.0.in_realm_of(node, |scope| steps(scope, node))
    }

    /// As [`with_node`](Self::with_node), for one that must be in its window's document.
    fn with_shown_node<T>(
        &mut self,
        name: NodeName,
        steps: impl FnOnce(&mut Scope, NodeId) -> Option<T>,
    ) -> Result<T, String> {
        self.with_node(name, |scope, node| {
            let is_shown =
                scope.dom().is_in_page(node) && scope.dom()[node].document == scope.document();
            is_shown.then_some(()).ok_or("Node is detached from document")?;
            steps(scope, node).ok_or("Node does not have a layout object".into())
        })
    }

    pub fn facts_of(&mut self, name: NodeName) -> Result<NodeFacts, String> {
        self.with_node(name, |scope, node| {
            let number = number_for(scope, node);
            let dom = scope.dom();
            let is_root = dom.document_element(scope.document()) == Some(node);
            let frame =
                if is_root { Some(Navigable::of(scope)) } else { Tab::of(scope).content_of(node) };
            Ok(NodeFacts {
                number,
                node_type: node_type(&dom, node),
                node_name: node_name(&dom, node),
                frame: frame.map(|frame| frame.id),
            })
        })
    }

    /// Gives a handle in that world, or else in the page's own of the node's document.
    pub fn resolve(&mut self, name: NodeName, world: Option<u64>) -> Result<Value, String> {
        let (wrapper, own) = self.with_node(name, |scope, node| {
            Ok((scope.wrap(node).into(), Hand(scope).world_named("")))
        })?;
        let world = world.or(own).ok_or(NO_WORLD)?;
        in_world(self.0, world, |scope, world| describe(scope, world, &wrapper, Detail::Handle))
            .ok_or("Node with given id does not belong to the document")?
    }

    /// The number of the frame's iframe.
    pub fn owner_of(&mut self, frame: u64) -> Option<u64> {
        let iframe = self.navigable(frame)?.container?;
        Some(number_for(self.0, iframe))
    }

    pub fn quads_of(&mut self, name: NodeName) -> Result<Vec<Quad>, String> {
        self.with_shown_node(name, |scope, node| quads_of(scope, node))
    }

    pub fn box_model_of(&mut self, name: NodeName) -> Result<BoxModel, String> {
        self.with_shown_node(name, |scope, node| box_model_of(scope, node))
    }

    /// `part` has a corner, from that of the node's box, and a size.
    pub fn scroll_into_view(
        &mut self,
        name: NodeName,
        part: Option<[(f64, f64); 2]>,
    ) -> Result<(), String> {
        let part = part.map(|[corner, size]| Rect::from_origin_size(corner, size));
        self.with_shown_node(name, |scope, node| bring_into_view(scope, node, part))
    }

    pub fn set_files(&mut self, name: NodeName, paths: &[PathBuf]) -> Result<(), String> {
        let read = |path: &PathBuf| {
            let time = path.metadata().and_then(|it| it.modified()).ok();
            let since_epoch = time.and_then(|it| it.duration_since(UNIX_EPOCH).ok());
            let modified = since_epoch.map(|it| it.as_millis() as f64);
            let file = Upload::read(path).map(|file| Upload { modified, ..file });
            file.map_err(|cause| format!("cannot read {}: {cause}", path.display()))
        };
        // Playwright hides the error, and tries again.
        let files = paths
            .iter()
            .map(read)
            .collect::<Result<Vec<_>, _>>()
            .inspect_err(|problem| self.0.note_once(problem))?;
        self.with_node(name, |scope, node| {
            upload(scope, node, &files).map_err(|problem| format!("The node {problem}"))
        })
    }
}
