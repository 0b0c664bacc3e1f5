//! Media queries. Stylo knows few features, and answers only for a document that is laid out. So
//! queries are read here, and what Stylo sees of them is put in terms that it knows.
//!
//! <https://drafts.csswg.org/mediaqueries-5/>

mod features;
mod parsing;
pub(crate) mod preferences;
mod values;

use std::fmt::{self, Display, Formatter};

use self::features::Test;
use self::preferences::as_on_screen;
pub use self::values::source_size;

/// What a query is about. The screen is as large as the viewport.
#[derive(Clone, Copy)]
pub struct Medium {
    /// In CSS pixels.
    pub width: f64,
    /// In CSS pixels.
    pub height: f64,
    /// Device pixels to a CSS pixel.
    pub scale: f64,
}

/// It is displayed as CSSOM serializes it.
pub struct MediaQueryList(Vec<Query>);

struct Query {
    /// `not` or `only`.
    qualifier: Option<String>,
    media_type: Option<String>,
    condition: Option<Condition>,
}

enum Condition {
    Test(Test),
    /// As it was written.
    Unknown(String),
    Bracketed(Box<Condition>),
    Not(Box<Condition>),
    And(Vec<Condition>),
    Or(Vec<Condition>),
}

impl MediaQueryList {
    pub fn parse(text: &str) -> Self {
        Self(parsing::queries(text))
    }

    pub fn matches(&self, medium: Medium) -> bool {
        self.0.is_empty() || self.0.iter().any(|query| query.evaluate(medium) == Some(true))
    }

    pub(crate) fn for_stylo(&self) -> String {
        let queries =
            self.0.iter().map(|query| query.write(as_on_screen, Test::for_stylo, |_| "(unknown)"));
        queries.collect::<Vec<_>>().join(", ")
    }
}

impl Display for MediaQueryList {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let queries =
            self.0.iter().map(|query| query.write(|name| name, Test::to_string, |text| text));
        formatter.write_str(&queries.collect::<Vec<_>>().join(", "))
    }
}

type WriteTest = fn(&Test) -> String;
type WriteUnknown = fn(&str) -> &str;

impl Query {
    /// `None` stands for "unknown".
    fn evaluate(&self, medium: Medium) -> Option<bool> {
        let holds = match (self.media_type.as_deref().map(as_on_screen), &self.condition) {
            (None | Some("all" | "screen"), Some(condition)) => condition.evaluate(medium)?,
            (None | Some("all" | "screen"), None) => true,
            _ => false,
        };
        Some(holds != (self.qualifier.as_deref() == Some("not")))
    }

    /// <https://drafts.csswg.org/cssom/#serialize-a-media-query>
    fn write(
        &self,
        media_type: fn(&str) -> &str,
        test: WriteTest,
        unknown: WriteUnknown,
    ) -> String {
        let is_implied =
            |name: &str| name == "all" && self.qualifier.is_none() && self.condition.is_some();
        let mut words = Vec::from_iter(self.qualifier.clone());
        if let Some(name) = self.media_type.as_deref().filter(|name| !is_implied(name)) {
            let mut escaped = String::new();
            _ = cssparser::serialize_identifier(media_type(name), &mut escaped);
            words.push(escaped);
            words.extend(self.condition.as_ref().map(|_| "and".to_owned()));
        }
        words.extend(self.condition.as_ref().map(|it| it.write(test, unknown)));
        words.join(" ")
    }
}

impl Condition {
    /// <https://drafts.csswg.org/mediaqueries-5/#evaluating>
    fn evaluate(&self, medium: Medium) -> Option<bool> {
        let settled_by = |parts: &[Self], decisive: bool| {
            let answers: Vec<_> = parts.iter().map(|part| part.evaluate(medium)).collect();
            match answers.contains(&Some(decisive)) {
                true => Some(decisive),
                false => (!answers.contains(&None)).then_some(!decisive),
            }
        };
        match self {
            Self::Test(test) => Some(test.holds(medium)),
            Self::Unknown(_) => None,
            Self::Bracketed(inner) => inner.evaluate(medium),
            Self::Not(inner) => inner.evaluate(medium).map(|holds| !holds),
            Self::And(parts) => settled_by(parts, false),
            Self::Or(parts) => settled_by(parts, true),
        }
    }

    fn write(&self, test: WriteTest, unknown: WriteUnknown) -> String {
        let join = |parts: &[Self], word: &str| {
            parts.iter().map(|part| part.write(test, unknown)).collect::<Vec<_>>().join(word)
        };
        match self {
            Self::Test(own) => test(own),
            Self::Unknown(text) => unknown(text).to_owned(),
            Self::Bracketed(inner) => format!("({})", inner.write(test, unknown)),
            Self::Not(inner) => format!("not {}", inner.write(test, unknown)),
            Self::And(parts) => join(parts, " and "),
            Self::Or(parts) => join(parts, " or "),
        }
    }
}
