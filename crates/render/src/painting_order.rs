//! The order in which the parts of a laid-out page are painted, back to front.
//!
//! <https://drafts.csswg.org/css-position-4/#painting-order>

use blitz_dom::node::{ListItemLayoutPosition, Marker};
use blitz_dom::{Node, NodeId as BlitzId};
use jsloop_dom::Dom;
use parley::{InlineBoxKind, PositionedLayoutItem};
use rustc_hash::{FxHashMap, FxHashSet};
use style::computed_values::isolation::T as Isolation;
use style::computed_values::mix_blend_mode::T as MixBlendMode;
use style::computed_values::position::T as Position;
use style::properties::ComputedValues;
use style::values::computed::basic_shape::ClipPath;
use style::values::computed::{Contain, OutlineStyle, Perspective, TransformStyle};
use style::values::specified::animation::ViewTransitionNameKeyword;
use style::values::specified::box_::WillChangeBits;
use vello_cpu::kurbo::Rect;

use crate::animations::motion::Motions;
use crate::boxes::{self, Lines, TextLine};
use crate::layout::inline_edges::{has_insets, inline_border_box};
use crate::mirror::Mirror;
use crate::mirror::controls::open_list;
use crate::outlines::has_mask;
use crate::transforms::{has_transform, hides_its_back};

/// Blitz's gap between a bullet and its item.
const BULLET_GAP: f64 = 8.0;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Part {
    /// What lies between a modal dialog and the page.
    Backdrop(BlitzId),
    /// A box's background and border.
    Background(BlitzId),
    /// The picture that an image, a canvas or an `<svg>` shows.
    Replaced(BlitzId),
    /// It is never painted, but takes hits for its block.
    LineBox(Fragment),
    Marker(Fragment),
    /// An inline box's border box on one line, and whether its first and its last edge are there.
    InlineBox(Fragment, [bool; 2]),
    /// The piece of an inline box that is behind a run of text or an atomic inline. It only takes hits.
    InlineBackground(Fragment),
    /// With its line, and its place among the items of that.
    Text(Fragment, [usize; 2]),
    /// It takes no hits.
    Outline(BlitzId),
}

impl Part {
    /// The box in whose space it is.
    pub(crate) fn holder(self) -> BlitzId {
        match self {
            Self::Backdrop(id) | Self::Background(id) | Self::Replaced(id) | Self::Outline(id) => {
                id
            }
            Self::LineBox(it)
            | Self::Marker(it)
            | Self::InlineBox(it, _)
            | Self::InlineBackground(it)
            | Self::Text(it, _) => it.holder,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Fragment {
    pub(crate) owner: BlitzId,
    /// The box that has the lines.
    pub(crate) holder: BlitzId,
    /// In the holder's space, before that is scrolled.
    pub(crate) area: Rect,
}

impl Fragment {
    /// One that belongs to its holder.
    fn of(holder: &Node, area: Rect) -> Self {
        Self { owner: holder.id, holder: holder.id, area }
    }
}

/// The steps of painting one group, in their order.
#[derive(Clone, Copy)]
enum Phase {
    OwnBackground,
    NegativeZ,
    BlockBackgrounds,
    Floats,
    Foreground,
    Positioned,
    Outlines,
}

const PHASE_COUNT: usize = Phase::Outlines as usize + 1;

/// Is told of the parts from the back, and of the stacking contexts around them.
pub(crate) trait Visitor {
    fn part(&mut self, part: Part);
    /// Returns whether to go through it.
    fn enter(&mut self, _stacking_context: BlitzId) -> bool {
        true
    }
    fn leave(&mut self, _stacking_context: BlitzId) {}
}

#[derive(Clone, Copy)]
struct GroupId(usize);

#[derive(Clone, Copy)]
enum Step {
    Part(Part),
    Group(GroupId),
}

/// What is painted as one: a stacking context, or a float, inline block, flex or grid item or
/// positioned box. Those act like one, but leave their positioned descendants to the real one.
#[derive(Default)]
struct Group {
    z_index: i32,
    stacking_context: Option<BlitzId>,
    phases: [Vec<Step>; PHASE_COUNT],
}

pub(crate) struct PaintingOrder {
    groups: Vec<Group>,
    /// The root's stacking context, then each of the top layer.
    outermost: Vec<GroupId>,
    /// Modal dialogs in the order of their opening, and then the list of an open `<select>`.
    pub(crate) top_layer: Vec<BlitzId>,
}

impl PaintingOrder {
    /// `matters` is asked about areas in a box's space. Boxes and lines that lie wholly where it says
    /// no are left out, so that a long page costs little more than what is in view.
    pub(crate) fn new(
        mirror: &Mirror,
        dom: &Dom,
        motions: &Motions,
        matters: impl FnMut(&Node, Rect) -> bool,
    ) -> Self {
        let dialogs = dom.modal_dialogs(mirror.document).filter_map(|it| mirror.counterpart(it));
        let raised = dom.top_layer(mirror.document).filter_map(|it| mirror.counterpart(it));
        let top_layer: Vec<_> = raised.chain(open_list(mirror, dom)).collect();
        let order = Self { groups: Vec::new(), outermost: Vec::new(), top_layer };
        let mut builder = Builder {
            order,
            motions,
            matters,
            scale: mirror.blitz.viewport().scale_f64(),
            in_lines: FxHashMap::default(),
            escaped_from: FxHashSet::default(),
        };
        let root = mirror.blitz.try_root_element().map(|it| it.id);
        for id in root.into_iter().chain(builder.order.top_layer.clone()) {
            if let Some(node) = mirror.blitz.get_node(id).filter(|it| is_displayed(it)) {
                builder.add_outermost(node, dialogs.clone().any(|it| it == id));
            }
        }
        builder.order.sort_by_z_index();
        builder.order
    }

    /// The sort is stable, so equals stay in tree order.
    fn sort_by_z_index(&mut self) {
        let z_indices: Vec<_> = self.groups.iter().map(|it| it.z_index).collect();
        for group in &mut self.groups {
            for phase in [Phase::NegativeZ, Phase::Positioned] {
                group.phases[phase as usize].sort_by_key(|step| match step {
                    Step::Group(inner) => z_indices[inner.0],
                    Step::Part(_) => 0,
                });
            }
        }
    }

    pub(crate) fn visit(&self, visitor: &mut impl Visitor) {
        self.outermost.iter().for_each(|&group| self.visit_group(&self.groups[group.0], visitor));
    }

    fn visit_group(&self, group: &Group, visitor: &mut impl Visitor) {
        if group.stacking_context.is_some_and(|id| !visitor.enter(id)) {
            return;
        }
        for step in group.phases.iter().flatten() {
            match *step {
                Step::Part(part) => visitor.part(part),
                Step::Group(inner) => self.visit_group(&self.groups[inner.0], visitor),
            }
        }
        group.stacking_context.into_iter().for_each(|id| visitor.leave(id));
    }
}

fn has_outline(style: &ComputedValues) -> bool {
    !matches!(style.get_outline().outline_style, OutlineStyle::BorderStyle(it) if it.none_or_hidden())
}

/// Whether an inline box has anything of its own to paint, or edges that take hits.
fn is_decorated(node: &Node) -> bool {
    node.primary_styles().is_some_and(|style| {
        let has_shadow = !style.get_effects().box_shadow.0.is_empty();
        has_shadow || has_outline(&style) || boxes::has_background(&style) || has_insets(&style)
    })
}

fn is_displayed(node: &Node) -> bool {
    let mut elements = boxes::inclusive_ancestors(node).filter(|it| it.is_element());
    elements.all(|it| it.primary_styles().is_some_and(|style| !style.clone_display().is_none()))
}

/// Of the reasons for a stacking context, those that hold for any element.
pub(crate) fn has_effect(style: &ComputedValues) -> bool {
    let (own, effects, svg) = (style.get_box(), style.get_effects(), style.get_svg());
    let promises = WillChangeBits::STACKING_CONTEXT_UNCONDITIONAL | WillChangeBits::OPACITY;
    matches!(own.position, Position::Fixed | Position::Sticky)
        || own.isolation == Isolation::Isolate
        || own.will_change.bits.intersects(promises)
        || effects.opacity < 1.0
        || effects.mix_blend_mode != MixBlendMode::Normal
        || !effects.filter.0.is_empty()
        || !effects.backdrop_filter.0.is_empty()
        || !matches!(svg.clip_path, ClipPath::None)
        || has_mask(style)
        || style.get_ui().view_transition_name.value != ViewTransitionNameKeyword::none()
}

/// The reasons that do not hold for an inline box.
fn is_transformed_or_contained(style: &ComputedValues) -> bool {
    let own = style.get_box();
    let promises =
        WillChangeBits::TRANSFORM | WillChangeBits::PERSPECTIVE | WillChangeBits::CONTAIN;
    has_transform(style)
        || !matches!(own.perspective, Perspective::None)
        || own.transform_style == TransformStyle::Preserve3d
        || own.contain.intersects(Contain::LAYOUT | Contain::PAINT)
        || own.will_change.bits.intersects(promises)
}

/// What an element is to the box around it.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Block,
    /// Of a flex or grid container.
    Item,
    Inline,
    AtomicInline,
}

/// Where an element's parts go.
#[derive(Clone, Copy)]
struct Destination {
    group: GroupId,
    stacking_context: GroupId,
}

/// An element of some box's lines.
#[derive(Clone, Copy)]
struct InLine {
    /// The inline box that it is in.
    parent: Option<BlitzId>,
    /// That of an inline box's text, or the one that an atomic inline makes. `None` for an atomic
    /// inline that has found its place elsewhere.
    group: Option<GroupId>,
}

struct Builder<'a, Matters> {
    order: PaintingOrder,
    motions: &'a Motions,
    matters: Matters,
    scale: f64,
    in_lines: FxHashMap<BlitzId, InLine>,
    /// Boxes that hold a positioned box without containing it. It may be anywhere.
    escaped_from: FxHashSet<BlitzId>,
}

impl<Matters: FnMut(&Node, Rect) -> bool> Builder<'_, Matters> {
    fn box_matters(&mut self, node: &Node) -> bool {
        // Blitz's first measure has the boxes within, and its second has the text.
        let boxes_within = node.scrollable_overflow().scale_from_origin(1.0 / self.scale);
        let content = node.unrounded_layout().scrollable_overflow_rect;
        let text = Rect::new(0.0, 0.0, content.right.into(), content.bottom.into());
        let reach = boxes::border_box(node).union(boxes_within).union(text);
        self.escaped_from.contains(&node.id)
            || self.motions.contains_key(&node.id)
            || boxes::cells_covered_by(node).is_some()
            || (self.matters)(node, reach)
    }

    fn note_escapes_to(&mut self, container: &Node) {
        let parent_of = |id: &BlitzId| container.tree().get(*id)?.layout_parent.get();
        for positioned in container.hoisted_children.borrow().iter() {
            let around = std::iter::successors(parent_of(positioned), parent_of);
            self.escaped_from.extend(around.take_while(|&it| it != container.id));
        }
    }

    fn new_group(&mut self, z_index: i32) -> GroupId {
        self.order.groups.push(Group { z_index, ..Group::default() });
        GroupId(self.order.groups.len() - 1)
    }

    fn push(&mut self, group: GroupId, phase: Phase, step: Step) {
        self.order.groups[group.0].phases[phase as usize].push(step);
    }

    fn add_outermost(&mut self, node: &Node, has_backdrop: bool) {
        if has_backdrop {
            let backdrop = self.new_group(0);
            self.order.outermost.push(backdrop);
            self.push(backdrop, Phase::OwnBackground, Step::Part(Part::Backdrop(node.id)));
        }
        let group = self.new_group(0);
        self.order.outermost.push(group);
        self.order.groups[group.0].stacking_context = Some(node.id);
        self.fill_group(node, Destination { group, stacking_context: group });
    }

    /// Gives a group to an element that is positioned or makes a stacking context.
    fn stack(
        &mut self,
        node: &Node,
        style: &ComputedValues,
        role: Role,
        around: Destination,
    ) -> Option<Destination> {
        let is_positioned = style.clone_position() != Position::Static;
        let takes_z_index = is_positioned || role == Role::Item;
        let asks_for_z_index = !style.clone_z_index().is_auto()
            || style.get_box().will_change.bits.contains(WillChangeBits::Z_INDEX);
        let is_stacking_context = (takes_z_index && asks_for_z_index)
            || has_effect(style)
            || self.motions.contains_key(&node.id)
            || (role != Role::Inline
                && (is_transformed_or_contained(style) || hides_its_back(node)));
        if !is_positioned && !is_stacking_context {
            return None;
        }
        let z_index = if takes_z_index { style.clone_z_index().integer_or(0) } else { 0 };
        let group = self.new_group(z_index);
        self.order.groups[group.0].stacking_context = is_stacking_context.then_some(node.id);
        let phase = if z_index < 0 { Phase::NegativeZ } else { Phase::Positioned };
        self.push(around.stacking_context, phase, Step::Group(group));
        let stacking_context = if is_stacking_context { group } else { around.stacking_context };
        Some(Destination { group, stacking_context })
    }

    /// Returns the group of an atomic inline, which its line is still to place.
    fn add_box(&mut self, node: &Node, role: Role, around: Destination) -> Option<GroupId> {
        node.element_data().filter(|_| self.box_matters(node))?;
        let style = node.primary_styles()?;
        if style.clone_display().is_none() || self.order.top_layer.contains(&node.id) {
            return None;
        }
        if let Some(own) = self.stack(node, &style, role, around) {
            self.fill_group(node, own);
            return None;
        }
        let phase = match role {
            Role::Item => Some(Phase::Foreground),
            _ if style.clone_float().is_floating() => Some(Phase::Floats),
            Role::Inline | Role::AtomicInline => None,
            Role::Block => {
                let background = Step::Part(Part::Background(node.id));
                self.push(around.group, Phase::BlockBackgrounds, background);
                self.add_content(node, around);
                return None;
            }
        };
        let group = self.new_group(0);
        if let Some(phase) = phase {
            self.push(around.group, phase, Step::Group(group));
        }
        self.fill_group(node, Destination { group, ..around });
        phase.is_none().then_some(group)
    }

    fn fill_group(&mut self, node: &Node, own: Destination) {
        self.push(own.group, Phase::OwnBackground, Step::Part(Part::Background(node.id)));
        self.add_content(node, own);
    }

    fn add_content(&mut self, node: &Node, to: Destination) {
        self.note_escapes_to(node);
        if node.primary_styles().is_some_and(|style| has_outline(&style)) {
            self.push(to.group, Phase::Outlines, Step::Part(Part::Outline(node.id)));
        }
        if let Some(area) = outside_marker(node) {
            self.add_foreground(to.group, Part::Marker(Fragment::of(node, area)));
        }
        if boxes::is_replaced(node) {
            self.add_foreground(to.group, Part::Replaced(node.id));
        } else if let Some(lines) = Lines::of(node) {
            let has_atoms = self.add_inline_children(node, None, to);
            for (index, line) in lines.iter().enumerate() {
                // What is in an atomic inline may stick out of its line by any amount.
                let area = lines.line_box(&line) - boxes::scroll_offset(node);
                if has_atoms || (self.matters)(node, area) {
                    self.add_line(node, &lines, (index, &line), to.group);
                }
            }
        } else {
            let has_items =
                node.primary_styles().is_some_and(|it| it.clone_display().is_item_container());
            let role = if has_items { Role::Item } else { Role::Block };
            for child in boxes::layout_children(node) {
                self.add_box(child, role, to);
            }
        }
    }

    /// Finds the group of everything in a box's lines. That goes by the tree; the lines come after.
    /// Returns whether any atomic inline waits for its line.
    fn add_inline_children(
        &mut self,
        node: &Node,
        parent: Option<BlitzId>,
        to: Destination,
    ) -> bool {
        let mut has_atoms = false;
        for child in boxes::children(node) {
            let Some(style) = child.primary_styles() else { continue };
            has_atoms |= if style.clone_display().is_contents() {
                self.add_inline_children(child, parent, to)
            } else if child.is_non_atomic_inline() {
                let own = self.stack(child, &style, Role::Inline, to).unwrap_or(to);
                self.in_lines.insert(child.id, InLine { parent, group: Some(own.group) });
                self.add_inline_children(child, Some(child.id), own)
            } else {
                let group = self.add_box(child, Role::AtomicInline, to);
                self.in_lines.insert(child.id, InLine { parent, group });
                group.is_some()
            };
        }
        has_atoms
    }

    fn add_line(
        &mut self,
        holder: &Node,
        lines: &Lines,
        (index, line): (usize, &TextLine),
        group: GroupId,
    ) {
        let line_box = lines.line_box(line);
        // Chromium gives a line no more room than its block has.
        let room = boxes::border_box(holder).with_origin(line_box.origin());
        self.add_foreground(group, Part::LineBox(Fragment::of(holder, line_box.intersect(room))));
        let mut begun = Vec::new();
        for (place, item) in line.items().enumerate() {
            self.begin_inline_boxes(boxes::owner_of(&item), holder, (lines, index), &mut begun);
            match item {
                PositionedLayoutItem::GlyphRun(run) => {
                    let font = run.run().font_metrics();
                    let top = run.baseline() - font.ascent.round();
                    let bottom = run.baseline() + font.descent.round();
                    let area =
                        lines.rect([run.offset(), top, run.offset() + run.advance(), bottom]);
                    let area = area.intersect(Rect { y0: area.y0, y1: area.y1, ..line_box });
                    let owner = run.style().brush.id;
                    let inline = Some(owner).filter(|&it| it != holder.id);
                    let around = self.add_inline_boxes(inline, holder, area).unwrap_or(group);
                    self.add_foreground(
                        around,
                        Part::Text(Fragment { owner, holder: holder.id, area }, [index, place]),
                    );
                }
                PositionedLayoutItem::InlineBox(it) if it.kind == InlineBoxKind::InFlow => {
                    let Some(&atom) = self.in_lines.get(&BlitzId::from_u64(it.id)) else {
                        continue;
                    };
                    let area = lines.rect([it.x, it.y, it.x + it.width, it.y + it.height]);
                    let around = self.add_inline_boxes(atom.parent, holder, area).unwrap_or(group);
                    if let Some(own) = atom.group {
                        self.push(around, Phase::Foreground, Step::Group(own));
                    }
                }
                PositionedLayoutItem::InlineBox(_) => {}
            }
        }
    }

    /// Adds the border box of each inline box around something on a line, unless it has been.
    fn begin_inline_boxes(
        &mut self,
        id: BlitzId,
        holder: &Node,
        line: (&Lines, usize),
        begun: &mut Vec<BlitzId>,
    ) -> Option<()> {
        let (InLine { parent, group }, node) = (*self.in_lines.get(&id)?, holder.tree().get(id)?);
        parent.and_then(|parent| self.begin_inline_boxes(parent, holder, line, begun));
        if node.is_non_atomic_inline() && is_decorated(node) && !begun.contains(&id) {
            begun.push(id);
            let (area, ends) = inline_border_box(node, line.0, line.1)?;
            let fragment = Fragment { owner: id, holder: holder.id, area };
            self.add_foreground(group?, Part::InlineBox(fragment, ends));
        }
        Some(())
    }

    /// Adds a piece of an inline box, over one of each that it is in. Returns its group.
    fn add_inline_boxes(
        &mut self,
        innermost: Option<BlitzId>,
        holder: &Node,
        area: Rect,
    ) -> Option<GroupId> {
        let InLine { parent, group } = *self.in_lines.get(&innermost?)?;
        self.add_inline_boxes(parent, holder, area);
        let fragment = Fragment { owner: innermost?, holder: holder.id, area };
        self.add_foreground(group?, Part::InlineBackground(fragment));
        group
    }

    fn add_foreground(&mut self, group: GroupId, part: Part) {
        self.push(group, Phase::Foreground, Step::Part(part));
    }
}

/// Where Blitz paints the bullet or the number of a list item.
fn outside_marker(node: &Node) -> Option<Rect> {
    let item = node.element_data()?.list_item_data.as_deref()?;
    let ListItemLayoutPosition::Outside(text) = &item.position else { return None };
    let gap = if matches!(item.marker, Marker::Char(_)) { BULLET_GAP } else { 0.0 };
    let [width, height] = [text.full_width(), text.height()].map(|it| f64::from(it / text.scale()));
    let top = boxes::content_box(node).y0;
    Some(Rect::new(-width - gap, top, 0.0, top + height))
}
