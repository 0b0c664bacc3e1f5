//! `element.style`. The attribute is the truth; its parsed form is kept while it stays the same.
//!
//! <https://drafts.csswg.org/cssom/#the-cssstyledeclaration-interface>

use std::cell::{RefCell, RefMut};

use boa_engine::{JsResult, JsString, JsValue};
use jsloop_dom::NodeId;
use jsloop_render::{InlineStyle, computed_property_names, is_css_property, notice_for_property};

use super::animation_events::style_before_first_transition;
use super::update::resolved_value;
use crate::agent::Scope;
use crate::realm::webidl::{
    Call, Interface, LegacyObject, Member, Outcome, ToJs, attribute, getter, iterate_like_an_array,
    method,
};

pub(crate) static CSS_STYLE_DECLARATION: Interface =
    Interface::new("CSSStyleDeclaration", &[MEMBERS])
        .finish(|scope, prototype| iterate_like_an_array(scope, prototype, &[]));

const MEMBERS: &[Member] = &[
    attribute(
        "cssText",
        |c| read(c, InlineStyle::serialize),
        |c| {
            let (declarations, text) = (c.legacy::<Declarations>()?, c.string_or_null(0)?);
            declarations.edit(c, |style| {
                *style = InlineStyle::parse(&text);
                true
            })?;
            c.ret(())
        },
    ),
    // `declarations.js` answers for a rule's.
    getter("parentRule", |c| c.legacy::<Declarations>().map(|_| JsValue::null())),
    getter("length", |c| c.legacy_length::<Declarations>()),
    method("item", 1, |c| {
        let index = c.unsigned_long(0)? as usize;
        let name = c.legacy::<Declarations>()?.names_set(c).into_iter().nth(index);
        c.ret(name.unwrap_or_default())
    }),
    method("getPropertyValue", 1, |c| {
        let name = c.string(0)?;
        let value = c.legacy::<Declarations>()?.value(c, &name);
        c.ret(value)
    }),
    method("getPropertyPriority", 1, |c| {
        let name = c.string(0)?;
        read(c, |style| if style.is_important(&name) { "important" } else { "" })
    }),
    method("setProperty", 2, |c| {
        let (name, value, priority) = (c.string(0)?, c.string_or_null(1)?, c.nullable_string(2)?);
        let important = priority.eq_ignore_ascii_case("important");
        if important || priority.is_empty() {
            note_if_lacking(c, &name, &value);
            c.legacy::<Declarations>()?.edit(c, |style| style.set(&name, &value, important))?;
        }
        c.ret(())
    }),
    method("removeProperty", 1, |c| {
        let name = c.string(0)?;
        let old = read(c, |style| style.get(&name))?;
        c.legacy::<Declarations>()?.edit(c, |style| style.set(&name, "", false))?;
        Ok(old)
    }),
];

struct Declarations {
    element: NodeId,
    /// For a computed style, the pseudo-element or "".
    computed: Option<String>,
    /// The attribute's text as we last saw it, and what it says.
    parsed: RefCell<(String, InlineStyle)>,
}

impl Declarations {
    fn current(&self, scope: &Scope) -> RefMut<'_, (String, InlineStyle)> {
        let (dom, mut parsed) = (scope.dom(), self.parsed.borrow_mut());
        let text = dom
            .attribute(self.element, "style")
            .filter(|_| self.computed.is_none())
            .unwrap_or_default();
        if parsed.0 != text {
            *parsed = (text.to_owned(), InlineStyle::parse(text));
        }
        parsed
    }

    fn names_set(&self, scope: &Scope) -> Vec<String> {
        match self.computed {
            Some(_) if !scope.dom().is_in_page(self.element) => Vec::new(),
            Some(_) => computed_property_names().iter().map(ToString::to_string).collect(),
            None => self.current(scope).1.names(),
        }
    }

    fn value(&self, scope: &mut Scope, property: &str) -> String {
        match &self.computed {
            Some(pseudo) => scope.in_realm_of(self.element, |scope| {
                resolved_value(scope, self.element, pseudo, property)
            }),
            None => self.current(scope).1.get(property),
        }
    }

    /// `change` returns whether it changed anything.
    fn edit(
        &self,
        scope: &mut Scope,
        change: impl FnOnce(&mut InlineStyle) -> bool,
    ) -> JsResult<()> {
        if self.computed.is_some() {
            return Err(
                scope.dom_exception("NoModificationAllowedError", "A computed style is read-only.")
            );
        }
        let mut parsed = self.current(scope);
        if change(&mut parsed.1) {
            let text = parsed.1.serialize();
            parsed.0.clone_from(&text);
            drop(parsed);
            style_before_first_transition(scope, &text);
            scope.mutate(|dom| dom.set_attribute(self.element, "style", Some(text)));
        }
        Ok(())
    }
}

impl LegacyObject for Declarations {
    fn nodes(&self) -> &[NodeId] {
        std::slice::from_ref(&self.element)
    }

    fn length(&self, scope: &Scope) -> usize {
        self.names_set(scope).len()
    }

    fn item(&self, scope: &mut Scope, index: usize) -> Option<JsValue> {
        self.names_set(scope).get(index).map(|name| JsString::from(name.as_str()).into())
    }

    fn named_item(&self, scope: &mut Scope, name: &str) -> Option<JsValue> {
        let property = property_for(name)?;
        Some(JsString::from(self.value(scope, &property)).into())
    }

    fn set_named(&self, scope: &mut Scope, name: &str, value: &JsValue) -> JsResult<bool> {
        let Some(property) = property_for(name) else {
            // Converting an object would run script, which setting a plain property does not.
            if value.is_string() || value.is_number() {
                let value = scope.string_of(value)?;
                note_if_lacking(scope, &css_name(name), &value);
            }
            return Ok(false);
        };
        let value = if value.is_null() { String::new() } else { scope.string_of(value)? };
        self.edit(scope, |style| style.set(&property, &value, false))?;
        Ok(true)
    }
}

/// Sets properties of an element's `style` attribute in one change.
pub(crate) fn set_inline_styles(
    scope: &mut Scope,
    element: NodeId,
    values: &[(String, String)],
) -> JsResult<()> {
    Declarations { element, computed: None, parsed: RefCell::default() }.edit(scope, |style| {
        let before = style.serialize();
        values.iter().for_each(|(name, value)| _ = style.set(name, value, false));
        style.serialize() != before
    })
}

pub(crate) fn inline_style(c: &mut Call) -> Outcome {
    let element = c.node()?;
    c.same_object(|c| {
        let declarations = Declarations { element, computed: None, parsed: RefCell::default() };
        c.create_legacy(&CSS_STYLE_DECLARATION, declarations).map(Into::into)
    })
}

/// <https://drafts.csswg.org/cssom/#dom-window-getcomputedstyle>
pub(crate) fn computed_style(c: &mut Call) -> Outcome {
    let element = c
        .node_arg(0)
        .ok()
        .filter(|&it| c.dom().is_element(it))
        .ok_or_else(|| c.wrong_argument(0, "Element"))?;
    let selector = c.nullable_string(1)?.to_ascii_lowercase();
    let pseudo = selector.trim_start_matches(':');
    if selector.starts_with(':') && !matches!(pseudo, "before" | "after") {
        c.note_lack(&format!("the computed style of ::{pseudo}"));
    }
    let computed = Some(pseudo.to_owned());
    c.create_legacy(
        &CSS_STYLE_DECLARATION,
        Declarations { element, computed, parsed: RefCell::default() },
    )
    .map(Into::into)
}

fn read<T: ToJs>(c: &mut Call, part: impl FnOnce(&InlineStyle) -> T) -> Outcome {
    let value = part(&c.legacy::<Declarations>()?.current(c).1);
    c.ret(value)
}

/// For a property that browsers have and the renderer does not.
fn note_if_lacking(scope: &Scope, property: &str, value: &str) {
    notice_for_property(property, value).into_iter().for_each(|notice| scope.note_once(notice));
}

/// The CSS property behind `style[name]`.
fn property_for(name: &str) -> Option<String> {
    Some(css_name(name)).filter(|property| is_css_property(property))
}

fn css_name(name: &str) -> String {
    match name {
        "cssFloat" => "float".to_owned(),
        _ if name.starts_with("webkit") => format!("-{}", dashed(name)),
        _ => dashed(name),
    }
}

/// From `fontSize` to `font-size`.
pub(crate) fn dashed(name: &str) -> String {
    let mut dashed = String::with_capacity(name.len() + 4);
    for character in name.chars() {
        dashed.extend(character.is_ascii_uppercase().then_some('-'));
        dashed.push(character.to_ascii_lowercase());
    }
    dashed
}

/// From `font-size` to `fontSize`.
pub(crate) fn camel_case(name: &str) -> String {
    let mut camel = String::with_capacity(name.len());
    for character in name.chars() {
        let follows_dash =
            character.is_ascii_lowercase() && camel.ends_with('-') && camel.pop().is_some();
        camel.push(if follows_dash { character.to_ascii_uppercase() } else { character });
    }
    camel
}
