//! Boa settles what a global name means when it compiles the code. If a later script declares the
//! name with `let`, `const` or `class`, the earlier code goes on looking for a property of the
//! global object.
//!
//! So that object gets such a property. To the earlier scripts it is the variable. To all others it
//! is whatever the property was before.

use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, NativeFunction};
use boa_gc::{Finalize, Gc, GcRefCell, Trace};
use oxc_ast::ast::Program;
use oxc_semantic::SemanticBuilder;
use oxc_syntax::identifier::is_identifier_part;
use rustc_hash::FxHashSet;

use crate::Key;
use crate::objects::stored;
use crate::patching::slots::renew_unique_shape;
use crate::rewrite::evaluation::evaluate_in_page;
use crate::units::{Unit, paths_where};

#[derive(Trace, Finalize)]
struct Bridge {
    /// The paths by which Boa knows the earlier scripts that use the name.
    users: Vec<String>,
    name: JsString,
    /// Reads the variable, or writes its argument to it.
    variable: JsObject,
    /// The global object's own, before the bridge took its place.
    property: GcRefCell<Option<PropertyDescriptor>>,
}

fn free_names(program: &Program) -> FxHashSet<String> {
    let scoping = SemanticBuilder::new().build(program).semantic.into_scoping();
    scoping.root_unresolved_references().keys().map(ToString::to_string).collect()
}

fn has_word(text: &str, word: &str) -> bool {
    let is_whole = |(start, _): (usize, &str)| {
        !text[..start].ends_with(is_identifier_part)
            && !text[start + word.len()..].starts_with(is_identifier_part)
    };
    text.match_indices(word).any(is_whole)
}

fn uses(unit: &Unit, name: &str) -> bool {
    let find = || unit.with_tree(free_names).unwrap_or_default();
    (unit.free_names.get().is_some() || has_word(&unit.text, name))
        && unit.free_names.get_or_init(find).contains(name)
}

/// Is called when Boa has parsed a script, and so knows its declarations.
pub(crate) fn connect(context: &mut Context, script: &Unit) -> JsResult<()> {
    for name in script.declarations.iter().filter_map(|it| it.lexical_name()) {
        let users = paths_where(context, |unit| uses(unit, name));
        if !users.is_empty() {
            add_bridge(context, name, users)?;
        }
    }
    Ok(())
}

fn add_bridge(context: &mut Context, name: &str, users: Vec<String>) -> JsResult<()> {
    let code = format!(
        "(function (...$jsloop_) {{ return $jsloop_.length ? {name} = $jsloop_[0] : {name} }})"
    );
    let variable = evaluate_in_page(context, &code)?.to_object(context)?;
    let (global, key) = (context.global_object(), PropertyKey::from(Key(name)));
    let property = stored(&global, &key);
    let is_enumerable = property.as_ref().is_some_and(PropertyDescriptor::expect_enumerable);
    let bridge =
        Gc::new(Bridge { users, name: name.into(), variable, property: GcRefCell::new(property) });
    let cross = |this: &JsValue, args: &[JsValue], bridge: &Gc<Bridge>, context: &mut Context| {
        bridge.cross(this, args, context)
    };
    let function = NativeFunction::from_copy_closure_with_captures(cross, bridge)
        .to_js_function(context.realm());
    let accessor = PropertyDescriptor::builder().get(function.clone()).set(function);
    global.insert_property(key, accessor.enumerable(is_enumerable).configurable(true));
    renew_unique_shape(&global);
    Ok(())
}

impl Bridge {
    /// A write has an argument.
    fn cross(&self, this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let caller =
            context.stack_trace().next().map(|frame| frame.code_block().path().to_string());
        if caller.is_some_and(|it| self.users.contains(&it)) {
            return self.variable.call(&JsValue::undefined(), args, context);
        }
        let own = self.property.borrow().clone();
        let mut chain =
            std::iter::successors(context.global_object().prototype(), JsObject::prototype);
        let key = self.name.clone().into();
        let property = own.or_else(|| chain.find_map(|it| stored(&it, &key)));
        match (property, args.first()) {
            (Some(property), value) if property.is_accessor_descriptor() => {
                let function = if value.is_some() { property.set() } else { property.get() };
                function
                    .and_then(JsValue::as_callable)
                    .map_or(Ok(JsValue::undefined()), |it| it.call(this, args, context))
            }
            (_, Some(value)) => {
                *self.property.borrow_mut() =
                    Some(PropertyDescriptor::builder().value(value.clone()).build());
                Ok(JsValue::undefined())
            }
            (property, None) => Ok(property.and_then(|it| it.value().cloned()).unwrap_or_default()),
        }
    }
}

#[cfg(test)]
mod tests {
    use boa_engine::Context;

    use crate::testing::{cured, evaluate, run, show};

    #[test]
    fn a_name_within_a_longer_one_is_no_reason_to_parse() {
        assert!(["a", "(a)", "data + a", "[...a]"].iter().all(|it| super::has_word(it, "a")));
        assert!(!["data", "$a", "a_", "aa", "éa"].iter().any(|it| super::has_word(it, "a")));
    }

    /// The case `declared-by-a-later-script` has more, recorded from Chromium.
    #[test]
    fn an_earlier_function_sees_the_variable_and_the_global_object_does_not() {
        let first = "globalThis.b = 'property'; var read = (() => { let n = 1; return () => [a += n, b] })()";
        let second = "let a = 1; const b = 2; [read(), a, globalThis.a, globalThis.b]";
        let (context, bare) = (&mut cured(), &mut Context::default());
        run(context, first).unwrap();
        let value = run(context, second).unwrap();
        assert_eq!(show(context, &value), "2,2,2,,property");
        evaluate(bare, first);
        assert!(evaluate(bare, second).starts_with("threw ReferenceError"));
    }
}
