//! Boa's inline caches go by the shape of the object that is read. They miss a change to the slots
//! of its prototype, and one that an accessor makes while it runs, and then read the wrong slot.
//!
//! Caches cannot be cleared from outside. So when such a property is deleted or changes its kind,
//! its slot stays where it is, as a tombstone that gives what the property would.

use boa_engine::builtins::function::OrdinaryFunction;
use boa_engine::object::builtins::{JsProxy, JsWeakSet};
use boa_engine::property::{PropertyDescriptor, PropertyDescriptorBuilder, PropertyKey};
use boa_engine::{
    Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction, js_error, js_string,
};
use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashSet;

use super::value_checks::is_written_by_hand;
use crate::native_function;
use crate::objects::stored;
use crate::patching::{add_method, patch, patch_methods, slots};
use crate::rewrite::Pass;
use crate::state::{share, slot};
use crate::syntax::{HELPER, SCRATCH};

/// How far below a change we look for the accessor that makes it.
const NEAREST_FRAMES: usize = 8;

/// Those that cannot be told by their looks.
struct Prototypes(JsWeakSet);

pub(super) fn install(context: &mut Context, helper: &JsObject) -> JsResult<()> {
    share(context, |context| Prototypes(JsWeakSet::new(context)));
    slots::hide_tombstones(context)?;
    add_method(context, helper, "prototype", 1, |_, args, context| {
        note_prototype(args.get_or_undefined(0), context).map(|()| args.get_or_undefined(0).clone())
    });
    add_method(context, helper, "deleting", 2, |_, args, context| {
        before_deletion(args, context).map(|()| args.get_or_undefined(0).clone())
    });

    let object = context.intrinsics().constructors().object().clone();
    let reflect = context.intrinsics().objects().reflect();
    patch_methods(context, &reflect, &["deleteProperty"], |this, args, original, context| {
        before_deletion(args, context)?;
        original.call(this, args, context)
    })?;
    patch_methods(context, &object.constructor(), &["create"], noting::<0>)?;
    patch_methods(context, &object.constructor(), &["setPrototypeOf"], noting::<1>)?;
    patch_methods(context, &reflect, &["setPrototypeOf"], noting::<1>)?;
    let accessor = stored(&object.prototype(), &js_string!("__proto__").into());
    let setter =
        accessor.and_then(|it| it.set().cloned()).unwrap_or_default().to_object(context)?;
    patch(context, &setter, noting::<0>)
}

/// For a built-in that makes this argument a prototype.
fn noting<const INDEX: usize>(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    note_prototype(args.get_or_undefined(INDEX), context)?;
    original.call(this, args, context)
}

fn note_prototype(value: &JsValue, context: &mut Context) -> JsResult<()> {
    match value.as_object().filter(|it| !looks_like_a_prototype(it)) {
        Some(object) => slot::<Prototypes>(context).0.add(&object, context).map(drop),
        None => Ok(()),
    }
}

/// A class is the prototype of its subclasses.
fn looks_like_a_prototype(object: &JsObject) -> bool {
    object.is_constructor()
        || object.borrow().properties().contains_key(&js_string!("constructor").into())
}

fn is_prototype(object: &JsObject, context: &mut Context) -> JsResult<bool> {
    Ok(looks_like_a_prototype(object) || slot::<Prototypes>(context).0.has(object, context)?)
}

/// Whether the property is an accessor that is being called.
pub(crate) fn is_running(property: &PropertyDescriptor, context: &Context) -> bool {
    let mut functions =
        [property.get(), property.set()].into_iter().flatten().filter_map(JsValue::as_object);
    functions.any(|function| {
        let Some(function) = function.downcast_ref::<OrdinaryFunction>() else { return false };
        let mut frames = context.stack_trace().take(NEAREST_FRAMES);
        frames.any(|frame| std::ptr::eq(&**frame.code_block(), function.codeblock()))
    })
}

/// A key that is cached, and whose conversion runs no script.
pub(crate) fn named_key(key: &JsValue, context: &mut Context) -> Option<PropertyKey> {
    let key = (key.is_string() || key.is_symbol()).then(|| key.to_property_key(context).ok())??;
    (!matches!(key, PropertyKey::Index(_))).then_some(key)
}

/// Takes an object and a key. If it deletes the property itself, Boa finds nothing left to do.
fn before_deletion(args: &[JsValue], context: &mut Context) -> JsResult<()> {
    let key = named_key(args.get_or_undefined(1), context);
    let Some((object, key)) = args.get_or_undefined(0).as_object().zip(key) else { return Ok(()) };
    match stored(&object, &key) {
        Some(old) if old.expect_configurable() => bury(&object, &key, &old, None, context),
        _ => Ok(()),
    }
}

/// If a cache may still read a property's old slot, puts a tombstone there, and `new` elsewhere.
pub(crate) fn bury(
    object: &JsObject,
    key: &PropertyKey,
    old: &PropertyDescriptor,
    new: Option<PropertyDescriptor>,
    context: &mut Context,
) -> JsResult<()> {
    let is_prototype = is_prototype(object, context)?;
    if !is_prototype && !is_running(old, context) {
        return Ok(());
    }
    let mut slots = slots::read(object);
    let Some(index) = slots.iter().position(|it| it.0 == *key) else { return Ok(()) };
    let content = match (old.value(), &new) {
        (None, _) => forwarding(key, context),
        (Some(_), Some(_)) => {
            PropertyDescriptor::builder().value(out_of_date(key, context)?).writable(true)
        }
        (Some(_), None) => {
            PropertyDescriptor::builder().value(inherited(object, key)).writable(true)
        }
    };
    slots[index] =
        (slots::new_tombstone(context), content.configurable(true).enumerable(false).build());
    if let Some(new) = new {
        // The order of the keys is kept where the later ones are free to move.
        slots.insert(if is_prototype { slots.len() } else { index + 1 }, (key.clone(), new));
    }
    slots::write(object, slots, context)?;
    // It may have just lost its `constructor`.
    if is_prototype { note_prototype(&object.clone().into(), context) } else { Ok(()) }
}

fn inherited(object: &JsObject, key: &PropertyKey) -> JsValue {
    let mut chain = std::iter::successors(object.prototype(), JsObject::prototype);
    chain.find_map(|it| stored(&it, key)).and_then(|it| it.value().cloned()).unwrap_or_default()
}

/// A cache takes its slot for a value, so it cannot be made to call the accessor that has come in
/// the value's place. It gets an object that throws when it is used.
fn out_of_date(key: &PropertyKey, context: &mut Context) -> JsResult<JsObject> {
    fn refuse(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let name = args.get_or_undefined(0).to_object(context)?.get(js_string!("name"), context)?;
        let name = name.display().to_string();
        Err(
            js_error!(TypeError: "jsloop cannot see the getter {} from code that ran while a prototype had a value there", name),
        )
    }
    let target = native_function(context, &key.to_string(), 0, NativeFunction::from_fn_ptr(refuse));
    Ok(JsProxy::builder(target.into()).get(refuse).set(refuse).apply(refuse).build(context)?.into())
}

/// An accessor that looks the key up afresh.
fn forwarding(key: &PropertyKey, context: &Context) -> PropertyDescriptorBuilder {
    let access = |this: &JsValue, args: &[JsValue], key: &JsValue, context: &mut Context| {
        let (object, key) = (this.to_object(context)?, key.to_property_key(context)?);
        match args.first() {
            Some(value) => object.set(key, value.clone(), false, context).map(JsValue::from),
            None => object.get(key, context),
        }
    };
    let function =
        NativeFunction::from_copy_closure_with_captures(access, JsValue::from(key.clone()));
    let function = function.to_js_function(context.realm());
    PropertyDescriptor::builder().get(function.clone()).set(function)
}

/// The names that a text deletes or defines, on what may be a prototype. A tombstone of a value
/// cannot follow later changes, so that text does without caches for those names.
#[derive(Default)]
pub(crate) struct Names<'a>(FxHashSet<&'a str>);

impl Names<'_> {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

pub(crate) fn edit(pass: &mut Pass, member: &StaticMemberExpression) {
    if !pass.memory.uncached.is_empty()
        && pass.memory.uncached.0.contains(member.property.name.as_str())
    {
        pass.bracket(member);
    }
}

fn ends_in(member: Option<&MemberExpression>, name: &str) -> bool {
    member.is_some_and(|it| it.static_property_name() == Some(name))
}

/// `delete o[k]` becomes `delete deleting(o, scratch = k)[scratch]`.
pub(crate) fn edit_deletion<'a>(pass: &mut Pass<'a>, unary: &UnaryExpression<'a>) {
    let Some(member) = unary.argument.as_member_expression().filter(|_| unary.operator.is_delete())
    else {
        return;
    };
    let object = member.object().span();
    let is_prototype = ends_in(member.object().as_member_expression(), "prototype");
    if is_prototype || is_written_by_hand(pass) {
        pass.memory.uncached.0.extend(member.static_property_name());
    }
    match member {
        _ if member.object().is_super() => {}
        MemberExpression::StaticMemberExpression(it) => {
            pass.pass_to_helper(object, "deleting", &format!(",{:?}", it.property.name.as_str()));
        }
        MemberExpression::ComputedMemberExpression(it) => {
            let key = it.expression.span();
            pass.edits.open(object.start, format!(" {HELPER}.deleting("));
            pass.replace_tokens(Span::new(object.end, key.start), &format!(",{SCRATCH}=(0,"));
            pass.edits.close(key.end, format!("))[{SCRATCH}"));
        }
        MemberExpression::PrivateFieldExpression(_) => {}
    }
}

/// In a library these calls are many, and its speed counts for more.
pub(crate) fn note_call<'a>(pass: &mut Pass<'a>, call: &CallExpression<'a>) {
    let changes = ["defineProperty", "deleteProperty"]
        .iter()
        .any(|it| ends_in(call.callee.as_member_expression(), it));
    if let Some(Argument::StringLiteral(name)) = call.arguments.get(1).filter(|_| changes)
        && is_written_by_hand(pass)
    {
        pass.memory.uncached.0.insert(name.value.as_str());
    }
}

pub(crate) fn note_assignment(pass: &mut Pass, assignment: &AssignmentExpression) {
    if ends_in(assignment.left.as_member_expression(), "prototype") {
        pass.pass_to_helper(assignment.right.span(), "prototype", "");
    }
}

pub(crate) fn note_property(pass: &mut Pass, property: &ObjectProperty) {
    let sets_prototype = property.key.is_specific_static_name("__proto__")
        && !property.computed
        && !property.shorthand;
    let is_function = matches!(property.value, Expression::FunctionExpression(_));
    if sets_prototype && !is_function && !property.value.is_null() {
        pass.pass_to_helper(property.value.span(), "prototype", "");
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_cured, evaluate_cured};

    #[test]
    fn a_getter_may_replace_itself() {
        for object in [
            "new class { get x() { return Object.defineProperty(this, 'x', { value: [++n] })['x'] } }",
            "(get => Object.defineProperty(a = { x: 0 }, 'x', { get }))(() => Object.defineProperty(a, 'x', { value: [++n] })['x'])",
            "{ get x() { delete this['x']; return this['x'] = [++n] } }",
            "{ [Symbol()]: 0, get x() { return this['x'] = [++n] }, set x(value) { Object.defineProperty(this, 'x', { value }) } }",
        ] {
            assert_cured(
                &format!(
                    "const read = o => o?.x; let n = 0, o = {object}; [read(o), read(o), read(o)]"
                ),
                "1,1,1",
            );
        }
    }

    #[test]
    fn a_prototype_may_change_its_slots() {
        for child in ["Object.create(base)", "{ __proto__: base }", "(F.prototype = base, new F)"] {
            for change in [
                "delete base.x",
                "delete base[s]",
                "Reflect.deleteProperty(base, 'x')",
                "Object.defineProperty(base, 'x', { get: Number })",
                "Object.defineProperties(base, { w: { value: 1 } })",
            ] {
                let code = format!(
                    "const s = Symbol(), base = {{ get w() {{}}, x: 'x', [s]: 's', y: 'y', z: 'z' }}; function F() {{}}
                    const child = {child}, read = () => child.y; read(); {change}; read()"
                );
                assert_cured(&code.replace("'x',", "`x`,"), "y");
            }
        }
    }

    #[test]
    fn a_deleted_method_is_inherited_again_or_given_back() {
        let code = "class A { m() { return 'A' } } class B extends A { m() { return 'B' } n() { return 'n' } }
            const b = new B, m = () => b.m(), seen = [m()];
            delete B.prototype.m; seen.push(m()); B.prototype.m = () => 'new'; [...seen, m()]";
        assert_cured(code, "B,A,new");
    }

    #[test]
    fn a_value_that_became_a_getter_is_not_given_in_silence() {
        let code = "const base = { x: 1 }, child = Object.create(base), read = () => child.x + 1;
            read(); Object.defineProperty(base, `x`, { get: () => 2 }); read()";
        assert_cured(&code.replace('`', "'"), "3");
        assert!(
            evaluate_cured(code).starts_with("threw TypeError: jsloop cannot see the getter \"x\"")
        );
    }

    #[test]
    fn a_tombstone_is_never_seen() {
        let code = "class A { a() {} b() {} } delete A.prototype.a; const p = A.prototype;
            [Reflect.ownKeys(p), Object.getOwnPropertySymbols(p).length, Reflect.ownKeys(Object.getOwnPropertyDescriptors(p))]";
        assert_eq!(evaluate_cured(code), "constructor,b,0,constructor,b");
    }
}
