//! Nodes, by their handles or by their backend ids.

use std::path::PathBuf;

use jsloop::control::{BoxModel, Hand, NodeName, Quad};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Handler::{Patient, Task};
use super::{Call, Methods, NO_FRAME};
use crate::protocol::{Failure, Outcome, done, without_nulls};

pub(super) const METHODS: Methods = &[
    ("DOM.describeNode", Task(describe_node)),
    ("DOM.getBoxModel", Patient(box_model)),
    (
        "DOM.getContentQuads",
        Patient(|call, hand| {
            Ok(
                json!({ "quads": hand.quads_of(node_of(call)?)?.into_iter().map(in_json).collect::<Value>() }),
            )
        }),
    ),
    (
        "DOM.getFrameOwner",
        Task(|call, hand| {
            Ok(json!({ "backendNodeId": hand.owner_of(call.frame()?).ok_or(NO_FRAME)? }))
        }),
    ),
    (
        "DOM.resolveNode",
        Task(|call, hand| {
            Ok(
                json!({ "object": hand.resolve(node_of(call)?, call.optional("executionContextId")?)? }),
            )
        }),
    ),
    (
        "DOM.scrollIntoViewIfNeeded",
        Patient(|call, hand| {
            hand.scroll_into_view(
                node_of(call)?,
                call.optional::<Area>("rect")?.map(Area::corner_and_size),
            )?;
            done()
        }),
    ),
    (
        "DOM.setFileInputFiles",
        Patient(|call, hand| {
            hand.set_files(node_of(call)?, &call.get::<Vec<PathBuf>>("files")?)?;
            done()
        }),
    ),
];

/// In CSS pixels.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct Area {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

impl Area {
    pub(super) fn corner_and_size(self) -> [(f64, f64); 2] {
        [(self.x, self.y), (self.width, self.height)]
    }
}

pub(super) fn node_of(call: &Call) -> Result<NodeName, Failure> {
    match call.optional("backendNodeId")? {
        Some(number) => Ok(NodeName::Number(number)),
        None => call.handle().map(NodeName::Handle),
    }
}

fn in_json(quad: Quad) -> Value {
    quad.into_iter().flat_map(|point| [point.x, point.y]).collect()
}

fn describe_node(call: &mut Call, hand: &mut Hand) -> Outcome {
    let facts = hand.facts_of(node_of(call)?)?;
    let frame = facts.frame.and_then(|number| Some(call.state().frames.get(&number)?.id.clone()));
    let node = json!({
        "nodeId": 0, "backendNodeId": facts.number, "nodeType": facts.node_type, "nodeName": facts.node_name, "frameId": frame,
    });
    Ok(json!({ "node": without_nulls(node) }))
}

fn box_model(call: &mut Call, hand: &mut Hand) -> Outcome {
    let BoxModel { border, padding, content, size } = hand.box_model_of(node_of(call)?)?;
    let [border, padding, content] = [border, padding, content].map(in_json);
    let [width, height] = [size.0, size.1].map(|side| side.round() as u32);
    Ok(
        json!({ "model": { "border": border, "padding": padding, "content": content, "width": width, "height": height } }),
    )
}
