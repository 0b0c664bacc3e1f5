//! After `clear()`, a running iteration of a `Map` or `Set` misses the entries added next.
//! Deleting each entry has no such fault.

use boa_engine::object::builtins::{JsMap, JsSet};
use boa_engine::{Context, JsResult, JsValue};

use super::collection_deletion::close_gaps;
use crate::patching::patch_methods;
use crate::{keys_of_map, values_of_set};

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let all = context.intrinsics().constructors();
    let [maps, sets] = [all.map().prototype(), all.set().prototype()];
    // Newest first, since Boa's `delete` moves every later entry.
    patch_methods(context, &maps, &["clear"], |this, args, original, context| {
        let Some(map) = this.as_object().and_then(|it| JsMap::from_object(it).ok()) else {
            return original.call(this, args, context);
        };
        for key in keys_of_map(&map, context)?.into_iter().rev() {
            map.delete(key, context)?;
        }
        close_gaps(&map, context).map(|()| JsValue::undefined())
    })?;
    patch_methods(context, &sets, &["clear"], |this, args, original, context| {
        let Some(set) = this.as_object().and_then(|it| JsSet::from_object(it).ok()) else {
            return original.call(this, args, context);
        };
        values_of_set(&set, context)?.into_iter().rev().for_each(|it| _ = set.delete(it));
        close_gaps(&set.into(), context).map(|()| JsValue::undefined())
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_cured, evaluate_cured};

    #[test]
    fn entries_added_after_clearing_are_visited() {
        let visit = "const seen = []; for (const key of c.keys()) { seen.push(key); if (key == 1) { c.clear(); add(3) } } seen";
        assert_cured(&format!("const c = new Set([1, 2]), add = it => c.add(it); {visit}"), "1,3");
        assert_cured(
            &format!("const c = new Map([[1], [2]]), add = it => c.set(it); {visit}"),
            "1,3",
        );
    }

    #[test]
    fn a_set_is_not_taken_for_a_map() {
        let code = "try { Map.prototype.clear.call(new Set) } catch (e) { e.name }";
        assert_eq!(evaluate_cured(code), "TypeError");
    }

    #[test]
    fn an_open_iterator_does_not_hinder_clearing() {
        for kind in ["Map", "Set"] {
            let code = format!(
                "const c = new {kind}([[1], [2]]); c.delete(c.keys().next().value); c.clear(); c.size"
            );
            assert_eq!(evaluate_cured(&code), "0");
        }
    }
}
