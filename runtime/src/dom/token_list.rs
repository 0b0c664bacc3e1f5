//! <https://dom.spec.whatwg.org/#interface-domtokenlist>

use boa_engine::{JsResult, JsString, JsValue};
use indexmap::IndexSet;
use jsloop_dom::NodeId;

use crate::agent::Scope;
use crate::html::navigation::sandbox;
use crate::realm::webidl::{
    Call, Interface, LegacyObject, Member, Outcome, attribute, getter, iterate_like_an_array,
    method,
};

pub(crate) static DOM_TOKEN_LIST: Interface =
    Interface::new("DOMTokenList", &[MEMBERS]).finish(|scope, it| {
        iterate_like_an_array(scope, it, &["entries", "keys", "values", "forEach"])
    });

const MEMBERS: &[Member] = &[
    getter("length", |c| c.legacy_length::<TokenList>()),
    attribute("value", value, |c| {
        let (list, value) = (c.legacy::<TokenList>()?, c.string(0)?);
        c.mutate(|dom| dom.set_attribute(list.element, list.attribute, Some(value)));
        c.ret(())
    }),
    method("item", 1, |c| c.legacy_item::<TokenList>()),
    method("contains", 1, |c| {
        let (list, token) = (c.legacy::<TokenList>()?, c.string(0)?);
        Ok(list.tokens(c).contains(&token).into())
    }),
    method("add", 0, |c| {
        edit(c, usize::MAX, |tokens, given| {
            tokens.extend(given);
            (true, JsValue::undefined())
        })
    }),
    method("remove", 0, |c| {
        edit(c, usize::MAX, |tokens, given| {
            tokens.retain(|token| !given.contains(token));
            (true, JsValue::undefined())
        })
    }),
    method("toggle", 1, |c| {
        let force = c.has(1).then(|| c.boolean(1));
        edit(c, 1, |tokens, given| {
            let wanted = force.unwrap_or(!tokens.contains(&given[0]));
            let changed = if wanted {
                tokens.insert(given[0].clone())
            } else {
                tokens.shift_remove(&given[0])
            };
            (changed, wanted.into())
        })
    }),
    method("replace", 2, |c| {
        edit(c, 2, |tokens, given| {
            let found = tokens.contains(&given[0]);
            *tokens = tokens
                .iter()
                .map(|it| if *it == given[0] { &given[1] } else { it })
                .cloned()
                .collect();
            (found, found.into())
        })
    }),
    method("supports", 1, supports),
    method("toString", 0, value),
];

struct TokenList {
    element: NodeId,
    attribute: &'static str,
}

impl TokenList {
    fn tokens(&self, scope: &Scope) -> IndexSet<String> {
        let dom = scope.dom();
        let value = dom.attribute(self.element, self.attribute).unwrap_or_default();
        value.split_ascii_whitespace().map(str::to_owned).collect()
    }
}

impl LegacyObject for TokenList {
    fn nodes(&self) -> &[NodeId] {
        std::slice::from_ref(&self.element)
    }

    fn length(&self, scope: &Scope) -> usize {
        self.tokens(scope).len()
    }

    fn item(&self, scope: &mut Scope, index: usize) -> Option<JsValue> {
        self.tokens(scope).get_index(index).map(|token| JsString::from(token.as_str()).into())
    }
}

/// The getter of a member that lists the tokens of this element's attribute.
pub(crate) fn token_list(c: &mut Call, attribute: &'static str) -> Outcome {
    let list = TokenList { element: c.node()?, attribute };
    c.same_object(|c| c.create_legacy(&DOM_TOKEN_LIST, list).map(Into::into))
}

fn value(c: &mut Call) -> Outcome {
    let list = c.legacy::<TokenList>()?;
    let value = c.dom().attribute(list.element, list.attribute).unwrap_or_default().to_owned();
    c.ret(value)
}

/// The answers are Chromium's.
///
/// <https://dom.spec.whatwg.org/#dom-domtokenlist-supports>
fn supports(c: &mut Call) -> Outcome {
    let (list, token) = (c.legacy::<TokenList>()?, c.string(0)?);
    let is_link = c.dom().is_one_of(list.element, "link");
    let supported = match list.attribute {
        "blocking" => "render",
        "rel" if is_link => {
            "alternate apple-touch-icon apple-touch-icon-precomposed canonical dns-prefetch icon \
             manifest modulepreload next preconnect prefetch preload prerender stylesheet"
        }
        "rel" => "noopener noreferrer opener",
        "sandbox" => sandbox::KEYWORDS,
        _ => return Err(c.error("DOMTokenList has no supported tokens.")),
    };
    c.ret(supported.split_ascii_whitespace().any(|it| it.eq_ignore_ascii_case(&token)))
}

fn valid_tokens(c: &mut Call, most: usize) -> JsResult<Vec<String>> {
    let given: Vec<_> =
        (0..c.args.len().min(most)).map(|it| c.string(it)).collect::<JsResult<_>>()?;
    if given.iter().any(String::is_empty) {
        return Err(c.dom_exception("SyntaxError", "The token must not be empty."));
    }
    if let Some(token) = given.iter().find(|it| it.contains(|c: char| c.is_ascii_whitespace())) {
        return Err(c.dom_exception(
            "InvalidCharacterError",
            format!("The token '{token}' holds white space."),
        ));
    }
    Ok(given)
}

/// `change` returns whether to write the attribute, and the result.
fn edit(
    c: &mut Call,
    most_tokens: usize,
    change: impl FnOnce(&mut IndexSet<String>, Vec<String>) -> (bool, JsValue),
) -> Outcome {
    let (list, given) = (c.legacy::<TokenList>()?, valid_tokens(c, most_tokens)?);
    let mut tokens = list.tokens(c);
    let (writes, result) = change(&mut tokens, given);
    if writes && (!tokens.is_empty() || c.dom().attribute(list.element, list.attribute).is_some()) {
        let value = Vec::from_iter(tokens).join(" ");
        c.mutate(|dom| dom.set_attribute(list.element, list.attribute, Some(value)));
    }
    Ok(result)
}
