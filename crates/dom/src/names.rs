//! Which names elements and attributes may have.
//!
//! <https://dom.spec.whatwg.org/#namespaces>

use std::borrow::Cow;

use html5ever::{Namespace, QualName, ns};

use crate::DomError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Element,
    Attribute,
    Doctype,
    Xml,
}

pub fn qualified_name(name: &QualName) -> Cow<'_, str> {
    match &name.prefix {
        Some(prefix) if !prefix.is_empty() => format!("{prefix}:{}", name.local).into(),
        _ => Cow::Borrowed(&name.local),
    }
}

fn fits_in_a_tag(name: &str) -> bool {
    !name.is_empty() && !name.contains(['\t', '\n', '\x0c', '\r', ' ', '\0', '/', '>'])
}

/// <https://www.w3.org/TR/xml/#NT-NameStartChar>
fn starts_xml_name(c: char) -> bool {
    c.is_ascii_alphabetic()
        || matches!(c as u32, 0x3a | 0x5f | 0xc0..=0xd6 | 0xd8..=0xf6 | 0xf8..=0x2ff | 0x370..=0x37d | 0x37f..=0x1fff | 0x200c | 0x200d | 0x2070..=0x218f | 0x2c00..=0x2fef | 0x3001..=0xd7ff | 0xf900..=0xfdcf | 0xfdf0..=0xfffd | 0x10000..=0xeffff)
}

fn continues_xml_name(c: char) -> bool {
    starts_xml_name(c)
        || matches!(c, '-' | '.' | '0'..='9' | '·' | '\u{300}'..='\u{36f}' | '‿' | '⁀')
}

fn invalid_name(name: &str) -> DomError {
    DomError::new("InvalidCharacterError", format!("'{name}' is not a valid name."))
}

pub fn validate_local_name(name: &str, kind: NameKind) -> Result<(), DomError> {
    let starts = |c: char| matches!(c, ':' | '_') || !c.is_ascii();
    let continues = |c: char| starts(c) || c.is_ascii_alphanumeric() || matches!(c, '-' | '.');
    let valid = match kind {
        NameKind::Doctype => name.split('/').all(|it| it.is_empty() || fits_in_a_tag(it)),
        NameKind::Xml => name.starts_with(starts_xml_name) && name.chars().all(continues_xml_name),
        NameKind::Attribute => fits_in_a_tag(name) && !name.contains('='),
        NameKind::Element if name.starts_with(|c: char| c.is_ascii_alphabetic()) => {
            fits_in_a_tag(name)
        }
        NameKind::Element => name.starts_with(starts) && name.chars().all(continues),
    };
    if valid { Ok(()) } else { Err(invalid_name(name)) }
}

/// <https://dom.spec.whatwg.org/#validate-and-extract>
pub fn validate_and_extract(
    namespace: &str,
    qualified_name: &str,
    kind: NameKind,
) -> Result<QualName, DomError> {
    let (prefix, local) = match qualified_name.split_once(':') {
        Some((prefix, _)) if !fits_in_a_tag(prefix) => return Err(invalid_name(qualified_name)),
        Some((prefix, local)) => (Some(prefix), local),
        None => (None, qualified_name),
    };
    validate_local_name(local, kind)?;
    let namespace = Namespace::from(namespace);
    if (prefix.is_some() && namespace == ns!())
        || (prefix == Some("xml") && namespace != ns!(xml))
        || (prefix.unwrap_or(local) == "xmlns") != (namespace == ns!(xmlns))
    {
        let message = format!("'{qualified_name}' cannot be in the namespace '{namespace}'.");
        return Err(DomError::new("NamespaceError", message));
    }
    Ok(QualName::new(prefix.map(Into::into), namespace, local.into()))
}
