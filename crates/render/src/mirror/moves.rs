//! A frame in which boxes have only been given new transforms needs no style and no layout. The
//! matrices are written straight into the mirror, for painting alone, and taken back before Blitz
//! next does either.

use blitz_dom::{Node, NodeId as BlitzId, local_name};
use jsloop_dom::{Changes, Dom, NodeId};
use rustc_hash::FxHashMap;
use style::values::computed::Length;
use style::values::generics::transform::{Rotate, Scale, Translate};
use vello_cpu::kurbo::{Affine, Point, Rect};

use super::{Mirror, attribute};
use crate::css::stylo::parse_2d_transform;

/// Paint leaves out a box whose overflow is off the screen, so a moved box's ancestors get this one.
const EVERYWHERE: Rect = Rect::new(-1e7, -1e7, 1e7, 1e7);

/// What Blitz had worked out.
#[derive(Default)]
pub(super) struct Moves {
    transforms: FxHashMap<NodeId, (BlitzId, Option<Box<Affine>>)>,
    overflows: FxHashMap<BlitzId, Rect>,
}

/// A `style` attribute's text before its transform, that value, and the text after it.
fn split(style: &str) -> Option<[&str; 3]> {
    let (before, rest) = style.split_once("transform:")?;
    let (value, after) = rest.split_once(';').unwrap_or((rest, ""));
    let is_alone = (before.trim().is_empty() || before.trim_end().ends_with(';'))
        && !after.contains("transform:");
    is_alone.then_some([before, value, after])
}

/// In device pixels, and about the box's origin. `None` if anything else bears on it.
fn matrix(node: &Node, value: &str, scale: f64) -> Option<Affine> {
    let styles = node.primary_styles()?;
    let (own, ui, size) = (styles.get_box(), styles.get_ui(), node.final_layout().size);
    let is_plain = matches!(
        (&own.translate, &own.rotate, &own.scale),
        (Translate::None, Rotate::None, Scale::None)
    );
    // To gain or lose a transform changes what a box contains, and how it stacks.
    if !is_plain
        || own.transform.0.is_empty()
        || value.trim() == "none"
        || ui.specifies_transitions()
        || ui.specifies_animations()
    {
        return None;
    }
    let origin = &own.transform_origin;
    let [x, y] = [(&origin.horizontal, size.width), (&origin.vertical, size.height)]
        .map(|(it, side)| f64::from(it.resolve(Length::new(side)).px()));
    let moved =
        Affine::translate((x, y)) * parse_2d_transform(value)? * Affine::translate((-x, -y));
    Some(moved.with_translation(moved.translation() * scale))
}

fn are_close(a: Affine, b: Affine) -> bool {
    [Point::ZERO, Point::new(1.0, 0.0), Point::new(0.0, 1.0)]
        .iter()
        .all(|&it| (a * it).distance(b * it) < 1e-2)
}

fn new_matrix(mirror: &Mirror, dom: &Dom, node: NodeId, scale: f64) -> Option<(BlitzId, Affine)> {
    let (id, element) = (
        mirror.counterpart(node)?,
        dom.element(node).filter(|it| it.is_html() && !mirror.animated.is_animated(node))?,
    );
    let shown = mirror.blitz.get_node(id)?;
    let (old, new) =
        (split(shown.attr(local_name!("style"))?)?, split(element.attribute("style")?)?);
    // An important rule may be what decides.
    let is_in_force = || {
        matrix(shown, old[1], scale).is_some_and(|it| {
            are_close(it, shown.transform().as_deref().copied().unwrap_or_default())
        })
    };
    let is_move = (old[0], old[2]) == (new[0], new[2])
        && (mirror.moves.transforms.contains_key(&node) || is_in_force());
    Some((id, matrix(shown, new[1], scale).filter(|_| is_move)?))
}

/// Does nothing, and returns false, unless these changes are all moves.
pub(crate) fn move_boxes(mirror: &mut Mirror, dom: &Dom, changes: &Changes, scale: f64) -> bool {
    let Changes { removed, children, attributes, data, states } = changes;
    let as_move = |(node, name): &(NodeId, blitz_dom::QualName)| {
        (name.local == local_name!("style"))
            .then(|| Some((*node, new_matrix(mirror, dom, *node, scale)?)))?
    };
    let is_only_attributes = [removed, children, data, states].iter().all(|it| it.is_empty());
    let Some(moves) = is_only_attributes
        .then(|| attributes.iter().map(as_move).collect::<Option<Vec<_>>>())
        .flatten()
    else {
        return false;
    };
    for (node, (id, matrix)) in moves {
        let old = mirror
            .blitz
            .get_node_mut(id)
            .and_then(|it| it.transform_mut().replace(Box::new(matrix)));
        if !mirror.moves.transforms.contains_key(&node) {
            widen_ancestors(mirror, id);
        }
        mirror.moves.transforms.entry(node).or_insert((id, old));
    }
    true
}

fn widen_ancestors(mirror: &mut Mirror, id: BlitzId) {
    let Some(node) = mirror.blitz.get_node(id) else { return };
    for ancestor in [node.parent, node.layout_parent.get()].into_iter().flatten() {
        let is_new = |it: &&mut Node| {
            (it.is_element() || it.is_anonymous())
                && !mirror.moves.overflows.contains_key(&ancestor)
        };
        if let Some(node) = mirror.blitz.get_node_mut(ancestor).filter(is_new) {
            mirror
                .moves
                .overflows
                .insert(ancestor, std::mem::replace(node.scrollable_overflow_mut(), EVERYWHERE));
            widen_ancestors(mirror, ancestor);
        }
    }
}

/// Adds the moved boxes to the changes.
pub(super) fn take_back_moves(mirror: &mut Mirror, changes: &mut Changes) {
    let Moves { transforms, overflows } = std::mem::take(&mut mirror.moves);
    for (node, (id, old)) in transforms {
        changes.attributes.insert((node, attribute("style", "").name));
        if let Some(shown) = mirror.blitz.get_node_mut(id) {
            *shown.transform_mut() = old;
        }
    }
    for (id, old) in overflows {
        mirror
            .blitz
            .get_node_mut(id)
            .into_iter()
            .for_each(|it| *it.scrollable_overflow_mut() = old);
    }
}
