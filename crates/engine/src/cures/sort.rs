//! Boa sorts with Rust's `sort_by`, which panics if the comparisons contradict each other, as those
//! of a shuffle do. This is a merge sort that takes any answers.
//!
//! Below 64 items it makes the same comparisons as V8, so a comparator that is wrong, or that logs,
//! gives what it gives in Chromium.

use boa_engine::object::builtins::{JsArray, JsTypedArray};
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_error, js_string};

use crate::patching::patch_methods;

/// No run is left shorter than this, but for the last.
const SHORTEST_RUN: usize = 64;

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let all = context.intrinsics().constructors();
    let (array, typed_array) = (all.array().prototype(), all.typed_array().prototype());
    patch_methods(context, &array, &["sort"], sort_array)?;
    patch_methods(context, &array, &["toSorted"], copy_array)?;
    patch_methods(context, &typed_array, &["sort"], |this, args, original, context| {
        match sorted_numbers(this, args, context)? {
            Some(numbers) => fill(this, numbers, context),
            None => original.call(this, args, context),
        }
    })?;
    patch_methods(context, &typed_array, &["toSorted"], |this, args, original, context| {
        let has_comparator = args.get_or_undefined(0).is_callable();
        let copy = original.call(this, if has_comparator { &[] } else { args }, context)?;
        match sorted_numbers(this, args, context)? {
            Some(numbers) => fill(&copy, numbers, context),
            None => Ok(copy),
        }
    })
}

/// <https://tc39.es/ecma262/#sec-array.prototype.sort>
fn sort_array(
    this: &JsValue,
    args: &[JsValue],
    _: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let comparator = comparator(args)?;
    let (array, length) = with_length(this, context)?;
    let mut items = Vec::new();
    for index in 0..length {
        if array.has_property(index, context)? {
            items.push(array.get(index, context)?);
        }
    }
    let count = items.len() as u64;
    let sorted = sorted_values(items, comparator, context)?;
    let result = fill(&array.clone().into(), sorted, context)?;
    for hole in count..length {
        array.delete_property_or_throw(hole, context)?;
    }
    Ok(result)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.tosorted>
fn copy_array(
    this: &JsValue,
    args: &[JsValue],
    _: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let comparator = comparator(args)?;
    let (array, length) = with_length(this, context)?;
    if length > u64::from(u32::MAX) {
        return Err(js_error!(RangeError: "Invalid array length"));
    }
    let items = (0..length).map(|index| array.get(index, context)).collect::<JsResult<_>>()?;
    let sorted = sorted_values(items, comparator, context)?;
    Ok(JsArray::from_iter(sorted, context).into())
}

/// Returns `None` if there is nothing for a comparator to do.
fn sorted_numbers(
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<Option<Vec<JsValue>>> {
    let array = this.as_object().and_then(|it| JsTypedArray::from_object(it).ok());
    let Some((array, comparator)) = array.zip(args.get_or_undefined(0).as_callable()) else {
        return Ok(None);
    };
    let length = array.length(context)?;
    let items = (0..length).map(|index| array.get(index, context)).collect::<JsResult<_>>()?;
    (length > 0).then(|| sorted_values(items, Some(comparator), context)).transpose()
}

fn comparator(args: &[JsValue]) -> JsResult<Option<JsObject>> {
    let comparator = args.get_or_undefined(0);
    if comparator.is_undefined() || comparator.is_callable() {
        return Ok(comparator.as_callable());
    }
    Err(js_error!(TypeError: "The comparison function must be either a function or undefined"))
}

fn with_length(this: &JsValue, context: &mut Context) -> JsResult<(JsObject, u64)> {
    let array = this.to_object(context)?;
    let length = array.get(js_string!("length"), context)?.to_length(context)?;
    Ok((array, length))
}

fn fill(array: &JsValue, items: Vec<JsValue>, context: &mut Context) -> JsResult<JsValue> {
    let object = array.to_object(context)?;
    for (index, item) in items.into_iter().enumerate() {
        object.set(index, item, true, context)?;
    }
    Ok(array.clone())
}

/// <https://tc39.es/ecma262/#sec-comparearrayelements>
fn sorted_values(
    items: Vec<JsValue>,
    comparator: Option<JsObject>,
    context: &mut Context,
) -> JsResult<Vec<JsValue>> {
    let (items, undefined): (Vec<_>, Vec<_>) = items.into_iter().partition(|it| !it.is_undefined());
    // Making a primitive's text runs no script, so it need be done only once.
    let is_plain = |it: &JsValue| comparator.is_none() && !it.is_object() && !it.is_symbol();
    let texts: Vec<Option<JsString>> =
        items.iter().map(|it| is_plain(it).then(|| it.to_string(context).ok()).flatten()).collect();

    let order =
        sorted_indices(items.len(), &mut |a, b| match (&comparator, &texts[a], &texts[b]) {
            (Some(comparator), ..) => {
                let answer = comparator.call(
                    &JsValue::undefined(),
                    &[items[a].clone(), items[b].clone()],
                    context,
                )?;
                Ok(answer.to_number(context)? < 0.0)
            }
            (None, Some(a), Some(b)) => Ok(a < b),
            (None, ..) => Ok(items[a].to_string(context)? < items[b].to_string(context)?),
        })?;
    Ok(order.into_iter().map(|index| items[index].clone()).chain(undefined).collect())
}

/// Whether the first item must come before the second.
type IsLess<'a> = dyn FnMut(usize, usize) -> JsResult<bool> + 'a;

fn sorted_indices(count: usize, is_less: &mut IsLess) -> JsResult<Vec<usize>> {
    let mut runs = Vec::new();
    let mut start = 0;
    while start < count {
        let run = make_run(start..count, is_less)?;
        start += run.len();
        runs.push(run);
    }
    while runs.len() > 1 {
        let merged = runs
            .chunks(2)
            .map(|pair| merge(&pair[0], pair.get(1).map_or(&[], Vec::as_slice), is_less));
        runs = merged.collect::<JsResult<_>>()?;
    }
    Ok(runs.pop().unwrap_or_default())
}

/// Takes as many as are in order or in reverse, and then inserts more by binary search.
fn make_run(items: std::ops::Range<usize>, is_less: &mut IsLess) -> JsResult<Vec<usize>> {
    let mut run = vec![items.start];
    let mut is_descending = None;
    for item in items.clone().skip(1) {
        let descends = is_less(item, item - 1)?;
        if *is_descending.get_or_insert(descends) != descends {
            break;
        }
        run.push(item);
    }
    if is_descending == Some(true) {
        run.reverse();
    }
    for item in items.take(SHORTEST_RUN).skip(run.len()) {
        let (mut low, mut high) = (0, run.len());
        while low < high {
            let middle = low.midpoint(high);
            if is_less(item, run[middle])? { high = middle } else { low = middle + 1 }
        }
        run.insert(low, item);
    }
    Ok(run)
}

fn merge<'a>(
    mut left: &'a [usize],
    mut right: &'a [usize],
    is_less: &mut IsLess,
) -> JsResult<Vec<usize>> {
    let mut merged = Vec::with_capacity(left.len() + right.len());
    while let (Some(&earlier), Some(&later)) = (left.first(), right.first()) {
        let side = if is_less(later, earlier)? { &mut right } else { &mut left };
        merged.extend(side.split_off_first());
    }
    merged.extend(left.iter().chain(right));
    Ok(merged)
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_cured, evaluate_cured};

    #[test]
    fn a_comparator_may_contradict_itself() {
        for sort in [
            "deck.sort",
            "deck.toSorted",
            "Int32Array.from(deck).sort",
            "Int32Array.from(deck).toSorted",
        ] {
            let code = format!(
                "let seed = 1; const deck = [...Array(500).keys()], chance = () => (seed = seed * 75 % 65537) - 32768;
                [1, 2, 3, 4, 5].map(() => new Set({sort}(chance)).size)"
            );
            assert_cured(&code, "500,500,500,500,500");
        }
    }

    #[test]
    fn it_is_stable_and_puts_holes_last() {
        let code = "const pairs = [...Array(999).keys()].map(n => [n * 7 % 10, n]).sort((a, b) => a[0] - b[0]);
            const holey = [10, , undefined, 9].sort();
            [pairs.every(([key, n], i) => !i || key * 1e3 + n > pairs[i - 1][0] * 1e3 + pairs[i - 1][1]), holey, 2 in holey, 3 in holey]";
        assert_eq!(evaluate_cured(code), "true,10,9,,,true,false");
    }
}
