//! The names and pseudo-classes that the selector parser is to know.

use std::borrow::Borrow;
use std::fmt;

use cssparser::{CowRcStr, ParseError, ToCss};
use html5ever::{LocalName, Namespace};
use precomputed_hash::PrecomputedHash;
use selectors::parser::{self, SelectorImpl, SelectorParseErrorKind};

use crate::STATES;

#[derive(Clone, Debug)]
pub(super) struct Grammar;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Name(pub(super) LocalName);

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl Borrow<LocalName> for Name {
    fn borrow(&self) -> &LocalName {
        &self.0
    }
}

impl PrecomputedHash for Name {
    fn precomputed_hash(&self) -> u32 {
        self.0.precomputed_hash()
    }
}

impl ToCss for Name {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        cssparser::serialize_identifier(&self.0, out)
    }
}

impl parser::PseudoElement for Name {}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum PseudoClass {
    Active,
    CustomState(String),
    Hover,
    Lang(String),
    Link,
    /// One of [`STATES`].
    State(&'static str),
    /// Valid, but no element is ever in this state.
    Never,
}

impl ToCss for PseudoClass {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        write!(out, ":{self:?}")
    }
}

impl parser::NonTSPseudoClass for PseudoClass {
    fn is_active_or_hover(&self) -> bool {
        matches!(self, Self::Active | Self::Hover)
    }

    fn is_user_action_state(&self) -> bool {
        self.is_active_or_hover()
    }
}

impl SelectorImpl for Grammar {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Name;
    type Identifier = Name;
    type LocalName = Name;
    type NamespaceUrl = Namespace;
    type NamespacePrefix = Name;
    type BorrowedNamespaceUrl = Namespace;
    type BorrowedLocalName = LocalName;
    type NonTSPseudoClass = PseudoClass;
    type PseudoElement = Name;
}

type Parsed<T> = Result<T, ParseError<SelectorParseErrorKind>>;

fn unsupported<T>() -> Parsed<T> {
    Err(ParseError::custom(SelectorParseErrorKind::UnsupportedPseudoClassOrElement))
}

impl<'i> parser::Parser<'i> for Grammar {
    type Impl = Self;
    type Error = SelectorParseErrorKind;

    fn parse_nth_child_of(&self) -> bool {
        true
    }

    fn parse_part(&self) -> bool {
        true
    }

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }

    fn parse_non_ts_pseudo_class(&self, name: CowRcStr<'i>) -> Parsed<PseudoClass> {
        Ok(match &*name.to_ascii_lowercase() {
            "active" => PseudoClass::Active,
            "any-link" | "link" => PseudoClass::Link,
            "hover" => PseudoClass::Hover,
            "autofill" | "fullscreen" | "visited" => PseudoClass::Never,
            name => match STATES.iter().find(|state| **state == name) {
                Some(state) => PseudoClass::State(state),
                None => return unsupported(),
            },
        })
    }

    fn parse_non_ts_functional_pseudo_class(
        &self,
        name: CowRcStr<'i>,
        arguments: &mut cssparser::Parser<'i>,
        _after_part: bool,
    ) -> Parsed<PseudoClass> {
        if name.eq_ignore_ascii_case("state") {
            return Ok(PseudoClass::CustomState(arguments.expect_ident()?.to_string()));
        } else if !name.eq_ignore_ascii_case("lang") {
            return unsupported();
        }
        Ok(PseudoClass::Lang(arguments.expect_ident_or_string()?.to_ascii_lowercase()))
    }

    fn parse_pseudo_element(&self, name: CowRcStr<'i>) -> Parsed<Name> {
        match &*name.to_ascii_lowercase() {
            known @ ("after" | "backdrop" | "before" | "first-letter" | "first-line" | "marker"
            | "placeholder" | "selection") => Ok(known.into()),
            _ => unsupported(),
        }
    }
}
