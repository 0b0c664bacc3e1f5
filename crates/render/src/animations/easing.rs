//! <https://drafts.csswg.org/css-easing-2/>

use std::fmt;

use style::parser::Parse;
use style::values::generics::easing::{BeforeFlag, TimingKeyword};
use style::values::{computed, specified};
use style_traits::ToCss;

use crate::css::stylo::parser_context;

/// How closely a Bézier curve is solved.
const PRECISION: f64 = 1e-7;

#[derive(Clone, Debug, PartialEq)]
pub struct Easing(pub(super) computed::TimingFunction);

impl Easing {
    /// The output of a `cubic-bezier()`, for an input from 0 to 1.
    pub fn along_curve([x1, y1, x2, y2]: [f32; 4], input: f64) -> f64 {
        style::bezier::Bezier::calculate_bezier_output(input, 1e-6, x1, y1, x2, y2)
    }

    pub fn parse(text: &str) -> Option<Self> {
        let parsed = cssparser::Parser::new(text)
            .parse_entirely(|it| specified::TimingFunction::parse(&parser_context(), it));
        Some(Self::from_specified(&parsed.ok()?))
    }

    pub(super) fn from_specified(function: &specified::TimingFunction) -> Self {
        Self(function.to_computed_value_without_context())
    }

    /// `is_before` picks the lower side of a step.
    pub(super) fn output(&self, input: f64, is_before: bool) -> f64 {
        let flag = if is_before { BeforeFlag::Set } else { BeforeFlag::Unset };
        self.0.calculate_output(input, flag, PRECISION)
    }
}

impl Default for Easing {
    fn default() -> Self {
        Self(computed::TimingFunction::Keyword(TimingKeyword::Linear))
    }
}

impl fmt::Display for Easing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.to_css_string())
    }
}
