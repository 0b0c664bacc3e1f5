//! Where Blitz has put a box. Each box has a space of its own, in CSS pixels from the corner of its
//! border box.

use blitz_dom::{Node, NodeId as BlitzId, local_name};
use parley::{Cluster, Line, PositionedLayoutItem};
use style::computed_values::position::T as Position;
use style::properties::ComputedValues;
use style::values::computed::{Contain, Image, Length, LengthPercentage, Overflow};
use style::values::specified::box_::DisplayInside;
use vello_cpu::kurbo::{Insets, Point, Rect, Vec2};

use crate::css::colours::ink;

pub(crate) const EVERYWHERE: Rect = Rect::new(f64::MIN, f64::MIN, f64::MAX, f64::MAX);

pub(crate) fn resolve(length: &LengthPercentage, whole: f64) -> f64 {
    length.resolve(Length::new(whole as f32)).px().into()
}

fn insets(sides: [f32; 4]) -> Insets {
    let [left, top, right, bottom] = sides.map(f64::from);
    Insets::new(left, top, right, bottom)
}

pub(crate) fn border_box(node: &Node) -> Rect {
    let size = node.unrounded_layout().size;
    Rect::new(0.0, 0.0, size.width.into(), size.height.into())
}

pub(crate) fn margin(node: &Node) -> Insets {
    let margin = node.unrounded_layout().margin;
    insets([margin.left, margin.top, margin.right, margin.bottom])
}

pub(crate) fn margin_box(node: &Node) -> Rect {
    border_box(node) + margin(node)
}

pub(crate) fn border(node: &Node) -> Insets {
    let border = node.unrounded_layout().border;
    insets([border.left, border.top, border.right, border.bottom])
}

pub(crate) fn padding_box(node: &Node) -> Rect {
    border_box(node) - border(node)
}

pub(crate) fn padding(node: &Node) -> Insets {
    let padding = node.unrounded_layout().padding;
    insets([padding.left, padding.top, padding.right, padding.bottom])
}

pub(crate) fn content_box(node: &Node) -> Rect {
    padding_box(node) - padding(node)
}

/// In the space of its containing block, transforms and scrolling aside.
pub(crate) fn location(node: &Node) -> Vec2 {
    let corner = node.unrounded_layout().location;
    Vec2::new(corner.x.into(), corner.y.into())
}

pub(crate) fn scroll_offset(node: &Node) -> Vec2 {
    Vec2::new(node.scroll_offset().x, node.scroll_offset().y)
}

/// The node and those around it, in the flat tree.
pub(crate) fn inclusive_ancestors(node: &Node) -> impl Iterator<Item = &Node> {
    std::iter::successors(Some(node), |it| it.tree().get(it.parent?))
}

/// `None` for the root.
pub(crate) fn containing_block(node: &Node) -> Option<&Node> {
    node.tree().get(node.containing_block()?).filter(|it| it.element_data().is_some())
}

/// With `::before` and `::after`.
pub(crate) fn children(node: &Node) -> impl Iterator<Item = &Node> {
    let ids = node.before().into_iter().chain(node.children.iter().copied()).chain(node.after());
    ids.filter_map(|id| node.tree().get(id))
}

/// The boxes that the node lays out, anonymous ones too. Flex and grid items come by their `order`.
pub(crate) fn layout_children(node: &Node) -> Vec<&Node> {
    let ids = node.layout_children.borrow();
    ids.iter().flatten().filter_map(|&id| node.tree().get(id)).collect()
}

/// Blitz's pseudo-elements count as anonymous too.
pub(crate) fn is_anonymous_block(node: &Node) -> bool {
    let is_pseudo_of = |parent: &Node| [parent.before(), parent.after()].contains(&Some(node.id));
    node.is_anonymous() && !inclusive_ancestors(node).nth(1).is_some_and(is_pseudo_of)
}

/// The element or pseudo-element that a box belongs to. Only those have styles that are kept fresh.
pub(crate) fn styled_owner(node: &Node) -> &Node {
    inclusive_ancestors(node).nth(1).filter(|_| is_anonymous_block(node)).unwrap_or(node)
}

pub(crate) fn has_background(style: &ComputedValues) -> bool {
    let background = style.get_background();
    ink(&background.background_color, style).is_some()
        || background.background_image.0.iter().any(|it| !matches!(it, Image::None))
}

pub(crate) fn is_boxless(node: &Node) -> bool {
    node.primary_styles().is_some_and(|it| it.clone_display().is_contents())
}

pub(crate) fn tag_of(node: &Node) -> &str {
    node.element_data().map_or("", |it| &it.name.local)
}

/// Whether it is text of some box's lines. Blitz lays out an inline that holds a block as a block.
pub(crate) fn is_inline_box(node: &Node) -> bool {
    node.is_non_atomic_inline() && !node.is_or_contains_block()
}

/// Blitz lays out a table's cells, and gives its rows and their groups no boxes.
pub(crate) fn is_row_or_row_group(node: &Node) -> bool {
    let is_displayed_so = node.primary_styles().is_some_and(|style| {
        matches!(
            style.clone_display().inside(),
            DisplayInside::TableRow
                | DisplayInside::TableRowGroup
                | DisplayInside::TableHeaderGroup
                | DisplayInside::TableFooterGroup
        )
    });
    let parent = node.parent.and_then(|id| node.tree().get(id));
    is_displayed_so && parent.is_some_and(|it| it.flags.is_table_root() || is_row_or_row_group(it))
}

/// The cells of the positioned row that a box, such as a stretched link's, is meant to cover.
/// For want of the row's box, Blitz has stretched it over a larger one.
pub(crate) fn cells_covered_by(node: &Node) -> Option<Vec<&Node>> {
    let style = node.primary_styles().filter(|it| it.clone_position() == Position::Absolute)?;
    let insets = style.get_position();
    let is_stretched =
        [&insets.left, &insets.top, &insets.right, &insets.bottom].iter().all(|it| !it.is_auto());
    let is_positioned =
        |it: &&Node| it.primary_styles().is_some_and(|it| it.clone_position() != Position::Static);
    let row = inclusive_ancestors(node).skip(1).take_while(|_| is_stretched).find(is_positioned)?;
    let cells = children(row).filter(|it| it.is_element() && !it.is_out_of_flow());
    is_row_or_row_group(row).then(|| cells.collect())
}

pub(crate) fn is_replaced(node: &Node) -> bool {
    node.element_data().is_some_and(|it| {
        matches!(&*it.name.local, "canvas" | "embed" | "iframe" | "img" | "svg" | "video")
    })
}

/// The root stands for the viewport, and is none itself.
pub(crate) fn is_scroll_container(node: &Node) -> bool {
    containing_block(node).is_some()
        && node.primary_styles().is_some_and(|it| it.clone_overflow_x().is_scrollable())
}

/// A fixed box scrolls like any other if a transform or the like has given it a containing block.
pub(crate) fn is_fixed_to_viewport(node: &Node) -> bool {
    node.primary_styles().is_some_and(|it| it.clone_position() == Position::Fixed)
        && containing_block(node).is_some_and(|it| containing_block(it).is_none())
}

/// Whether what overflows the box is cut off, across and down.
pub(crate) fn clipped_axes(node: &Node) -> [bool; 2] {
    let Some(style) = node.primary_styles().filter(|_| containing_block(node).is_some()) else {
        return [false; 2];
    };
    let is_contained = style.get_box().contain.contains(Contain::PAINT);
    [style.clone_overflow_x(), style.clone_overflow_y()]
        .map(|it| is_contained || it != Overflow::Visible)
}

/// <https://drafts.csswg.org/css-overflow-3/#overflow-propagation>
pub(crate) fn gives_overflow_to_viewport(node: &Node) -> bool {
    let is_plain_root = |root: &Node| {
        containing_block(root).is_none()
            && root.primary_styles().is_some_and(|it| {
                [it.clone_overflow_x(), it.clone_overflow_y()] == [Overflow::Visible; 2]
            })
    };
    node.data.is_element_with_tag_name(&local_name!("body"))
        && inclusive_ancestors(node).nth(1).is_some_and(is_plain_root)
}

/// A box's lines, which Parley measures in device pixels.
pub(crate) struct Lines<'a> {
    layout: &'a parley::Layout<blitz_dom::node::TextBrush>,
    text: &'a str,
    origin: Vec2,
}

pub(crate) type TextLine<'a> = Line<'a, blitz_dom::node::TextBrush>;

/// The element that a run of text is in, or that an inline box stands for.
pub(crate) fn owner_of(item: &PositionedLayoutItem<blitz_dom::node::TextBrush>) -> BlitzId {
    match item {
        PositionedLayoutItem::GlyphRun(run) => run.style().brush.id,
        PositionedLayoutItem::InlineBox(it) => BlitzId::from_u64(it.id),
    }
}

impl<'a> Lines<'a> {
    pub(crate) fn of(node: &'a Node) -> Option<Self> {
        let text = node.element_data()?.inline_layout_data.as_ref()?;
        let origin =
            content_box(node).origin().to_vec2() + Vec2::new(0.0, text.block_offset.into());
        node.flags.is_inline_root().then_some(Self {
            layout: &text.layout,
            text: &text.text,
            origin,
        })
    }

    pub(crate) fn text(&self) -> &'a str {
        self.text
    }

    /// Without the empty one that Parley puts after a final line break.
    pub(crate) fn iter(&self) -> impl Iterator<Item = TextLine<'a>> + use<'a> {
        self.layout.lines().filter(|it| !it.text_range().is_empty() || it.items().next().is_some())
    }

    pub(crate) fn get(&self, index: usize) -> Option<TextLine<'a>> {
        self.layout.get(index)
    }

    pub(crate) fn layout(&self) -> &'a parley::Layout<blitz_dom::node::TextBrush> {
        self.layout
    }

    /// Where Parley's corner is in the box's space.
    pub(crate) fn origin(&self) -> Vec2 {
        self.origin
    }

    /// From Parley's left, top, right and bottom to the box's space.
    pub(crate) fn rect(&self, sides: [f32; 4]) -> Rect {
        let [left, top, right, bottom] = sides.map(|it| f64::from(it / self.layout.scale()));
        Rect::new(left, top, right, bottom) + self.origin
    }

    /// From the character at a point of the box's space to the end.
    pub(crate) fn text_from(&self, point: Point) -> Option<&'a str> {
        let within = (point.to_vec2() - self.origin) * f64::from(self.layout.scale());
        let (cluster, _) = Cluster::from_point(self.layout, within.x as f32, within.y as f32)?;
        self.text.get(cluster.text_range().start..)
    }

    /// As wide as its content, less the spaces that hang at its end.
    pub(crate) fn line_box(&self, line: &TextLine) -> Rect {
        let metrics = line.metrics();
        let hanging_left = if self.layout.is_rtl() { metrics.hanging_advance } else { 0.0 };
        let left = metrics.inline_min_coord + metrics.offset + hanging_left;
        let right = left + metrics.advance - metrics.hanging_advance;
        self.rect([left, metrics.block_min_coord, right, metrics.block_max_coord])
    }
}
