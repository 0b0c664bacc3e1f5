//! Finds elements by role and name, for Puppeteer. Playwright brings its own way to.

use std::sync::mpsc::channel;

use jsloop::control::{Argument, Detail, Hand, NodeName, Receiver, Reply};
use serde_json::{Value, json};

use super::Handler::Patient;
use super::{Call, Methods, handle_named};
use crate::protocol::{Failure, Outcome};

pub(super) const METHODS: Methods = &[("Accessibility.queryAXTree", Patient(query))];

const QUERY: &str = include_str!("accessibility.js");

fn handle_in(described: &Value) -> Result<u64, Failure> {
    handle_named(described["objectId"].as_str().unwrap_or_default())
}

fn query(call: &mut Call, hand: &mut Hand) -> Outcome {
    let (root, wanted) = (
        call.handle()?,
        json!({ "role": call.text("role")?, "name": call.text("accessibleName")? }),
    );
    let (sender, results) = channel();
    let send = Box::new(move |result| drop(sender.send(result)));
    let reply =
        Reply { detail: Detail::Handle, awaits_promise: false, is_user_gesture: false, send };
    let arguments = vec![Argument::Handle(root), Argument::Json(wanted)];
    hand.call(QUERY.trim_end().trim_end_matches(';'), Receiver::Handle(root), arguments, reply);
    let result = results.try_recv().map_err(|_| "The query gave no result")??;
    if let Some(problem) = result["exceptionDetails"]["exception"]["description"].as_str() {
        return Err(problem.into());
    }
    let list = handle_in(&result["result"])?;
    let items = hand.properties(list)?;
    hand.release(list);
    let mut nodes = Vec::new();
    for found in items.as_array().into_iter().flat_map(|items| items.chunks_exact(3)) {
        let [element, role, name] = [0, 1, 2].map(|index| &found[index]["value"]);
        let number = hand.facts_of(NodeName::Handle(handle_in(element)?))?.number;
        hand.release(handle_in(element)?);
        nodes.push(json!({
            "nodeId": number.to_string(),
            "backendDOMNodeId": number,
            "ignored": false,
            "role": { "type": "role", "value": role["value"] },
            "name": { "type": "computedString", "value": name["value"] },
        }));
    }
    Ok(json!({ "nodes": nodes }))
}
