//! Boa makes an object for each item of `[...items]`, and its collector then marks the whole growing
//! array again and again. An array or a string that is iterated in the usual way is copied directly.

use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::string::CodePoint;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsSymbol, JsValue, js_string};
use boa_gc::{Finalize, Trace};
use oxc_ast::ast::{ArrayExpression, ArrayExpressionElement};
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashMap;

use crate::objects::stored;
use crate::patching::add_method;
use crate::rewrite::Pass;
use crate::rows::{as_row, items};
use crate::state::{keep_in_realm, realm_slot};
use crate::syntax::{HELPER, SCRATCH};

/// A built-in method, and where it was found.
#[derive(Trace, Finalize)]
struct Original {
    holder: JsObject,
    #[unsafe_ignore_trace]
    key: PropertyKey,
    method: Option<JsValue>,
}

impl Original {
    fn new(holder: JsObject, key: PropertyKey) -> Self {
        Self { method: value_of(&holder, &key), holder, key }
    }

    fn is_in_place(&self) -> bool {
        value_of(&self.holder, &self.key) == self.method
    }
}

fn value_of(holder: &JsObject, key: &PropertyKey) -> Option<JsValue> {
    stored(holder, key)?.value().cloned()
}

/// The methods that iterating each calls.
#[derive(Trace, Finalize)]
struct Iteration {
    of_arrays: [Original; 2],
    of_strings: [Original; 2],
}

pub(super) fn install(context: &mut Context, helper: &JsObject) {
    let (classes, iterators) =
        (context.intrinsics().constructors(), context.intrinsics().objects().iterator_prototypes());
    let methods = |prototype, iterator| {
        let next = Original::new(iterator, js_string!("next").into());
        [Original::new(prototype, JsSymbol::iterator().into()), next]
    };
    let iteration = Iteration {
        of_arrays: methods(classes.array().prototype(), iterators.array()),
        of_strings: methods(classes.string().prototype(), iterators.string()),
    };
    keep_in_realm(context, iteration);
    add_method(context, helper, "copy", 1, copy);
}

pub(crate) fn edit(pass: &mut Pass, array: &ArrayExpression) {
    let [ArrayExpressionElement::SpreadElement(spread)] = &array.elements[..] else { return };
    if !pass.settings.is_the_pages || !pass.can_wrap() {
        return;
    }
    let (opening, closing) = (
        Span::new(array.span.start, spread.span.start + "...".len() as u32),
        Span::new(spread.argument.span().end, array.span.end),
    );
    pass.prefix(array.span, "(");
    pass.replace_tokens(opening, &format!("{SCRATCH}=(0,"));
    pass.replace_tokens(closing, &format!("),{HELPER}.copy({SCRATCH})??[...{SCRATCH}])"));
}

/// Gives `undefined` if script could see the iteration. It runs none itself.
fn copy(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (value, iteration) = (args.get_or_undefined(0), realm_slot::<Iteration>(context));
    let copied = match value.as_string() {
        Some(text) => {
            iteration.of_strings.iter().all(Original::is_in_place).then(|| characters(&text))
        }
        None => as_row(value).and_then(|(array, length)| {
            let Original { holder, key, .. } = &iteration.of_arrays[0];
            let is_usual = array.prototype().as_ref() == Some(holder)
                && stored(&array, key).is_none()
                && iteration.of_arrays.iter().all(Original::is_in_place);
            is_usual.then(|| items(&array, 0, length))
        }),
    };
    Ok(copied.map(|it| JsArray::from_iter(it, context).into()).unwrap_or_default())
}

fn characters(text: &JsString) -> Vec<JsValue> {
    let mut made = FxHashMap::<u32, JsValue>::default();
    let as_string = |point: CodePoint| {
        let make = || JsString::from(&*point.encode_utf16(&mut [0; 2])).into();
        made.entry(point.as_u32()).or_insert_with(make).clone()
    };
    text.code_points().map(as_string).collect()
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_as_on_bare_boa;

    #[test]
    fn only_the_time_differs() {
        assert_as_on_bare_boa(
            r#"const seen = [], iteratorOf = (it) => Object.getPrototypeOf(it[Symbol.iterator]());
            const own = Object.assign([1], { *[Symbol.iterator]() { yield 'own' } });
            const values = [[], [1, 2], [0.5, -0], ['a', {}], [1, , 3], Object.assign([1], { length: 3 }), own, new Set([1]),
              class extends Array { *[Symbol.iterator]() { yield 'sub' } }.of(1), new Proxy([4], {}),
              Object.defineProperty([1], 0, { get: () => 'got' }), '', 'aé中😀\ud83d,\ude00a', Object('boxed')];
            const look = () => values.forEach((value) => {
              const copy = [ /* a
                comment */ ...[...value], ]
              ;[...value].push(0)
              seen.push(copy, copy === value, Object.keys([...(0, value)]), (() => [...value])())
            });
            look();
            for (const sample of [[], '']) {
              const iterator = iteratorOf(sample), prototype = Object.getPrototypeOf(sample);
              const next = iterator.next, method = prototype[Symbol.iterator];
              iterator.next = function () { seen.push('next'); return next.call(this) };
              look();
              iterator.next = next;
              prototype[Symbol.iterator] = function* () { yield 'replaced' };
              look();
              prototype[Symbol.iterator] = method;
            }
            JSON.stringify(seen)"#,
        );
    }
}
