//! usvg ignores `pathLength`. So a picture that has one is read twice, and the second time each such
//! shape's dashes are scaled.
//!
//! <https://svgwg.org/svg2-draft/paths.html#PathLengthAttribute>

use std::fmt::Write;

use blitz_dom::node::SvgImageData;
use resvg::usvg::roxmltree::{Document, ParsingOptions};
use resvg::usvg::{self, Options, Tree};
use vello_cpu::kurbo::Shape;

/// Takes SVG as text, or compressed.
pub(crate) fn parse(bytes: &[u8], options: &mut Options) -> Option<SvgImageData> {
    let measured = str::from_utf8(bytes).ok().and_then(with_ids);
    let Some((text, shapes)) = measured else {
        return SvgImageData::from_data(bytes, options).ok();
    };
    let first = SvgImageData::from_data(text.as_bytes(), options).ok()?;
    let rules = shapes.iter().filter_map(|(id, length)| scaled_dashes(&first.tree, id, *length));
    options.style_sheet = Some(rules.collect());
    SvgImageData::from_data(text.as_bytes(), options).ok()
}

/// The text with an id for each shape that has a `pathLength`, and those ids with their lengths.
fn with_ids(text: &str) -> Option<(String, Vec<(String, f64)>)> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document =
        text.contains("pathLength").then(|| Document::parse_with_options(text, options))?.ok()?;
    let (mut marked, mut shapes, mut copied) = (String::new(), Vec::new(), 0);
    for shape in document.descendants() {
        let Some(given) = shape.attribute_node("pathLength") else { continue };
        let Some(length) = given.value().trim().parse().ok().filter(|it| *it > 0.0) else {
            continue;
        };
        let id =
            shape.attribute("id").map_or(format!("jsloop-measured-{}", shapes.len()), Into::into);
        if let Some(before) =
            text.get(copied..given.range().start).filter(|_| !shape.has_attribute("id"))
        {
            _ = write!(marked, "{before}id=\"{id}\" ");
            copied = given.range().start;
        }
        shapes.push((id, length));
    }
    Some((marked + &text[copied..], shapes))
}

fn first_path(node: &usvg::Node) -> Option<&usvg::Path> {
    match node {
        usvg::Node::Path(path) => Some(path),
        usvg::Node::Group(group) => group.children().iter().find_map(first_path),
        _ => None,
    }
}

fn scaled_dashes(tree: &Tree, id: &str, claimed: f64) -> Option<String> {
    let shape = first_path(tree.node_by_id(id)?)?;
    let (stroke, scale) =
        (shape.stroke()?, crate::raster::skia::path(shape.data()).perimeter(0.01) / claimed);
    let dashes: Vec<_> =
        stroke.dasharray()?.iter().map(|it| (f64::from(*it) * scale).to_string()).collect();
    let (dashes, offset) = (dashes.join(" "), f64::from(stroke.dashoffset()) * scale);
    Some(format!(
        "[id=\"{id}\"]{{stroke-dasharray:{dashes}!important;stroke-dashoffset:{offset}!important}}"
    ))
}
