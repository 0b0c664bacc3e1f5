//! The CSS that is found by [markers](super::markers), since computed styles do not show it.

use self::Condition::{
    Always, HasAccent, HasBullet, HasLines, HasText, IsBar, IsFloating, IsInScrolledBox, IsModal,
    IsScrolled,
};
use self::Reach::{Flow, Paint, Place};
use self::Syntax::{AtRule, Properties, PseudoElements, Value, Variable};
use super::syntax::mentions;

pub(crate) type Notice = &'static str;

pub(crate) const URL_FILTER: Notice = "a `filter` with `url()` is not painted";

pub(super) const CONTAINER_QUERIES: &str = "@container";

/// Names and words are separated by spaces.
pub(crate) enum Syntax {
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
    pub(crate) fn properties(&self) -> &'static str {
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

/// What an omission can make wrong.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// How the box looks.
    Paint,
    /// Where the box and those in it are, or where they are hit.
    Place,
    /// The box's size, and so the place of all that comes below.
    Flow,
}

/// What must be true of an element for a feature to change it.
#[derive(Clone, Copy)]
pub(crate) enum Condition {
    Always,
    HasText,
    HasLines,
    IsFloating,
    HasBullet,
    IsModal,
    HasAccent,
    IsBar,
    IsInScrolledBox,
    IsScrolled,
}

pub(crate) struct Feature {
    pub(crate) syntax: Syntax,
    pub(crate) reach: Reach,
    pub(crate) matters: Condition,
    pub(crate) notice: Notice,
}

const fn feature(syntax: Syntax, reach: Reach, matters: Condition, notice: Notice) -> Feature {
    Feature { syntax, reach, matters, notice }
}

/// For a keyframe of a script's, which gets no markers. `None` stands for any value.
pub fn notice_for_declaration(property: &str, value: Option<&str>) -> Option<Notice> {
    let is_used = |feature: &&Feature| match (&feature.syntax, value) {
        (Properties(..), None) => true,
        (Value(_, pieces) | Variable(_, pieces), Some(value)) => has_piece(value, pieces),
        _ => false,
    };
    let is_named = |it: &&Feature| it.syntax.properties().split(' ').any(|name| name == property);
    FEATURES.iter().filter(is_named).find(is_used).map(|it| it.notice)
}

#[rustfmt::skip]
pub(super) static FEATURES: &[Feature] = &[
    feature(AtRule(CONTAINER_QUERIES), Flow, Always,
        "container queries and their units are not supported"),
    feature(Properties("columns column-count column-width", "auto 1"), Flow, Always,
        "columns are not laid out"),
    feature(Properties("writing-mode", "horizontal-tb lr lr-tb rl rl-tb"), Flow, Always,
        "vertical writing modes are laid out as horizontal"),
    feature(Value("text-wrap text-wrap-style", "balance"), Flow, HasLines,
        "`text-wrap: balance` has no effect"),
    feature(Value("text-wrap", "nowrap"), Flow, HasLines,
        "`text-wrap: nowrap` has no effect"),
    feature(Properties("shape-outside", "none"), Flow, IsFloating,
        "`shape-outside` has no effect"),
    feature(Properties("content-visibility", "visible auto initial unset revert"), Flow, Always,
        "`content-visibility: hidden` has no effect"),
    feature(Value("field-sizing", "content"), Flow, Always,
        "`field-sizing` has no effect"),
    feature(Properties("text-box text-box-trim", "none normal"), Flow, HasText,
        "`text-box` has no effect"),
    feature(Value("grid grid-template grid-template-columns grid-template-rows", "subgrid"), Flow, Always,
        "`subgrid` is not laid out"),
    feature(Value("min-width max-width min-inline-size max-inline-size", "max-content fit-content"), Flow, Always,
        "`max-content` and `fit-content` have no effect as a least or greatest width"),
    feature(Value("content", "url("), Flow, Always,
        "an image in `content` is left out"),
    feature(Value("font-variant font-variant-caps", "small-caps all-small-caps"), Flow, HasText,
        "small capitals are not made from other letters"),
    feature(PseudoElements("first-letter first-line"), Flow, HasText,
        "`::first-letter` and `::first-line` have no effect"),
    feature(Properties("scroll-snap-type", "none"), Flow, IsScrolled,
        "scrolling does not snap"),
    feature(Properties("scroll-padding scroll-padding-top scroll-padding-left scroll-padding-block \
        scroll-padding-block-start scroll-padding-inline", "0 0px auto"), Flow, IsScrolled,
        "`scroll-padding` has no effect"),
    feature(Properties("scroll-margin scroll-margin-top scroll-margin-left scroll-margin-block \
        scroll-margin-block-start scroll-margin-inline", "0 0px"), Flow, IsInScrolledBox,
        "`scroll-margin` has no effect"),

    feature(Properties("position-anchor position-area", "auto none"), Place, Always,
        "anchor positioning is not supported"),
    feature(Value("top right bottom left inset", "anchor("), Place, Always,
        "anchor positioning is not supported"),
    feature(Properties("offset offset-path offset-distance", "none 0 0% 0px"), Place, Always,
        "`offset-path` has no effect"),
    feature(Properties("animation-timeline", "auto"), Place, Always,
        "animations do not follow scrolling"),

    feature(Value("mix-blend-mode", "plus-lighter"), Paint, Always,
        "`plus-lighter` is painted as `normal`"),
    feature(Variable("filter -webkit-filter", "url("), Paint, Always, URL_FILTER),
    feature(Variable("backdrop-filter", "url("), Paint, Always, URL_FILTER),
    feature(Properties("text-emphasis text-emphasis-style", "none"), Paint, HasText,
        "`text-emphasis` is not painted"),
    feature(Properties("-webkit-text-security", "none"), Paint, Always,
        "`-webkit-text-security` does not hide text"),
    feature(Properties("border-image border-image-source", "none"), Paint, Always,
        "`border-image` is not painted"),
    feature(Properties("corner-shape", "round"), Paint, Always,
        "`corner-shape` is not painted"),
    feature(Properties("-webkit-box-reflect", "none"), Paint, Always,
        "`-webkit-box-reflect` is not painted"),
    feature(Value("mask mask-mode", "luminance"), Paint, Always,
        "a mask goes by its alpha, not its luminance"),
    feature(Value("list-style list-style-image", "url( linear-gradient( radial-gradient("), Paint, Always,
        "`list-style-image` is not painted"),
    feature(Properties("accent-color", "auto"), Paint, HasAccent,
        "`accent-color` is not painted"),
    feature(PseudoElements("marker"), Paint, HasBullet,
        "`::marker` has no effect"),
    feature(PseudoElements("backdrop"), Paint, IsModal,
        "`::backdrop` has no effect"),
    feature(PseudoElements("-webkit-slider-thumb -webkit-slider-runnable-track -webkit-progress-bar \
        -webkit-progress-value -webkit-meter-bar -webkit-meter-optimum-value"), Paint, IsBar,
        "the parts of a slider, a progress bar or a meter cannot be styled"),
];
