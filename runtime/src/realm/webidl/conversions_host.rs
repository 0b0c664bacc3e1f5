//! Web IDL's conversions, for our scripts.

use boa_engine::JsObject;

use super::convert::type_error;
use super::interface::{Member, method};

pub(crate) const CONVERSIONS_HOST: &[Member] = &[
    method("dictionary", 1, |c| match c.arg(0) {
        given if given.is_object() => Ok(given),
        given if given.is_null_or_undefined() => Ok(JsObject::with_null_proto().into()),
        _ => Err(type_error("The provided value is not a dictionary.")),
    }),
    method("enumeration", 3, |c| {
        let (given, name, allowed) = (c.arg(0), c.string(1)?, c.arg(2));
        let allowed = c.items_of(&allowed)?;
        if given.is_undefined() {
            return Ok(allowed.first().cloned().unwrap_or_default());
        }
        let text = given.to_string(c.js)?;
        allowed.into_iter().find(|it| it.as_string().is_some_and(|it| it == text)).ok_or_else(
            || {
                let text = text.to_std_string_lossy();
                type_error(format!(
                    "The provided value '{text}' is not a valid enum value of type {name}."
                ))
            },
        )
    }),
    method("enforceRange", 2, |c| {
        let (number, greatest) = (c.double(0)?.trunc(), c.double(1)?);
        match (0.0..=greatest).contains(&number) {
            true => c.ret(number + 0.0),
            false => Err(type_error(format!("The value is not an integer from 0 to {greatest}."))),
        }
    }),
];
