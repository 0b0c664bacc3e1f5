//! Boa's `indexOf`, `includes`, `splice` and `unshift` take each item through the whole protocol for
//! properties. These use a [plain row](crate::rows) directly.

use boa_engine::object::IndexPropertyValues as Row;
use boa_engine::object::Object;
use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};

use crate::objects::stored;
use crate::patching::fields::field_mut;
use crate::patching::{patch_methods, patch_search};
use crate::rows::{as_row, items};

/// To move fewer items than this is left to Boa.
const SHORTEST_MOVE: usize = 8;
/// So many items can be copied to a new row in the time that it takes to move one.
const COPIES_PER_MOVE: usize = 8;

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let prototype = context.intrinsics().constructors().array().prototype();
    patch_search(
        context,
        &prototype,
        |this, args| search(this, args, JsValue::strict_equals),
        |this, args| search(this, args, JsValue::same_value_zero),
    )?;
    patch_methods(
        context,
        &prototype,
        &["unshift"],
        |this, args, original, context| match movable(this, SHORTEST_MOVE, context) {
            Some(row) => replace(row, (0, 0), args, context).map(JsValue::from),
            None => original.call(this, args, context),
        },
    )?;
    patch_methods(context, &prototype, &["splice"], splice)
}

/// `None` unless it is a whole number, whose conversion runs no script.
fn relative_index(value: &JsValue, length: usize) -> Option<usize> {
    let index = if value.is_undefined() { 0 } else { value.as_i32()? as isize };
    Some(if index < 0 { length.saturating_add_signed(index) } else { length.min(index as usize) })
}

fn search(
    this: &JsValue,
    args: &[JsValue],
    equals: impl Fn(&JsValue, &JsValue) -> bool,
) -> Option<Option<usize>> {
    let ((array, length), wanted) = (as_row(this)?, args.get_or_undefined(0));
    let start = relative_index(args.get_or_undefined(1), length)?;
    let found = match array.borrow().properties().index_property_values() {
        Row::DenseI32(row) => {
            let number = wanted.as_number();
            row.skip(start).position(|&item| Some(f64::from(item)) == number)
        }
        Row::DenseF64(row) => row.skip(start).position(|&item| equals(&item.into(), wanted)),
        Row::DenseElement(row) => row.skip(start).position(|item| equals(item, wanted)),
        _ => return None,
    };
    Some(found.map(|index| start + index))
}

/// A row of at least this length, whose growing or shrinking no script could refuse or see.
fn movable(value: &JsValue, least: usize, context: &mut Context) -> Option<(JsObject, usize)> {
    let (array, length) = as_row(value).filter(|(_, length)| *length >= least)?;
    let all = context.intrinsics().constructors();
    let usual = [all.array().prototype(), all.object().prototype()];
    let has_items = |it: &JsObject| it.borrow().properties().index_property_keys().len() > 0;
    let is_plain = std::iter::successors(array.prototype(), JsObject::prototype).eq(usual.clone())
        && !usual.iter().any(has_items)
        && stored(&array, &js_string!("length").into())?.expect_writable()
        && array.is_extensible(context).ok()?;
    is_plain.then_some((array, length))
}

/// Puts `new` in the place of some items of a row. Returns its new length.
fn replace(
    (array, old_length): (JsObject, usize),
    (start, count): (usize, usize),
    new: &[JsValue],
    context: &mut Context,
) -> JsResult<usize> {
    let length = old_length - count + new.len();
    // With the shape of a new array, it has no other property that a copy would lack.
    let shape = |it: &JsObject| it.borrow().shape().to_addr_usize();
    if (old_length - start - count) * COPIES_PER_MOVE >= length
        && shape(&array) == shape(&JsArray::from_iter([], context).into())
    {
        let mut all = items(&array, 0, usize::MAX);
        all.splice(start..start + count, new.iter().cloned());
        let copy = JsObject::from(JsArray::from_iter(all, context));
        // The old row goes at once, since the collector does not know how large it is.
        let properties = std::mem::take(field_mut(&mut *copy.borrow_mut(), Object::properties));
        *field_mut(&mut *array.borrow_mut(), Object::properties) = properties;
        return Ok(length);
    }
    let later = items(&array, start + count, usize::MAX);
    for (index, value) in (start as u32..).zip(new.iter().cloned().chain(later)) {
        let item = PropertyDescriptor::builder().value(value);
        array.insert_property(index, item.writable(true).enumerable(true).configurable(true));
    }
    array.set(js_string!("length"), length, true, context)?;
    Ok(length)
}

fn splice(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let range = movable(this, SHORTEST_MOVE, context).and_then(|(array, length)| {
        let start = relative_index(args.first()?, length)?;
        let count = (args.get(1)?.as_i32()?.max(0) as usize).min(length - start);
        (length - start - count >= SHORTEST_MOVE).then_some((array, start, count))
    });
    let Some((array, start, count)) = range else { return original.call(this, args, context) };
    // To put the items in their own place moves nothing, and gives a result of the right species.
    let same = [vec![start.into(), count.into()], items(&array, start, count)].concat();
    let removed = original.call(this, &same, context)?;
    match movable(this, start + count, context) {
        Some(row) => drop(replace(row, (start, count), &args[2..], context)?),
        None => drop(original.call(this, args, context)?),
    }
    Ok(removed)
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_as_on_bare_boa;

    #[test]
    fn only_the_time_differs() {
        assert_as_on_bare_boa(
            "const row = (make) => Array.from({ length: 24 }, (_, i) => make(i % 9)), seen = [];
            const makers = [() => row((i) => i), () => row((i) => i ? i / 2 : NaN), () => row((i) => i ? `${i}` : undefined),
              () => Object.assign(row(Number), { length: 30 }), () => Object.freeze(row(Number)),
              () => Object.preventExtensions(row(Number)), () => (class B extends Array {}).from(row(Number)),
              () => Object.defineProperty(row(Number), 'length', { writable: false }),
              () => Object.assign(row(String), { named: 1 }), () => new Stamp(row(Number))];
            class Stamp extends function (it) { return it } { #mark; static has = (it) => #mark in it }
            const values = [0, -0, 3, 1.5, NaN, '3', undefined, -5, -99, 99];
            for (const make of makers) for (const name of ['indexOf', 'includes', 'unshift', 'splice'])
              for (const a of values) for (const b of values) for (const more of [[], ['x', 0.5]]) {
                const array = make();
                try { const got = array[name](a, b, ...more); seen.push(got, got.constructor.name) } catch (e) { seen.push(e.name) }
                seen.push(Stamp.has(array), array.length, Object.keys(array).length, array.join());
              }
            seen.join('|')",
        );
    }
}
