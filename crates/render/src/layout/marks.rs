//! Where Blitz would lay an element out wrongly, it is marked between styling and layout, and a rule in
//! `user_agent.css` has it laid out in a way that comes to the right result.

use blitz_dom::{Node, NodeId as BlitzId};
use style::computed_values::position::T as Position;
use style::properties::{ComputedValues, LonghandId, PropertyDeclarationId};
use style::selector_parser::PseudoElement;
use style::values::computed::{Display, LineHeight, TransformStyle};

use super::damage::damaged;
use super::inline_edges::has_edges;
use crate::boxes;
use crate::css::cascade::declared;
use crate::css::kept;
use crate::mirror::{Mirror, attribute, invalidation};

const ATTRIBUTE: &str = "jsloop-marks";
/// An inline element that is laid out as an inline block.
const BOXED: &str = "boxed";
/// An inline element that holds a block by way of one with no box, such as a slot, where Blitz does not look.
pub(crate) const SPLIT: &str = "split";
/// A box with `preserve-3d`, which Blitz does not make a containing block.
const CONTAINS: &str = "contains";
const CLAMPED: &str = "clamped";

/// In bytes. Longer text should still break across lines.
const LONGEST_BOXED_TEXT: usize = 40;

pub(super) fn marks(node: &Node) -> &str {
    node.attrs()
        .and_then(|all| all.iter().find(|it| &*it.name.local == ATTRIBUTE))
        .map_or("", |it| &it.value)
}

pub(crate) fn has_mark(node: &Node, mark: &str) -> bool {
    marks(node).split(' ').any(|it| it == mark)
}

/// What the page's CSS gives a property, if a mark has changed that.
pub(super) fn unmarked_value(node: &Node, pseudo: &str, property: &str) -> Option<&'static str> {
    match (pseudo, property) {
        ("", "display") => (has_mark(node, BOXED) || has_mark(node, SPLIT)).then_some("inline"),
        (_, "display") => has_mark(node, &format!("{BOXED}-{pseudo}")).then_some("inline"),
        ("", "will-change") => has_mark(node, CONTAINS).then_some("auto"),
        _ => None,
    }
}

/// <https://drafts.csswg.org/css-overflow-4/#webkit-line-clamp>
pub(crate) fn line_limit(style: &ComputedValues) -> Option<usize> {
    let limit = kept::declared(style, "-webkit-line-clamp")?.parse().ok();
    limit.filter(|_| kept::declared(style, "-webkit-box-orient").is_some_and(|it| it == "vertical"))
}

fn holds_positioned_box(node: &Node) -> bool {
    let pseudo_styles = node.stylo_element_data().get().map(|it| it.styles.pseudos.clone());
    let mut pseudo_styles = pseudo_styles.iter().flat_map(|it| it.as_array()).flatten();
    pseudo_styles.any(|it| it.clone_position().is_absolutely_positioned())
        || boxes::children(node)
            .any(|it| it.is_element() && (it.is_out_of_flow() || holds_positioned_box(it)))
}

/// Not where lines have no height, as in many a `<sup>`: as a block it would have no area.
pub(crate) fn is_offset(style: &ComputedValues) -> bool {
    let insets = style.get_position();
    let is_flat = matches!(style.get_font().line_height, LineHeight::Number(it) if it.0 == 0.0);
    style.clone_position() == Position::Relative
        && !is_flat
        && [&insets.left, &insets.top, &insets.right, &insets.bottom].iter().any(|it| !it.is_auto())
}

/// In bytes, without what is out of the flow, such as a tooltip.
fn text_length(node: &Node) -> usize {
    let in_flow = node.children.iter().map(|&id| node.with(id)).filter(|it| !it.is_out_of_flow());
    node.text_data().map_or_else(|| in_flow.map(text_length).sum(), |it| it.content.trim().len())
}

/// As the page's CSS has it, whatever a mark has made of it.
fn is_inline(mirror: &Mirror, style: &ComputedValues, is_marked: bool) -> bool {
    let display = PropertyDeclarationId::Longhand(LonghandId::Display);
    match style.clone_display() {
        Display::InlineBlock | Display::Block if is_marked => {
            declared(style, &mirror.blitz.guard().read(), display).is_none_or(|it| it == "inline")
        }
        display => display == Display::Inline,
    }
}

/// As the page's CSS has it: a mark would hide the blocks within an inline element.
fn holds_block(node: &Node) -> bool {
    let is_inline = has_mark(node, BOXED) || has_mark(node, SPLIT) || boxes::is_inline_box(node);
    if node.is_element() && (is_inline || boxes::is_boxless(node)) && !is_out_of_lines(node) {
        return boxes::children(node).any(holds_block);
    }
    node.is_or_contains_block()
}

/// Whether it is a block, or no part of the flow, whatever its `display`.
fn is_out_of_lines(node: &Node) -> bool {
    let parent = boxes::inclusive_ancestors(node).skip(1).find(|it| !boxes::is_boxless(it));
    let is_item = parent
        .and_then(Node::primary_styles)
        .is_none_or(|it| it.clone_display().is_item_container());
    let is_floating = node.primary_styles().is_some_and(|it| it.clone_float().is_floating());
    !boxes::is_boxless(node) && (is_item || is_floating || node.is_out_of_flow())
}

fn is_split(node: &Node) -> bool {
    boxes::children(node).any(|it| boxes::is_boxless(it) && holds_block(it))
        && !is_out_of_lines(node)
        && !boxes::is_replaced(node)
        && boxes::tag_of(node) != "button"
}

/// Blitz ignores an inline element's offsets, and does not place boxes from its edges. An empty one
/// has no text to put edges around.
fn needs_box(node: &Node, style: &ComputedValues) -> bool {
    let is_placed = is_offset(style)
        || (style.clone_position() == Position::Relative && holds_positioned_box(node));
    let is_empty = || node.children.is_empty() && has_edges(style);
    (is_placed || is_empty())
        && !boxes::is_replaced(node)
        && !boxes::children(node).any(holds_block)
        && text_length(node) <= LONGEST_BOXED_TEXT
}

/// Whether it is to be as wide as its container, and Blitz would not make it so.
fn fills_width(mirror: &Mirror, node: &Node, style: &ComputedValues) -> bool {
    let is_auto = |property| {
        let value = declared(
            style,
            &mirror.blitz.guard().read(),
            PropertyDeclarationId::Longhand(property),
        );
        value.is_none_or(|it| it == "auto")
    };
    match boxes::tag_of(node) {
        "html" => style.clone_display().is_item_container() && is_auto(LonghandId::Width),
        // Without a `viewBox`, our own sheet gives it a size.
        "svg" => is_auto(LonghandId::Width) && is_auto(LonghandId::Height),
        _ => false,
    }
}

fn wanted_marks(mirror: &Mirror, node: &Node) -> Option<String> {
    let data = node.stylo_element_data().get()?;
    let style = data.styles.get_primary()?;
    let pseudo = |which, mark| {
        let style = data.styles.pseudos.get(&which);
        (
            mark,
            style.is_some_and(|it| {
                it.clone_display() != Display::Block
                    && is_inline(mirror, it, has_mark(node, mark))
                    && (has_edges(it) || is_offset(it))
            }),
        )
    };
    let is_in_line = is_inline(mirror, style, has_mark(node, BOXED) || has_mark(node, SPLIT));
    let all = [
        (BOXED, is_in_line && needs_box(node, style) && !is_out_of_lines(node)),
        (SPLIT, is_in_line && is_split(node)),
        pseudo(PseudoElement::Before, "boxed-before"),
        pseudo(PseudoElement::After, "boxed-after"),
        (CLAMPED, line_limit(style).is_some()),
        ("stretched", fills_width(mirror, node, style)),
        (
            CONTAINS,
            style.get_box().transform_style == TransformStyle::Preserve3d
                && style.clone_position() == Position::Static,
        ),
    ];
    if all.iter().all(|it| !it.1) {
        return Some(String::new());
    }
    Some(all.iter().filter(|it| it.1).map(|it| it.0).collect::<Vec<_>>().join(" "))
}

/// Returns whether any has changed.
pub(super) fn update_marks(mirror: &mut Mirror) -> bool {
    let change = |id: BlitzId| {
        let node = mirror.blitz.get_node(id).filter(|_| mirror.has_original(id))?;
        node.element_data()?;
        Some((id, wanted_marks(mirror, node)?)).filter(|it| it.1 != marks(node))
    };
    // A mark can hide a change from Blitz.
    let marked = mirror.marked.iter().copied();
    let stale = damaged(mirror).into_iter().map(|it| it.id).chain(marked);
    let changes: Vec<_> = stale.filter_map(change).collect();
    let has_changed = !changes.is_empty();
    for (id, marks) in changes {
        invalidation::set_attribute(mirror, id, attribute(ATTRIBUTE, "").name, Some(&marks));
        mirror.marked.insert(id);
    }
    let Mirror { marked, blitz, .. } = mirror;
    marked.retain(|&id| blitz.get_node(id).is_some_and(|it| !marks(it).is_empty()));
    has_changed
}
