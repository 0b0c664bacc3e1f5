//! <https://drafts.csswg.org/mediaqueries-5/#mq-syntax>

use cssparser::{Parser, Token};

use super::features::Test;
use super::{Condition, Query};
use crate::css::syntax::{Component, components};

/// Brackets that are nested deeper are taken for something unknown.
const DEEPEST_LEVEL: usize = 64;
const RESERVED: [&str; 5] = ["and", "layer", "not", "only", "or"];

/// <https://drafts.csswg.org/mediaqueries-5/#error-handling>
pub(super) fn queries(text: &str) -> Vec<Query> {
    let all = components(text);
    if all.is_empty() {
        return Vec::new();
    }
    let not_all =
        || Query { qualifier: Some("not".into()), media_type: Some("all".into()), condition: None };
    all.split(|it| it.token == Token::Comma).map(|it| query(it).unwrap_or_else(not_all)).collect()
}

fn query(parts: &[Component]) -> Option<Query> {
    if let Some(condition) = condition(parts, 0) {
        return Some(Query { qualifier: None, media_type: None, condition: Some(condition) });
    }
    let qualifier = parts.first()?.keyword().filter(|it| it == "not" || it == "only");
    let (name, rest) = parts[usize::from(qualifier.is_some())..].split_first()?;
    let media_type = name.keyword().filter(|it| !RESERVED.contains(&it.as_str()))?;
    let condition = match rest.split_first() {
        None => None,
        Some((word, rest)) if word.is("and") => {
            Some(condition(rest, 0).filter(|it| !matches!(it, Condition::Or(_)))?)
        }
        Some(_) => return None,
    };
    Some(Query { qualifier, media_type: Some(media_type), condition })
}

pub(super) fn condition(parts: &[Component], level: usize) -> Option<Condition> {
    match parts {
        [only] => in_brackets(only, level),
        [word, inner] if word.is("not") => Some(Condition::Not(in_brackets(inner, level)?.into())),
        _ if parts.len().is_multiple_of(2) => None,
        _ => {
            let is_joined_by = |word| parts.iter().skip(1).step_by(2).all(|it| it.is(word));
            let operands = parts.iter().step_by(2).map(|it| in_brackets(it, level));
            let operands = operands.collect::<Option<_>>()?;
            if is_joined_by("and") {
                Some(Condition::And(operands))
            } else {
                is_joined_by("or").then_some(Condition::Or(operands))
            }
        }
    }
}

fn in_brackets(part: &Component, level: usize) -> Option<Condition> {
    if part.token == Token::ParenthesisBlock && level < DEEPEST_LEVEL {
        let inner = components(part.contents);
        if let Some(condition) = condition(&inner, level + 1) {
            return Some(Condition::Bracketed(condition.into()));
        } else if let Some(test) = Test::parse(&inner) {
            return Some(Condition::Test(test));
        }
    }
    let is_enclosed = matches!(part.token, Token::ParenthesisBlock | Token::Function(_));
    let is_whole = || Parser::new(part.contents).expect_no_error_token().is_ok();
    (is_enclosed && is_whole()).then(|| Condition::Unknown(part.whole.to_owned()))
}
