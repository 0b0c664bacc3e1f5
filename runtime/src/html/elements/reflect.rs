//! Properties that stand for attributes.
//!
//! <https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#reflecting-content-attributes-in-idl-attributes>

use crate::dom::token_list::token_list;
use crate::realm::urls::resolve_url;
use crate::realm::webidl::{Call, Member, Outcome, attribute};

pub(crate) const fn string(name: &'static str) -> Member {
    attribute(name, |c| c.ret(get(c)?.unwrap_or_default()), set_string)
}

pub(crate) const fn nullable(name: &'static str) -> Member {
    attribute(
        name,
        |c| c.ret(get(c)?),
        |c| set((!c.arg(0).is_null_or_undefined()).then(|| c.string(0)).transpose()?, c),
    )
}

/// A list of members that are each a [`string`].
macro_rules! strings {
    ($($name:ident)*) => { &[$($crate::html::elements::reflect::string(stringify!($name))),*] };
}
pub(crate) use strings;

/// An attribute that gives one of its keywords, which spaces separate, or else the default.
macro_rules! keyword {
    ($name:literal, $keywords:expr, $default:literal) => {
        $crate::realm::webidl::attribute(
            $name,
            |c| $crate::html::elements::reflect::get_keyword(c, $keywords, $default),
            $crate::html::elements::reflect::set_string,
        )
    };
}
pub(crate) use keyword;

pub(crate) fn get_keyword(c: &mut Call, keywords: &str, default: &str) -> Outcome {
    let value = get(c)?.unwrap_or_default();
    let found = keywords.split_ascii_whitespace().find(|it| it.eq_ignore_ascii_case(&value));
    c.ret(found.unwrap_or(default))
}

/// A `DOMTokenList`. To assign to it is to set its attribute.
pub(crate) const fn tokens(name: &'static str) -> Member {
    attribute(name, |c| token_list(c, renamed(c.member).unwrap_or(c.member)), set_string)
}

macro_rules! aria {
    ($($name:ident)*) => { &[$(nullable(concat!("aria", stringify!($name)))),*] };
}

pub(crate) const ARIA: &[Member] = aria!(
    Atomic AutoComplete BrailleLabel BrailleRoleDescription Busy Checked ColCount ColIndex ColIndexText RowIndexText
    ColSpan Current Description Disabled Expanded HasPopup Hidden
    Invalid KeyShortcuts Label Level Live Modal MultiLine MultiSelectable Orientation Placeholder PosInSet Pressed
    ReadOnly Relevant Required RoleDescription RowCount RowIndex RowSpan Selected SetSize Sort ValueMax ValueMin ValueNow
    ValueText
);

/// `DEFAULT` stands for a value that is missing or is no number.
pub(crate) const fn number<const DEFAULT: i32>(name: &'static str) -> Member {
    let get =
        |c: &mut Call| c.ret(parse_unsigned(get(c)?.as_deref()).map_or(DEFAULT, |it| it as i32));
    attribute(name, get, set_unsigned)
}

pub(crate) const fn boolean(name: &'static str) -> Member {
    attribute(name, |c| c.ret(get(c)?.is_some()), |c| set(c.boolean(0).then(String::new), c))
}

pub(crate) const fn url(name: &'static str) -> Member {
    let resolved = |c: &mut Call| {
        let address = get(c)?.map(|it| resolve_url(c, &it).map_or(it, String::from));
        c.ret(address.unwrap_or_default())
    };
    attribute(name, resolved, set_string)
}

pub(crate) fn set_string(c: &mut Call) -> Outcome {
    set(Some(c.string(0)?), c)
}

pub(crate) fn get_unsigned(c: &mut Call, default: u32) -> Outcome {
    c.ret(parse_unsigned(get(c)?.as_deref()).unwrap_or(default))
}

/// A value out of range brings back the default.
pub(crate) fn set_unsigned(c: &mut Call) -> Outcome {
    set(i32::try_from(c.unsigned_long(0)?).ok().map(|value| value.to_string()), c)
}

/// <https://html.spec.whatwg.org/multipage/common-microsyntaxes.html#rules-for-parsing-non-negative-integers>
pub(crate) fn parse_unsigned(text: Option<&str>) -> Option<u32> {
    let text = text?.trim_ascii_start();
    let digits =
        text.strip_prefix('+').unwrap_or(text).split(|c: char| !c.is_ascii_digit()).next()?;
    digits.parse::<i32>().ok()?.try_into().ok()
}

fn renamed(member: &str) -> Option<&'static str> {
    Some(match member {
        "acceptCharset" => "accept-charset",
        "ch" => "char",
        "chOff" => "charoff",
        "className" | "classList" => "class",
        "defaultChecked" => "checked",
        "defaultMuted" => "muted",
        "defaultSelected" => "selected",
        "defaultValue" => "value",
        "encoding" => "enctype",
        "htmlFor" => "for",
        "httpEquiv" => "http-equiv",
        "relList" => "rel",
        _ => return None,
    })
}

fn attribute_name(member: &str) -> String {
    match (renamed(member), member.strip_prefix("aria")) {
        (Some(name), _) => name.into(),
        (None, Some(rest)) => format!("aria-{}", rest.to_ascii_lowercase()),
        (None, None) => member.to_ascii_lowercase(),
    }
}

fn get(c: &Call) -> boa_engine::JsResult<Option<String>> {
    Ok(c.dom().attribute(c.node()?, &attribute_name(c.member)).map(str::to_owned))
}

pub(crate) fn set(value: Option<String>, c: &mut Call) -> Outcome {
    let name = attribute_name(c.member);
    c.write(|dom, node| dom.set_attribute(node, &name, value))
}
