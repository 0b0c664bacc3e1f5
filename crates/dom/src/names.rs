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

fn invalid_name(name: &str) -> DomError {
    DomError::new("InvalidCharacterError", format!("'{name}' is not a valid name."))
}

pub fn validate_local_name(name: &str, kind: NameKind) -> Result<(), DomError> {
    let starts = |c: char| matches!(c, ':' | '_') || !c.is_ascii();
    let continues = |c: char| starts(c) || c.is_ascii_alphanumeric() || matches!(c, '-' | '.');
    let valid = match kind {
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
