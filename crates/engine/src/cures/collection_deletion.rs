//! Boa deletes from a `Map` or a `Set` by moving every later entry, unless an iterator is open. Then
//! it leaves a gap, and closes all the gaps when the last iterator ends. So a large collection from
//! which script deletes is given an iterator of ours, which is ended once the gaps are many.

use boa_engine::builtins::map::ordered_map::OrderedMap;
use boa_engine::builtins::set::ordered_set::OrderedSet;
use boa_engine::object::builtins::{JsMap, JsMapIterator, JsSet, JsSetIterator, JsWeakMap};
use boa_engine::{Context, JsObject, JsResult, JsValue};

use crate::objects::to_the_end;
use crate::patching::patch_methods;
use crate::state::{share, slot};

/// In a smaller collection the moving costs less than the iterator.
const SMALLEST_SIZE: usize = 256;

/// By their collections.
struct Iterators(JsWeakMap);

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    share(context, |context| Iterators(JsWeakMap::new(context)));
    let all = context.intrinsics().constructors();
    let [maps, sets] = [all.map().prototype(), all.set().prototype()];
    patch_methods(context, &maps, &["delete"], delete)?;
    patch_methods(context, &sets, &["delete"], delete)?;
    // These copy a set with its count of iterators, so the copy's gaps would never be closed.
    let copying = ["difference", "symmetricDifference", "union"];
    patch_methods(context, &sets, &copying, |this, args, original, context| {
        this.as_object().map(|set| close_gaps(&set, context)).transpose()?;
        original.call(this, args, context)
    })
}

/// Its entries and its gaps.
fn counts(collection: &JsObject) -> Option<(usize, usize)> {
    let of_map =
        collection.downcast_ref::<OrderedMap<JsValue>>().map(|it| (it.len(), it.full_len()));
    let of_set = || collection.downcast_ref::<OrderedSet>().map(|it| (it.len(), it.full_len()));
    of_map.or_else(of_set).map(|(size, all)| (size, all - size))
}

fn delete(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let was_there = original.call(this, args, context)?;
    let Some(collection) = this.as_object().filter(|_| was_there.to_boolean()) else {
        return Ok(was_there);
    };
    match counts(&collection) {
        Some((SMALLEST_SIZE.., 0)) => {
            let iterator = match JsSet::from_object(collection.clone()) {
                Ok(set) => set.values(context)?.into(),
                Err(map) => JsMap::from_object(map)?.keys(context)?.into(),
            };
            slot::<Iterators>(context).0.set(&collection, iterator, context)?;
        }
        Some((size, gaps)) if gaps > size => close_gaps(&collection, context)?,
        _ => {}
    }
    Ok(was_there)
}

/// Ends our iterator, if the collection has one.
pub(super) fn close_gaps(collection: &JsObject, context: &mut Context) -> JsResult<()> {
    let iterators = slot::<Iterators>(context);
    let Some(iterator) = iterators.0.get(collection, context)?.as_object() else { return Ok(()) };
    iterators.0.delete(collection, context)?;
    match JsSetIterator::from_object(iterator.clone()) {
        Ok(values) => to_the_end(context, |context| values.next(context)).map(drop),
        Err(_) => {
            let keys = JsMapIterator::from_object(iterator)?;
            to_the_end(context, |context| keys.next(context)).map(drop)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::counts;
    use crate::testing::{assert_as_on_bare_boa, cured, run};

    #[test]
    fn only_the_time_differs() {
        assert_as_on_bare_boa(
            "const seen = [], all = Array.from({ length: 900 }, (_, i) => i), few = new Set([5, 700, -1]);
            for (const c of [new Set(all), new Map(all.map((i) => [i, i]))]) {
              const open = c.keys();
              for (let i = 0; i < 3000; i++) {
                seen.push(c.delete(i * 7 % 1000), c.size);
                if (i % 3 == 0) c.add?.(i % 1100) ?? c.set(i % 1100, i);
                if (i < 1000) seen.push(open.next().value);
                if (i % 400 == 0) seen.push([...c], c.union && [c.union(few), c.difference(few), few.intersection(c)].map((it) => [...it]));
              }
            }
            seen.join()",
        );
    }

    #[test]
    fn the_gaps_of_a_queue_do_not_pile_up() {
        let code =
            "const m = new Map; for (let i = 0; i < 9000; i++) m.set(i), m.delete(i - 500); m";
        let map = run(&mut cured(), code).unwrap().as_object().unwrap();
        assert!(matches!(counts(&map), Some((500, 1..=501))), "{:?}", counts(&map));
    }
}
