//! An inline-level box whose width is a percentage counts as `auto` while a box around it is
//! measured to fit its content. Blitz takes that percentage of all the room there is. So a page
//! with such a box is laid out twice: to measure the box's container, and then with that width.
//!
//! <https://drafts.csswg.org/css-sizing-3/#cyclic-percentage-contribution>

use std::collections::BTreeMap;

use blitz_dom::{Node, NodeId as BlitzId, local_name};
use rustc_hash::FxHashMap;
use style::computed_values::box_sizing::T as BoxSizing;
use style::computed_values::flex_direction::T as FlexDirection;
use style::properties::ComputedValues;
use style::selector_parser::RestyleDamage;
use style::values::computed::{Length, LengthPercentage, MaxSize, Size};
use style::values::generics::NonNegative;
use style::values::specified::align::AlignFlags;
use style::values::specified::box_::{DisplayInside, DisplayOutside};

use crate::boxes;
use crate::mirror::Mirror;

/// As the user agent's sheet has it, for a field of the default `size`.
const FIELD_WIDTH_IN_EMS: f32 = 13.3;

/// Each level costs a layout.
const DEEPEST_LEVEL: usize = 2;

fn has_percentage_width(style: &ComputedValues) -> bool {
    matches!(&style.get_position().width, Size::LengthPercentage(it) if it.0.has_percentage())
}

/// Whether a flex or grid container asks how wide this item's content is.
fn is_measured_by(container: &ComputedValues, item: &ComputedValues) -> bool {
    let (outer, own) = (container.get_position(), item.get_position());
    let is_stretched = |own: AlignFlags, all: AlignFlags| {
        let chosen = if own == AlignFlags::AUTO { all } else { own };
        matches!(chosen.value(), AlignFlags::AUTO | AlignFlags::NORMAL | AlignFlags::STRETCH)
    };
    match (container.clone_display().inside(), outer.flex_direction) {
        (DisplayInside::Flex, FlexDirection::Row | FlexDirection::RowReverse) => true,
        (DisplayInside::Flex, _) => !is_stretched(own.align_self.0, outer.align_items.0),
        (DisplayInside::Grid, _) => {
            !is_stretched(own.justify_self.0, outer.justify_items.computed.0.0)
        }
        _ => false,
    }
}

fn boxes_around(node: &Node) -> impl Iterator<Item = &Node> {
    let around = boxes::inclusive_ancestors(node).skip(1);
    around.filter(|it| it.is_element() && !boxes::is_boxless(it) && !boxes::is_inline_box(it))
}

fn width_follows_content(node: &Node) -> bool {
    let Some(style) = node.primary_styles() else { return false };
    let parent = boxes_around(node).next();
    let fits_itself = match &style.get_position().width {
        Size::LengthPercentage(it) if !it.0.has_percentage() => return false,
        // Its containing block has its width before it is laid out.
        Size::LengthPercentage(_) if node.is_out_of_flow() => return false,
        Size::LengthPercentage(_) => false,
        Size::Auto => {
            let outer = parent.and_then(|it| it.primary_styles());
            node.is_out_of_flow()
                || style.clone_float().is_floating()
                || style.clone_display().outside() == DisplayOutside::Inline
                || style.clone_display().inside() == DisplayInside::Table
                || outer.is_some_and(|it| is_measured_by(&it, &style))
        }
        _ => true,
    };
    fits_itself || parent.is_some_and(width_follows_content)
}

/// The box's container, if that has no width until the box has been measured.
fn measured_container(node: &Node) -> Option<BlitzId> {
    let style = node.primary_styles().filter(|it| has_percentage_width(it))?;
    let is_atomic =
        style.clone_display().outside() == DisplayOutside::Inline && !boxes::is_inline_box(node);
    let container = boxes_around(node).next().filter(|_| is_atomic)?;
    width_follows_content(container).then_some(container.id)
}

fn pixels(width: f32) -> Size {
    Size::LengthPercentage(NonNegative(LengthPercentage::new_length(Length::new(width))))
}

fn take_natural_width(node: &Node, style: &mut ComputedValues) {
    let font_size = style.clone_font_size().computed_size().px();
    let kind = node.attr(local_name!("type")).unwrap_or_default();
    let is_field = matches!(boxes::tag_of(node), "input" | "textarea")
        && !matches!(kind, "submit" | "reset" | "button");
    let natural = if is_field { pixels(FIELD_WIDTH_IN_EMS * font_size) } else { Size::Auto };
    let sizes = style.mutate_position();
    // A replaced element can still be squeezed.
    if let Size::LengthPercentage(share) = std::mem::replace(&mut sizes.width, natural)
        && boxes::is_replaced(node)
        && matches!(sizes.max_width, MaxSize::None)
    {
        sizes.max_width = MaxSize::LengthPercentage(share);
    }
}

fn keep_width(node: &Node, style: &mut ComputedValues) {
    let sizes = style.mutate_position();
    let area = match sizes.box_sizing {
        BoxSizing::BorderBox => boxes::border_box(node),
        BoxSizing::ContentBox => boxes::content_box(node),
    };
    sizes.width = pixels(area.width() as f32);
}

/// The styles are changed for no longer than the layout.
fn with_styles_changed(
    mirror: &mut Mirror,
    ids: &[BlitzId],
    change: fn(&Node, &mut ComputedValues),
    lay_out: impl FnOnce(&mut Mirror),
) {
    let changed = |&id: &BlitzId| {
        let node = mirror.blitz.get_node(id)?;
        let mut style = ComputedValues::clone(&*node.primary_styles()?);
        change(node, &mut style);
        Some((id, Some(style.into())))
    };
    let mut styles: Vec<_> = ids.iter().filter_map(changed).collect();
    let mut swap = |mirror: &mut Mirror| {
        for (id, style) in &mut styles {
            let Some(node) = mirror.blitz.get_node_mut(*id) else { continue };
            let mut data = node.stylo_element_data_mut().ensure_init_mut();
            std::mem::swap(&mut data.styles.primary, style);
            node.insert_damage(RestyleDamage::RELAYOUT);
        }
    };
    swap(mirror);
    lay_out(mirror);
    swap(mirror);
}

pub(super) fn with_cyclic_percentages(mirror: &mut Mirror, lay_out: fn(&mut Mirror)) {
    let with_container = |&id: &BlitzId| {
        Some((id, measured_container(mirror.blitz.get_node(id).filter(|it| it.is_element())?)?))
    };
    let containers: FxHashMap<_, _> = mirror.to_blitz.values().filter_map(with_container).collect();
    let mut levels = BTreeMap::<_, Level>::new();
    for (&id, &container) in &containers {
        let around = mirror.blitz.get_node(id).into_iter().flat_map(boxes_around);
        let depth = around.filter(|it| containers.contains_key(&it.id)).take(DEEPEST_LEVEL).count();
        let level = levels.entry(depth).or_default();
        level.cyclic.push(id);
        level.containers.push(container);
    }
    for level in levels.values_mut() {
        level.containers.sort_unstable();
        level.containers.dedup();
    }
    lay_out_levels(mirror, &Vec::from_iter(levels.into_values()), lay_out);
}

/// The boxes that lie within equally many others of their kind.
#[derive(Default)]
struct Level {
    cyclic: Vec<BlitzId>,
    containers: Vec<BlitzId>,
}

/// An inner container has its width only once the boxes around it have theirs.
fn lay_out_levels(mirror: &mut Mirror, levels: &[Level], lay_out: fn(&mut Mirror)) {
    let Some((outermost, inner)) = levels.split_first() else { return lay_out(mirror) };
    let cyclic = Vec::from_iter(levels.iter().flat_map(|level| &level.cyclic).copied());
    with_styles_changed(mirror, &cyclic, take_natural_width, lay_out);
    with_styles_changed(mirror, &outermost.containers, keep_width, |mirror| {
        lay_out_levels(mirror, inner, lay_out)
    });
}
