//! Boa has a class borrowed while it initialises an instance's fields, and panics if they write to
//! the class, as `id = Todo.next++` does.
//!
//! So such a class hands its constructor and its fields to a hidden function, and keeps only code
//! that passes each `new` on to it. It is then the hidden one that is borrowed.

use boa_engine::builtins::function::OrdinaryFunction;
use boa_engine::object::builtins::JsWeakMap;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue};
use oxc_ast::ast::{ClassBody, ClassElement};

use crate::patching::add_method;
use crate::rewrite::{Pass, lazy};
use crate::state::{share, slot};
use crate::syntax::HELPER;
use crate::syntax::questions::is_inert;

/// Each class's hidden function.
struct Hidden(JsWeakMap);

pub(super) fn install(context: &mut Context, helper: &JsObject) {
    share(context, |context| Hidden(JsWeakMap::new(context)));
    add_method(context, helper, "moveFields", 1, move_fields);
}

pub(crate) fn edit(pass: &mut Pass, class: &ClassBody) {
    let runs_script = |element: &ClassElement| match element {
        ClassElement::PropertyDefinition(it) => {
            !it.r#static && it.value.as_ref().is_some_and(|it| !is_inert(it))
        }
        _ => false,
    };
    // The first static block runs when the class is whole, and before anything can use it.
    if class.body.iter().any(runs_script) {
        pass.edits.open(class.span.start + 1, format!("static{{{HELPER}.moveFields(this)}}"));
    }
}

fn move_fields(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let class = args.get_or_undefined(0).to_object(context)?;
    let hidden =
        lazy::call(&lazy::CLASS_FIELDS, "forwarder", (this, args), context)?.to_object(context)?;
    let code = JsObject::downcast_mut::<OrdinaryFunction>;
    if let Some((mut own, mut forwarding)) = code(&class).zip(code(&hidden)) {
        std::mem::swap(&mut *own, &mut *forwarding);
    }
    slot::<Hidden>(context).0.set(&class, hidden.into(), context)
}

/// The function that has this one's code.
pub(crate) fn holder_of_code(function: &JsValue, context: &mut Context) -> JsValue {
    let hidden =
        function.as_object().and_then(|it| slot::<Hidden>(context).0.get(&it, context).ok());
    hidden.filter(JsValue::is_object).unwrap_or_else(|| function.clone())
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn a_field_may_write_to_its_class() {
        for (code, expected) in [
            ("class T { static n = 0; id = T.n++ } [new T().id, new T().id]", "0,1"),
            ("const bump = it => it.constructor.n = 5; new class { #a = bump(this); a = this.#a }().a", "5"),
            (
                "class A { constructor(x) { this.x = x } } class B extends A { y = B.last = this.x }
                class C extends B {}; const c = new C(3); [c.y, B.last, c instanceof C, B.name, B]",
                "3,3,true,B,class B extends A { y = B.last = this.x }",
            ),
            (
                "class B extends Map { y = B.n = 1 } Object.setPrototypeOf(B, Array); Array.isArray(new B)",
                "true",
            ),
        ] {
            assert_cured(code, expected);
        }
    }
}
