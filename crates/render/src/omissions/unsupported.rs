//! The CSS that is found by [markers](super::markers), since computed styles do not show it.

use blitz_dom::Node;
use style::values::computed::Overflow;
use vello_cpu::kurbo::Vec2;

use self::Syntax::{AtRule, Properties, PseudoElements, Value, Variable};
use super::Reach::{self, Flow, Paint, Place};
use super::{Notice, attribute_of, effects, has_descendant, has_own_text, tag_of};
use crate::boxes::{self, Lines};
use crate::css_text::STATE;
use crate::mirror::Mirror;
use crate::stand_ins::mentions;

pub(super) const CONTAINER_QUERIES: &str = "@container";

/// Names and words are separated by spaces.
pub(super) enum Syntax {
    /// Properties, and the words of which a value that does nothing is made.
    Properties(&'static str, &'static str),
    /// Properties, and pieces of text of which a value has one.
    Value(&'static str, &'static str),
    /// The same, but only where the value comes through `var()`.
    Variable(&'static str, &'static str),
    PseudoElements(&'static str),
    AtRule(&'static str),
}

fn has_piece(value: &str, pieces: &str) -> bool {
    let is_in_name = |it: char| it.is_alphanumeric() || "-_./".contains(it);
    let value = value.to_ascii_lowercase();
    let is_whole = |(start, piece): (usize, &str)| {
        !value[..start].ends_with(is_in_name)
            && (piece.ends_with('(') || !value[start + piece.len()..].starts_with(is_in_name))
    };
    pieces.split(' ').any(|piece| value.match_indices(piece).any(is_whole))
}

impl Syntax {
    pub(super) fn properties(&self) -> &'static str {
        match self {
            Properties(names, _) | Value(names, _) | Variable(names, _) => names,
            PseudoElements(_) | AtRule(_) => "",
        }
    }

    /// A value that does nothing gets one too, as it may override another.
    pub(super) fn needs_marker(&self, value: &str) -> bool {
        match self {
            Value(_, pieces) => has_piece(value, pieces),
            Variable(..) => mentions(value, "var("),
            _ => true,
        }
    }

    /// Takes a marker's computed value.
    pub(super) fn is_used_by(&self, value: &str) -> bool {
        match self {
            Properties(_, idle) => {
                let is_idle = |word: &str| idle.split(' ').any(|it| it.eq_ignore_ascii_case(word));
                !value.split_whitespace().all(is_idle)
            }
            Variable(_, pieces) => has_piece(value, pieces),
            _ => true,
        }
    }
}

pub(super) struct Feature {
    pub(super) syntax: Syntax,
    pub(super) reach: Reach,
    /// Whether it would have changed this element.
    pub(super) matters: Test,
    pub(super) notice: Notice,
}

type Test = fn(&Mirror, &Node) -> bool;

const fn feature(syntax: Syntax, reach: Reach, matters: Test, notice: Notice) -> Feature {
    Feature { syntax, reach, matters, notice }
}

fn always(_: &Mirror, _: &Node) -> bool {
    true
}

fn has_text(_: &Mirror, node: &Node) -> bool {
    has_own_text(node) || has_descendant(node, &has_own_text)
}

fn has_lines(_: &Mirror, node: &Node) -> bool {
    let wraps = |it: &Node| Lines::of(it).is_some_and(|lines| lines.iter().nth(1).is_some());
    wraps(node) || has_descendant(node, &wraps) || boxes::layout_children(node).len() > 1
}

fn has_clipped_line(_: &Mirror, node: &Node) -> bool {
    let clips = node.primary_styles().is_some_and(|it| it.clone_overflow_x() != Overflow::Visible);
    let room = boxes::content_box(node).width() + 1.0;
    let is_long = |lines: Lines| lines.iter().any(|line| lines.line_box(&line).width() > room);
    clips && Lines::of(node).is_some_and(is_long)
}

fn is_floating(_: &Mirror, node: &Node) -> bool {
    node.primary_styles().is_some_and(|it| it.clone_float().is_floating())
}

fn has_bullet(_: &Mirror, node: &Node) -> bool {
    node.element_data().is_some_and(|it| it.list_item_data.is_some())
}

fn is_modal(_: &Mirror, node: &Node) -> bool {
    attribute_of(node, STATE).is_some_and(|states| states.split(' ').any(|it| it == "modal"))
}

/// The mirror has some types in capitals.
fn is_accented(node: &Node) -> bool {
    tag_of(node) == "progress"
        || matches!(attribute_of(node, "type"), Some("CHECKBOX" | "RADIO" | "range"))
}

fn has_accent(_: &Mirror, node: &Node) -> bool {
    is_accented(node) || has_descendant(node, &is_accented)
}

fn is_bar(_: &Mirror, node: &Node) -> bool {
    matches!(tag_of(node), "progress" | "meter") || attribute_of(node, "type") == Some("range")
}

fn is_in_scrolled_box(mirror: &Mirror, node: &Node) -> bool {
    let mut around = boxes::inclusive_ancestors(node).filter(|it| it.is_element());
    mirror.viewport_scroll() != Vec2::ZERO
        || around.any(|it| boxes::scroll_offset(it) != Vec2::ZERO)
}

fn is_scrolled(mirror: &Mirror, node: &Node) -> bool {
    let is_root = tag_of(node) == "html";
    Vec2::ZERO != if is_root { mirror.viewport_scroll() } else { boxes::scroll_offset(node) }
}

#[rustfmt::skip]
pub(super) static FEATURES: &[Feature] = &[
    feature(AtRule(CONTAINER_QUERIES), Flow, always,
        "container queries and their units are not supported"),
    feature(Properties("columns column-count column-width", "auto 1"), Flow, always,
        "columns are not laid out"),
    feature(Properties("line-clamp -webkit-line-clamp", "none"), Flow, has_lines,
        "`line-clamp` has no effect"),
    feature(Properties("writing-mode", "horizontal-tb lr lr-tb rl rl-tb"), Flow, always,
        "vertical writing modes are laid out as horizontal"),
    feature(Value("text-wrap text-wrap-style", "balance"), Flow, has_lines,
        "`text-wrap: balance` has no effect"),
    feature(Value("text-wrap", "nowrap"), Flow, has_lines,
        "`text-wrap: nowrap` has no effect"),
    feature(Properties("shape-outside", "none"), Flow, is_floating,
        "`shape-outside` has no effect"),
    feature(Value("content-visibility", "hidden"), Flow, always,
        "`content-visibility: hidden` has no effect"),
    feature(Value("field-sizing", "content"), Flow, always,
        "`field-sizing` has no effect"),
    feature(Properties("text-box text-box-trim", "none normal"), Flow, has_text,
        "`text-box` has no effect"),
    feature(Value("grid grid-template grid-template-columns grid-template-rows", "subgrid"), Flow, always,
        "`subgrid` is not laid out"),
    feature(Value("min-width max-width min-inline-size max-inline-size", "max-content fit-content"), Flow, always,
        "`max-content` and `fit-content` have no effect as a least or greatest width"),
    feature(Value("content", "counter( counters( url( open-quote close-quote"), Flow, always,
        "counters, images and quotes in `content` are left out"),
    feature(Value("font-variant font-variant-caps", "small-caps all-small-caps"), Flow, has_text,
        "small capitals are not made from other letters"),
    feature(PseudoElements("first-letter first-line"), Flow, has_text,
        "`::first-letter` and `::first-line` have no effect"),
    feature(PseudoElements("part"), Flow, always,
        "`::part()` has no effect"),
    feature(Properties("scroll-snap-type", "none"), Flow, is_scrolled,
        "scrolling does not snap"),
    feature(Properties("scroll-padding scroll-padding-top scroll-padding-left scroll-padding-block \
        scroll-padding-block-start scroll-padding-inline", "0 0px auto"), Flow, is_scrolled,
        "`scroll-padding` has no effect"),
    feature(Properties("scroll-margin scroll-margin-top scroll-margin-left scroll-margin-block \
        scroll-margin-block-start scroll-margin-inline", "0 0px"), Flow, is_in_scrolled_box,
        "`scroll-margin` has no effect"),

    feature(Properties("position-anchor position-area", "auto none"), Place, always,
        "anchor positioning is not supported"),
    feature(Value("top right bottom left inset", "anchor("), Place, always,
        "anchor positioning is not supported"),
    feature(Properties("offset offset-path", "none"), Place, always,
        "`offset-path` has no effect"),
    feature(Properties("animation-timeline", "auto"), Place, always,
        "animations do not follow scrolling"),

    feature(AtRule("@starting-style"), Paint, always,
        "`@starting-style` starts no transition"),
    feature(Variable("filter -webkit-filter", "url("), Paint, always, effects::URL_FILTER),
    feature(Variable("backdrop-filter", "url("), Paint, always, effects::BACKDROP_FILTER),
    feature(Value("background background-clip -webkit-background-clip", "text"), Paint, has_text,
        "`background-clip: text` is not painted"),
    feature(Properties("-webkit-text-fill-color", "currentcolor"), Paint, has_text,
        "`-webkit-text-fill-color` is not painted"),
    feature(Properties("-webkit-text-stroke -webkit-text-stroke-width", "0 0px"), Paint, has_text,
        "`-webkit-text-stroke` is not painted"),
    feature(Properties("text-emphasis text-emphasis-style", "none"), Paint, has_text,
        "`text-emphasis` is not painted"),
    feature(Properties("-webkit-text-security", "none"), Paint, always,
        "`-webkit-text-security` does not hide text"),
    feature(Properties("text-overflow", "clip"), Paint, has_clipped_line,
        "`text-overflow` paints no ellipsis"),
    feature(Properties("border-image border-image-source", "none"), Paint, always,
        "`border-image` is not painted"),
    feature(Properties("corner-shape", "round"), Paint, always,
        "`corner-shape` is not painted"),
    feature(Properties("-webkit-box-reflect", "none"), Paint, always,
        "`-webkit-box-reflect` is not painted"),
    feature(Value("mask mask-mode", "luminance"), Paint, always,
        "a mask goes by its alpha, not its luminance"),
    feature(Value("clip-path -webkit-clip-path", "round"), Paint, always,
        "a `clip-path` is painted without its round corners"),
    feature(Value("list-style list-style-image", "url( linear-gradient( radial-gradient("), Paint, always,
        "`list-style-image` is not painted"),
    feature(Properties("accent-color", "auto"), Paint, has_accent,
        "`accent-color` is not painted"),
    feature(PseudoElements("marker"), Paint, has_bullet,
        "`::marker` has no effect"),
    feature(PseudoElements("backdrop"), Paint, is_modal,
        "`::backdrop` has no effect"),
    feature(PseudoElements("-webkit-slider-thumb -webkit-slider-runnable-track -webkit-progress-bar \
        -webkit-progress-value -webkit-meter-bar -webkit-meter-optimum-value"), Paint, is_bar,
        "the parts of a slider, a progress bar or a meter cannot be styled"),
];
