//! Checks and writes out the selectors of a style sheet. These are never matched here, so the
//! grammar takes all that a browser does.
//!
//! <https://drafts.csswg.org/cssom/#serializing-selectors>

use std::fmt;

use cssparser::{CowRcStr, ParseError, ToCss};
use html5ever::Namespace;
use precomputed_hash::PrecomputedHash;
use selectors::SelectorList;
use selectors::parser::{self, ParseRelative, SelectorImpl, SelectorParseErrorKind};

use super::grammar::Name;
use crate::STATES;

/// Besides [`STATES`].
const CLASSES: &str = "active active-view-transition active-view-transition-type any-link autofill \
    corner-present current decrement dir double-button end fullscreen future has-slotted horizontal \
    host-context hover in-range increment lang link no-button out-of-range past picture-in-picture \
    single-button start state target-current vertical visited \
    window-inactive xr-overlay";

const ELEMENTS: &str = "after backdrop before checkmark column cue details-content \
    file-selector-button first-letter first-line grammar-error highlight marker picker picker-icon \
    placeholder scroll-button scroll-marker scroll-marker-group search-text selection spelling-error \
    target-text view-transition view-transition-group view-transition-image-pair \
    view-transition-new view-transition-old";

/// `None` if the list is invalid. A nested rule's selectors may begin with a combinator.
pub fn serialize_selectors(text: &str, is_nested: bool) -> Option<String> {
    let relative = if is_nested { ParseRelative::ForNesting } else { ParseRelative::No };
    let list = SelectorList::parse(&Sheet, &mut cssparser::Parser::new(text), relative).ok()?;
    Some(list.to_css_string())
}

#[derive(Clone, Debug)]
struct Sheet;

#[derive(Clone, Debug, PartialEq, Eq)]
struct Quoted(String);

impl From<&str> for Quoted {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl ToCss for Quoted {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        cssparser::serialize_string(&self.0, out)
    }
}

/// The name of an element or of an attribute.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Tag(Name);

impl From<&str> for Tag {
    /// The renderer needs the capitals within SVG's names, none of which begins with one.
    fn from(text: &str) -> Self {
        match text.starts_with(|first: char| first.is_ascii_uppercase()) {
            true => Self(text.to_ascii_lowercase().as_str().into()),
            false => Self(text.into()),
        }
    }
}

impl PrecomputedHash for Tag {
    fn precomputed_hash(&self) -> u32 {
        self.0.precomputed_hash()
    }
}

impl ToCss for Tag {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        self.0.to_css(out)
    }
}

/// A pseudo-class or a pseudo-element, with its colons and its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Pseudo(String);

impl ToCss for Pseudo {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl parser::NonTSPseudoClass for Pseudo {
    fn is_active_or_hover(&self) -> bool {
        false
    }

    /// So that it may follow a pseudo-element, as in `::-webkit-scrollbar:vertical`.
    fn is_user_action_state(&self) -> bool {
        true
    }
}

impl parser::PseudoElement for Pseudo {
    fn accepts_state_pseudo_classes(&self) -> bool {
        true
    }

    fn valid_after_slotted(&self) -> bool {
        true
    }

    fn valid_after_before_or_after(&self) -> bool {
        self.0 == "::marker"
    }

    fn is_before_or_after(&self) -> bool {
        self.0 == "::before" || self.0 == "::after"
    }

    fn is_in_pseudo_element_tree(&self) -> bool {
        self.0.starts_with("::view-transition-")
    }
}

impl SelectorImpl for Sheet {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Quoted;
    type Identifier = Name;
    type LocalName = Tag;
    type NamespaceUrl = Namespace;
    type NamespacePrefix = Name;
    type BorrowedNamespaceUrl = Namespace;
    type BorrowedLocalName = Tag;
    type NonTSPseudoClass = Pseudo;
    type PseudoElement = Pseudo;
}

type Parsed = Result<Pseudo, ParseError<SelectorParseErrorKind>>;

fn pseudo(colons: &str, name: &str, arguments: Option<&mut cssparser::Parser>) -> Parsed {
    let name = name.to_ascii_lowercase();
    let lists = |names: &str| names.split_ascii_whitespace().any(|it| it == name);
    let is_listed = match colons {
        ":" => lists(CLASSES) || STATES.contains(&name.as_str()),
        _ => lists(ELEMENTS),
    };
    if !is_listed && !name.starts_with("-webkit-") {
        return Err(ParseError::custom(SelectorParseErrorKind::UnsupportedPseudoClassOrElement));
    }
    let arguments = arguments.map(|parser| {
        let start = parser.position();
        while parser.next().is_ok() {}
        format!("({})", parser.slice_from(start).trim())
    });
    Ok(Pseudo(format!("{colons}{name}{}", arguments.unwrap_or_default())))
}

impl<'i> parser::Parser<'i> for Sheet {
    type Impl = Self;
    type Error = SelectorParseErrorKind;

    fn parse_slotted(&self) -> bool {
        true
    }

    fn parse_part(&self) -> bool {
        true
    }

    fn parse_nth_child_of(&self) -> bool {
        true
    }

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }

    fn parse_parent_selector(&self) -> bool {
        true
    }

    fn parse_host(&self) -> bool {
        true
    }

    fn parse_non_ts_pseudo_class(&self, name: CowRcStr<'i>) -> Parsed {
        pseudo(":", &name, None)
    }

    fn parse_non_ts_functional_pseudo_class(
        &self,
        name: CowRcStr<'i>,
        arguments: &mut cssparser::Parser<'i>,
        _after_part: bool,
    ) -> Parsed {
        pseudo(":", &name, Some(arguments))
    }

    fn parse_pseudo_element(&self, name: CowRcStr<'i>) -> Parsed {
        pseudo("::", &name, None)
    }

    fn parse_functional_pseudo_element(
        &self,
        name: CowRcStr<'i>,
        arguments: &mut cssparser::Parser<'i>,
    ) -> Parsed {
        pseudo("::", &name, Some(arguments))
    }

    fn namespace_for_prefix(&self, prefix: &Name) -> Option<Namespace> {
        Some(Namespace::from(&*prefix.0))
    }
}
