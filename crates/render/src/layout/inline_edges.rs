//! Blitz ignores the margins, borders and padding of inline elements. While it lays out, each such
//! element has an empty inline block on either side, which takes their room.
//!
//! <https://drafts.csswg.org/css-inline/#inline-boxes>

use std::ops::Range;

use blitz_dom::{Node, NodeId as BlitzId, QualName, ns};
use parley::PositionedLayoutItem;
use rustc_hash::FxHashMap;
use style::properties::ComputedValues;
use style::properties::style_structs::Font;
use style::selector_parser::RestyleDamage;
use style::values::computed::{
    BorderSideWidth, BorderStyle, Display, Length, LengthPercentage, Margin,
};
use vello_cpu::kurbo::{Insets, Rect};

use crate::boxes::{self, Lines, resolve};
use crate::mirror::Mirror;

fn border_widths(style: &ComputedValues) -> Insets {
    let it = style.get_border();
    let width = |width: &BorderSideWidth, style: BorderStyle| {
        if style.none_or_hidden() { 0.0 } else { width.0.to_f64_px() }
    };
    Insets::new(
        width(&it.border_left_width, it.border_left_style),
        width(&it.border_top_width, it.border_top_style),
        width(&it.border_right_width, it.border_right_style),
        width(&it.border_bottom_width, it.border_bottom_style),
    )
}

/// A percentage counts as nothing, since the room is needed before its base is known.
pub(crate) fn inline_padding(style: &ComputedValues) -> Insets {
    let it = style.get_padding();
    let [left, top, right, bottom] =
        [&it.padding_left, &it.padding_top, &it.padding_right, &it.padding_bottom]
            .map(|it| resolve(&it.0, 0.0));
    Insets::new(left, top, right, bottom)
}

/// The room that it takes before its content and after.
fn edges(style: &ComputedValues) -> [f64; 2] {
    let margin =
        |it: &Margin| if let Margin::LengthPercentage(it) = it { resolve(it, 0.0) } else { 0.0 };
    let (margins, inner) = (style.get_margin(), border_widths(style) + inline_padding(style));
    [margin(&margins.margin_left) + inner.x0, margin(&margins.margin_right) + inner.x1]
}

pub(crate) fn has_edges(style: &ComputedValues) -> bool {
    edges(style) != [0.0; 2]
}

/// Whether it has a border or padding on any side.
pub(crate) fn has_insets(style: &ComputedValues) -> bool {
    border_widths(style) + inline_padding(style) != Insets::ZERO
}

fn make_spacer(mirror: &mut Mirror, parent: Option<BlitzId>, width: f64) -> BlitzId {
    let id = mirror
        .blitz
        .mutate()
        .create_element(QualName::new(None, ns!(html), "jsloop-edge".into()), Vec::new());
    let mut style = ComputedValues::clone(&ComputedValues::initial_values_with_font_override(
        Font::initial_values(),
    ));
    style.mutate_box().display = Display::InlineBlock;
    style.mutate_margin().margin_left =
        Margin::LengthPercentage(LengthPercentage::new_length(Length::new(width as f32)));
    if let Some(node) = mirror.blitz.get_node_mut(id) {
        node.parent = parent;
        let mut data = node.stylo_element_data_mut().ensure_init_mut();
        (data.styles.primary, data.damage) =
            (Some(style.into()), RestyleDamage::from_bits_retain(!0));
    }
    id
}

/// Brings the spacers up to date with the styles.
fn update_spacers(mirror: &mut Mirror) {
    let wanted = |&id: &BlitzId| {
        let node = mirror.blitz.get_node(id).filter(|it| it.is_element())?;
        let edges =
            edges(&*node.primary_styles().filter(|it| it.clone_display() == Display::Inline)?);
        (edges != [0.0; 2] && boxes::is_inline_box(node)).then_some((id, edges))
    };
    let wanted: FxHashMap<_, _> = mirror.to_blitz.values().filter_map(wanted).collect();
    let stale: Vec<_> =
        mirror.spacers.extract_if(|id, (edges, _)| wanted.get(id) != Some(edges)).collect();
    let new: Vec<_> =
        wanted.into_iter().filter(|(id, _)| !mirror.spacers.contains_key(id)).collect();
    for &(id, edges) in &new {
        let parent = mirror.blitz.get_node(id).and_then(|it| it.parent);
        let spacers = edges.map(|width| (width != 0.0).then(|| make_spacer(mirror, parent, width)));
        mirror.spacers.insert(id, (edges, spacers));
    }
    for spacer in stale.iter().flat_map(|it| it.1.1).flatten() {
        mirror.blitz.get_node_mut(spacer).into_iter().for_each(|it| it.parent = None);
        mirror.blitz.mutate().remove_and_drop_node(spacer);
    }
    for id in stale.iter().map(|it| it.0).chain(new.iter().map(|it| it.0)) {
        mirror
            .blitz
            .get_node_mut(id)
            .into_iter()
            .for_each(|it| it.insert_damage(RestyleDamage::from_bits_retain(!0)));
    }
}

/// The spacers are in the tree for no longer than this, so that no selector counts them.
pub(super) fn with_spacers(mirror: &mut Mirror, lay_out: impl FnOnce(&mut Mirror)) {
    update_spacers(mirror);
    let mut originals = FxHashMap::default();
    for id in mirror.spacers.keys() {
        let Some(parent) = mirror.blitz.get_node(*id).and_then(|it| it.parent) else { continue };
        if let Some(node) =
            mirror.blitz.get_node_mut(parent).filter(|_| !originals.contains_key(&parent))
        {
            let with_edges = |&child: &BlitzId| {
                let [start, end] = mirror.spacers.get(&child).map_or([None; 2], |it| it.1);
                [start, Some(child), end].into_iter().flatten()
            };
            let children = node.children.iter().flat_map(with_edges).collect();
            originals.insert(parent, std::mem::replace(&mut node.children, children));
        }
    }
    lay_out(mirror);
    for (parent, children) in originals {
        if let Some(node) = mirror.blitz.get_node_mut(parent) {
            node.children = children;
        }
    }
}

/// What an inline element has on a line, as high as its font.
fn content_area(node: &Node, lines: &Lines, index: usize) -> Option<Rect> {
    let (line, mut across, mut down) = (lines.get(index)?, None::<(f32, f32)>, None);
    for item in line.items() {
        let owner = node.tree().get(boxes::owner_of(&item));
        let mut around = owner
            .into_iter()
            .flat_map(boxes::inclusive_ancestors)
            .take_while(|it| !it.flags.is_inline_root() || Some(it.id) == owner.map(|it| it.id));
        if !around.any(|it| it.id == node.id) {
            continue;
        }
        let (start, end) = match &item {
            PositionedLayoutItem::GlyphRun(run) => {
                let font = run.run().font_metrics();
                if down.is_none() || run.style().brush.id == node.id {
                    down = Some((
                        run.baseline() - font.ascent.round(),
                        run.baseline() + font.descent.round(),
                    ));
                }
                (run.offset(), run.offset() + run.advance())
            }
            PositionedLayoutItem::InlineBox(it) if it.kind == parley::InlineBoxKind::InFlow => {
                (it.x, it.x + it.width)
            }
            PositionedLayoutItem::InlineBox(_) => continue,
        };
        across = Some(across.map_or((start, end), |all| (all.0.min(start), all.1.max(end))));
    }
    let (left, right) = across?;
    let (top, bottom) = down.or_else(|| {
        let size =
            node.primary_styles()?.clone_font_size().computed_size().px() * lines.layout().scale();
        Some((
            line.metrics().baseline - (0.9 * size).round(),
            line.metrics().baseline + (0.22 * size).round(),
        ))
    })?;
    let (area, line_box) = (lines.rect([left, top, right, bottom]), lines.line_box(&line));
    // Spaces that hang at the end of the line are no part of it.
    Some(Rect { x1: area.x1.min(line_box.x1).max(area.x0), ..area })
}

/// On one line, in the space of the box that has the lines, and whether its first and last edges are there.
pub(crate) fn inline_border_box(
    node: &Node,
    lines: &Lines,
    index: usize,
) -> Option<(Rect, [bool; 2])> {
    let (area, style) = (content_area(node, lines, index)?, node.primary_styles()?);
    let ends = [index.checked_sub(1), Some(index + 1)]
        .map(|it| it.and_then(|it| content_area(node, lines, it)).is_none());
    let Insets { x0, y0, x1, y1 } = border_widths(&style) + inline_padding(&style);
    Some((area + Insets::new(x0 * f64::from(ends[0]), y0, x1 * f64::from(ends[1]), y1), ends))
}

/// From the first to the last line that each element is on.
fn line_spans(holder: &Node, lines: &Lines) -> FxHashMap<BlitzId, Range<usize>> {
    let mut spans = FxHashMap::<_, Range<usize>>::default();
    for (index, line) in lines.layout().lines().enumerate() {
        for owner in line.items().filter_map(|item| holder.tree().get(boxes::owner_of(&item))) {
            let is_within = |it: &&Node| !it.flags.is_inline_root() || it.id == owner.id;
            for around in boxes::inclusive_ancestors(owner).take_while(is_within) {
                spans.entry(around.id).or_insert(index..index).end = index + 1;
            }
        }
    }
    spans
}

/// One for each line that it is on.
pub(crate) fn inline_border_boxes(mirror: &Mirror, node: &Node) -> Vec<Rect> {
    let holder = node.inline_root_ancestor();
    let Some((holder, lines)) = holder.zip(holder.and_then(Lines::of)) else { return Vec::new() };
    let mut known = mirror.line_spans.borrow_mut();
    let spans = known.entry(holder.id).or_insert_with(|| line_spans(holder, &lines));
    let span = spans.get(&node.id).cloned().unwrap_or_default();
    span.filter_map(|index| Some(inline_border_box(node, &lines, index)?.0)).collect()
}
