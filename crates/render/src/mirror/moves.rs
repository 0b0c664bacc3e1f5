//! A frame in which boxes have only been given new transforms needs no style and no layout. The
//! matrices are written straight into the mirror, for painting and hit testing alone, and taken back before Blitz
//! next does either.

use blitz_dom::{Node, NodeId as BlitzId, local_name};
use jsloop_dom::{Changes, Dom, NodeId};
use rustc_hash::FxHashMap;
use style::values::computed::Length;
use style::values::generics::transform::{Rotate, Scale, Translate};
use vello_cpu::kurbo::{Affine, Point, Rect, Vec2};

use super::animated_styles::record_base_style;
use super::attributes::set_style;
use super::{Mirror, attribute};
use crate::css::stylo::parse_2d_transform;

/// Paint leaves out a box whose overflow is off the screen, so a moved box's ancestors get this one.
const EVERYWHERE: Rect = Rect::new(-1e7, -1e7, 1e7, 1e7);

/// With what Blitz had worked out.
#[derive(Default)]
pub(super) struct Moves {
    boxes: FxHashMap<NodeId, Moved>,
    overflows: FxHashMap<BlitzId, Rect>,
}

/// What a box was at its last styling.
struct Moved {
    id: BlitzId,
    transform: Option<Affine>,
    origin: Vec2,
    /// The text of its `style` attribute before its transform, and after.
    around: [String; 2],
    /// The transform that it has been given since, or else the one that it had.
    latest: String,
}

/// A `style` attribute's text before its transform, that value, and the text after it.
fn split(style: &str) -> Option<[&str; 3]> {
    let name = |colon: usize| Some((style[..colon].strip_suffix("transform")?, colon));
    let mut found = style.match_indices(':').filter_map(|(colon, _)| name(colon));
    let ((before, colon), other) = (found.next()?, found.next());
    let rest = &style[colon + 1..];
    let (value, after) = rest.split_once(';').unwrap_or((rest, ""));
    let is_alone =
        (before.trim().is_empty() || before.trim_end().ends_with(';')) && other.is_none();
    is_alone.then_some([before, value, after])
}

/// The origin of the box's transform. `None` if anything else than that property bears on its matrix.
fn origin_of(node: &Node) -> Option<Vec2> {
    let styles = node.primary_styles()?;
    let (own, ui, size) = (styles.get_box(), styles.get_ui(), node.final_layout().size);
    let is_plain = matches!(
        (&own.translate, &own.rotate, &own.scale),
        (Translate::None, Rotate::None, Scale::None)
    );
    // To gain a transform changes what a box contains, and how it stacks.
    if !is_plain
        || own.transform.0.is_empty()
        || ui.specifies_transitions()
        || ui.specifies_animations()
    {
        return None;
    }
    let origin = &own.transform_origin;
    let [x, y] = [(&origin.horizontal, size.width), (&origin.vertical, size.height)]
        .map(|(it, side)| f64::from(it.resolve(Length::new(side)).px()));
    Some(Vec2::new(x, y))
}

/// In device pixels. `None` if the box would lose its transform.
fn matrix(value: &str, origin: Vec2, scale: f64) -> Option<Affine> {
    let own = parse_2d_transform(value).filter(|_| !value.trim().eq_ignore_ascii_case("none"))?;
    let moved = Affine::translate(origin) * own * Affine::translate(-origin);
    Some(moved.with_translation(moved.translation() * scale))
}

fn are_close(a: Affine, b: Affine) -> bool {
    [Point::ZERO, Point::new(1.0, 0.0), Point::new(0.0, 1.0)]
        .iter()
        .all(|&it| (a * it).distance(b * it) < 1e-2)
}

impl Moved {
    fn new(mirror: &Mirror, node: NodeId, scale: f64) -> Option<Self> {
        let shown = mirror.shown(node)?;
        let (origin, transform) = (origin_of(shown)?, shown.transform().as_deref().copied());
        let [before, value, after] = split(shown.attr(local_name!("style"))?)?;
        // An important rule may be what decides.
        let is_in_force = are_close(matrix(value, origin, scale)?, transform.unwrap_or_default());
        let around = [before.into(), after.into()];
        is_in_force.then_some(Self {
            id: shown.id,
            transform,
            origin,
            around,
            latest: value.into(),
        })
    }
}

/// The box's new transform, as text and as a matrix.
fn prepare_move<'a>(
    mirror: &mut Mirror,
    dom: &'a Dom,
    node: NodeId,
    scale: f64,
) -> Option<(&'a str, Affine)> {
    let element =
        dom.element(node).filter(|it| it.is_html() && !mirror.animated.is_animated(node))?;
    if !mirror.moves.boxes.contains_key(&node) {
        let moved = Moved::new(mirror, node, scale)?;
        widen_ancestors(mirror, moved.id);
        mirror.moves.boxes.insert(node, moved);
    }
    let Moved { origin, around, .. } = &mirror.moves.boxes[&node];
    let [_, value, _] =
        split(element.attribute("style")?).filter(|it| [it[0], it[2]] == *around)?;
    Some((value, matrix(value, *origin, scale)?))
}

/// Moves nothing, and returns false, unless these changes are all moves.
pub(crate) fn move_boxes(mirror: &mut Mirror, dom: &Dom, changes: &Changes, scale: f64) -> bool {
    let Changes { removed, children, attributes, data, states } = changes;
    let is_only_style = [removed, children, data, states].iter().all(|it| it.is_empty())
        && attributes.iter().all(|(_, name)| name.local == local_name!("style"));
    let prepare = |(node, _): &(NodeId, _)| prepare_move(mirror, dom, *node, scale);
    let moves = is_only_style.then(|| attributes.iter().map(prepare).collect::<Option<Vec<_>>>());
    let Some(moves) = moves.flatten() else { return false };
    for ((node, _), (value, matrix)) in attributes.iter().zip(moves) {
        if let Some(moved) = mirror.moves.boxes.get_mut(node)
            && let Some(shown) = mirror.blitz.get_node_mut(moved.id)
        {
            value.clone_into(&mut moved.latest);
            **shown.transform_mut().get_or_insert_default() = matrix;
        }
    }
    true
}

/// Styles the boxes as they were last moved, since that is where a new transition starts from.
pub(crate) fn style_moved_boxes(mirror: &mut Mirror, run_style: impl FnOnce(&mut Mirror)) {
    let as_style = |(&node, moved): (&NodeId, &Moved)| {
        let Moved { id, around: [before, after], latest, .. } = moved;
        (node, *id, format!("{before}transform:{latest};{after}"))
    };
    let styles: Vec<_> = mirror.moves.boxes.iter().map(as_style).collect();
    if !styles.is_empty() {
        styles.iter().for_each(|(_, id, style)| set_style(mirror, *id, style));
        run_style(mirror);
        styles.iter().for_each(|(node, ..)| record_base_style(mirror, *node));
    }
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
    let Moves { boxes, overflows } = std::mem::take(&mut mirror.moves);
    for (node, Moved { id, transform, .. }) in boxes {
        changes.attributes.insert((node, attribute("style", "").name));
        if let Some(shown) = mirror.blitz.get_node_mut(id) {
            *shown.transform_mut() = transform.map(Box::new);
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
