//! <https://console.spec.whatwg.org/#formatter>

use boa_engine::{JsResult, JsValue};
use jsloop_engine::{Key, to_string};

use crate::agent::Scope;
use crate::html::scripting::inspect::{display, inspect};

pub(crate) fn format_arguments(scope: &mut Scope, args: &[JsValue]) -> JsResult<String> {
    let is_plain =
        |it: &JsValue| it.as_string().is_some_and(|it| args.len() == 1 || !it.contains(b'%'));
    if let Some(dialect) = super::dialect(scope)
        && !args.iter().all(is_plain)
    {
        return (dialect.format)(scope, args);
    }
    let mut rest = args.iter();
    let mut parts = Vec::new();
    if let Some(template) = args.first().and_then(JsValue::as_string).filter(|_| args.len() > 1) {
        rest.next();
        parts.push(substitute(scope, &to_string(&template), &mut rest)?);
    }
    parts.extend(rest.map(|value| display(scope, value)));
    Ok(parts.join(" "))
}

fn substitute(
    scope: &mut Scope,
    template: &str,
    args: &mut std::slice::Iter<JsValue>,
) -> JsResult<String> {
    let mut text = String::new();
    let mut characters = template.chars().peekable();
    while let Some(character) = characters.next() {
        let takes_argument =
            |next: &char| character == '%' && args.len() > 0 && "sdifoOc".contains(*next);
        let Some((specifier, value)) =
            characters.next_if(takes_argument).and_then(|it| Some((it, args.next()?)))
        else {
            characters.next_if(|next| character == '%' && *next == '%');
            text.push(character);
            continue;
        };
        text += &match specifier {
            // A terminal has no use for CSS.
            'c' => String::new(),
            's' if value.is_symbol() => inspect(scope, value),
            's' => scope.string_of(value)?,
            'o' | 'O' => inspect(scope, value),
            _ if value.is_symbol() => "NaN".to_owned(),
            _ => {
                let name = if specifier == 'f' { "parseFloat" } else { "parseInt" };
                let parse = scope
                    .js
                    .intrinsics()
                    .constructors()
                    .number()
                    .constructor()
                    .get(Key(name), scope.js)?;
                let number = parse.to_object(scope.js)?.call(
                    &JsValue::undefined(),
                    &[value.clone(), 10.into()],
                    scope.js,
                )?;
                inspect(scope, &number)
            }
        };
    }
    Ok(text)
}
