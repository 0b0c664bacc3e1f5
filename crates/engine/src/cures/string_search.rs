//! Boa finds the place at which a search is to begin by stepping to it from the start of the string.
//! That makes `split`, `replaceAll` and a loop of `indexOf` quadratic.

use boa_engine::object::builtins::JsArray;
use boa_engine::string::JsStr;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};

use crate::patching::{patch_methods, patch_search};

/// A shorter string goes straight to Boa.
const SHORTEST_TEXT: usize = 64;

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let prototype = context.intrinsics().constructors().string().prototype();
    patch_search(context, &prototype, search, search)?;
    patch_methods(context, &prototype, &["split"], split)?;
    patch_methods(context, &prototype, &["replaceAll"], replace_all)
}

/// A long string, and one to seek in it that is not empty.
fn text_and_part(this: &JsValue, args: &[JsValue]) -> Option<(JsString, JsString)> {
    let text = this.as_string().filter(|text| text.len() >= SHORTEST_TEXT)?;
    Some((text, args.first()?.as_string().filter(|part| !part.is_empty())?))
}

fn find(text: &JsString, part: &JsString, start: usize) -> Option<usize> {
    Some(start + text.as_str().get(start..)?.index_of(part.as_str(), 0)?)
}

/// Where each occurrence begins. They do not overlap.
fn occurrences(text: &JsString, part: &JsString) -> Vec<usize> {
    std::iter::successors(find(text, part, 0), |last| find(text, part, last + part.len())).collect()
}

/// What lies before, between and after the occurrences.
fn pieces(text: &JsString, part: &JsString, places: &[usize]) -> Vec<JsString> {
    let starts = std::iter::once(0).chain(places.iter().map(|place| place + part.len()));
    let ends = places.iter().copied().chain([text.len()]);
    starts.zip(ends).map(|(start, end)| text.slice(start, end)).collect()
}

fn search(this: &JsValue, args: &[JsValue]) -> Option<Option<usize>> {
    let (text, part) = text_and_part(this, args)?;
    Some(find(&text, &part, args.get(1)?.as_number()? as usize))
}

fn split(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let has_no_limit = |_: &_| args.get_or_undefined(1).is_undefined();
    let Some((text, part)) = text_and_part(this, args).filter(has_no_limit) else {
        return original.call(this, args, context);
    };
    let pieces = pieces(&text, &part, &occurrences(&text, &part));
    Ok(JsArray::from_iter(pieces.into_iter().map(JsValue::from), context).into())
}

fn replace_all(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let replacer = args.get_or_undefined(1);
    let template = replacer.as_string();
    // These two stand for the text around an occurrence.
    let needs_context = |it: &JsString| {
        [js_string!("$`"), js_string!("$'")].iter().any(|mark| find(it, mark, 0).is_some())
    };
    let is_simple = template.as_ref().map_or(replacer.is_callable(), |it| !needs_context(it));
    let Some((text, part)) = text_and_part(this, args).filter(|_| is_simple) else {
        return original.call(this, args, context);
    };
    let places = occurrences(&text, &part);
    let mut replacement = |place: usize| {
        let replacement = match replacer.as_callable() {
            Some(function) => function.call(
                &JsValue::undefined(),
                &[args[0].clone(), place.into(), this.clone()],
                context,
            ),
            None => original.call(&args[0], args, context),
        };
        replacement?.to_string(context)
    };
    let mut parts = Vec::with_capacity(2 * places.len() + 1);
    for (index, piece) in pieces(&text, &part, &places).into_iter().enumerate() {
        parts.push(piece);
        parts.extend(places.get(index).map(|&place| replacement(place)).transpose()?);
    }
    let parts: Vec<JsStr> = parts.iter().map(JsString::as_str).collect();
    Ok(JsString::concat_array(&parts).into())
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_as_on_bare_boa;

    #[test]
    fn only_the_time_differs() {
        assert_as_on_bare_boa(
            r#"const seen = [];
            for (const text of ['aaa, é b,'.repeat(9), ',中aa😀'.repeat(20)]) for (const part of ['a', 'aa', ',', 'é', '中', '\ud83d', 'z', '', text]) {
              for (const start of [undefined, 0, 5, 5.5, -1, NaN, 80, 81, 120, Infinity, '7'])
                seen.push(text.indexOf(part, start), text.includes(part, start), text.split(part, start));
              for (const by of ['', '-', '[$&$$$1]', '$`', "$'", 7, (found, at, all) => found + at + all.length])
                seen.push(text.replaceAll(part, by));
            }
            JSON.stringify(seen)"#,
        );
    }
}
