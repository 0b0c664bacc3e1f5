//! Tests of several realms in one context.

use std::rc::Rc;

use boa_engine::realm::Realm;
use boa_engine::{Context, JsValue};

use crate::testing::{cured, evaluate, is_freed, on_large_stack, run, run_jobs, show};
use crate::{
    Key, SourceText, compile, compile_module, create_realm, evaluate_module, guarded, in_realm,
};

/// Code that needs a cure which has state, and its right value.
const CURED: [(&str, &str); 16] = [
    ("Math.random()", "0.5"),
    ("1 ** NaN", "NaN"),
    ("/(b)/.test('ab'); RegExp.$1", "b"),
    ("/((a*)?)*b/.test('ac')", "false"),
    ("try { let o = {}; o.f() } catch (e) { e.message }", "o.f is not a function"),
    ("{ class A { static n = 0; id = A.n++ } new A; new A().id }", "1"),
    ("{ let s = ''; { using r = { [Symbol.dispose]() { s += 'gone' } } } s }", "gone"),
    ("new DisposableStack() instanceof Object", "true"),
    ("Uint8Array.fromHex('ff') instanceof Uint8Array", "true"),
    ("{ let [a] = new Set([3]); a }", "3"),
    ("{ let o = {}, k = 'a'; ({ [k]: k, ...o.rest } = { a: 1, b: 2 }); Object.keys(o.rest) }", "b"),
    ("new Intl.NumberFormat('en-US') instanceof Object && (1234.5).toLocaleString()", "1,234.5"),
    ("['b', 'a'].sort(new Intl.Collator().compare)", "a,b"),
    ("{ let s = Symbol(); new WeakMap().set(s, 1).get(s) }", "1"),
    ("(function (code) { eval(code); return () => v })('var v = 2')()", "2"),
    ("Promise.try(() => 1) instanceof Promise && Function('return 0 / -5')() ** -1", "-Infinity"),
];

fn value_of(context: &mut Context, code: &str) -> String {
    match run(context, code) {
        Ok(value) => show(context, &value),
        Err(exception) => format!("threw {}", show(context, &exception.value)),
    }
}

fn assert_all_cured(context: &mut Context) {
    for (code, expected) in CURED {
        assert_eq!(value_of(context, code), expected, "{code}");
    }
}

/// A new realm that has run `code` as `other.js`, and the code's value.
fn realm_with(context: &mut Context, code: &str) -> (Realm, JsValue) {
    let realm = create_realm(context).unwrap();
    let value = in_realm(context, &realm, |context| {
        let script = compile(context, SourceText::whole_file("other.js", code)).unwrap();
        script.evaluate(context).unwrap()
    });
    (realm, value)
}

/// A context whose first realm knows the value of `code`, run in a second, as `other`.
fn with_other(code: &str) -> Context {
    let mut context = cured();
    let (_, value) = realm_with(&mut context, code);
    context.global_object().set(Key("other"), value, true, &mut context).unwrap();
    context
}

#[track_caller]
fn assert_across(theirs: &str, ours: &str, expected: &str) {
    let context = &mut with_other(&format!("{theirs};\nglobalThis"));
    assert_eq!(value_of(context, ours), expected, "{ours}");
}

#[track_caller]
fn assert_across_after_jobs(theirs: &str, ours: &str, expected: &str) {
    let context = &mut with_other(&format!("{theirs};\nglobalThis"));
    run(context, ours).unwrap();
    run_jobs(context);
    assert_eq!(evaluate(context, "result"), expected, "{ours}");
}

#[test]
fn the_cures_hold_in_a_second_realm_and_still_in_the_first() {
    let context = &mut cured();
    let first = context.realm().clone();
    let second = create_realm(context).unwrap();
    assert!(*context.realm() == first && second != first);
    in_realm(context, &second, assert_all_cured);
    assert_all_cured(context);
}

#[test]
fn guarded_work_is_done_in_the_callers_realm() {
    let context = &mut cured();
    let second = create_realm(context).unwrap();
    let inner = in_realm(context, &second, |context| guarded(context, |it| it.realm().clone()));
    assert!(inner == second);
}

#[test]
fn each_realm_has_its_own_statics_and_lazy_classes() {
    assert_across("/(a)/.test('a')", "/(b)/.test('b'); RegExp.$1 + other.RegExp.$1", "ba");
    assert_across("", "DisposableStack === other.DisposableStack", "false");
    assert_across("", "new other.Intl.NumberFormat() instanceof other.Object", "true");
    assert_across("let taken = 1", "let taken = 2; taken + other.eval('taken')", "3");
}

#[test]
fn an_error_keeps_its_realm_its_words_and_its_place() {
    let theirs = "function fail(o) {\n  o.f() }";
    let caught = |then| format!("try {{ other.fail({{}}) }} catch (e) {{ {then} }}");
    assert_across(theirs, &caught("e instanceof other.TypeError"), "true");
    assert_across(theirs, &caught("e.message"), "o.f is not a function");
    assert_across(theirs, &caught("/fail \\(other.js:2:.*\\n.*test.js:1/.test(e.stack)"), "true");
}

#[test]
fn code_that_is_made_from_a_string_belongs_to_the_realm_that_made_it() {
    let theirs = "var where = 'there'";
    for ours in [
        "other.eval('where')",
        "other.Function('return where')()",
        "(function (eval, where) { return eval('where') })(other.eval, 'local')",
    ] {
        assert_across(theirs, &format!("var where = 'here'; {ours}"), "there");
    }
    assert_across(
        "",
        "other.eval('1 ** NaN') + ' ' + other.Function('return 1 ** NaN')()",
        "NaN NaN",
    );
}

#[test]
fn one_realms_built_ins_work_on_anothers_objects() {
    let text = "class A { static n = 0; id = A.n++ }";
    let class = format!("var A = {text}");
    assert_across(&class, "Function.prototype.toString.call(other.A)", text);
    assert_across(&class, "class B extends other.A { b = this.id++ } new B; new B().b", "1");
    assert_across("var a = [1]", "let b = [2, other.a]; other.a.push(b); b.join()", "2,1,");
    assert_across("var a = [1]", "[].map.call(other.a, x => x) instanceof Array", "true");
    assert_across(
        "var s = Symbol(), m = new WeakMap().set(s, 1)",
        "WeakMap.prototype.get.call(other.m, other.s)",
        "1",
    );
    assert_across(
        "function* g() { try { yield [1]; yield [2] } finally { closed = true } }",
        "function* h() { for (const [a] of other.g()) yield a } let [x] = h(); [x, other.closed]",
        "1,true",
    );
}

#[test]
fn an_expression_that_another_realm_compiles_anew_is_matched_anew() {
    let ours = "let r = /((a*)?)*b/; r.test('b'); other.RegExp.prototype.compile.call(r, 'c');
        [r.test('b'), r.test('c')]";
    assert_across("", ours, "false,true");
}

#[test]
fn a_cache_notices_what_another_realm_does_to_a_prototype() {
    let ours = "let parent = { a: 1, b: 2, c: 3 }, child = Object.create(parent);
        let read = () => child.b; read(); read(); other.remove(parent, 'a');
        [read(), other.Reflect.ownKeys(parent)]";
    assert_across("function remove(o, key) { delete o[key] }", ours, "2,b,c");
}

#[test]
fn a_job_runs_in_the_realm_of_its_callback() {
    assert_across_after_jobs(
        "async function f(p) { await p; return [1 ** NaN] }",
        "(async () => { let a = await other.f(Promise.resolve()); result = [a, a instanceof other.Array] })()",
        "NaN,true",
    );
    assert_across_after_jobs(
        "async function* g() { yield 1; await 0; yield 2 }",
        "async function* h() { yield* other.g() } Array.fromAsync(h()).then(all => result = all)",
        "1,2",
    );
}

#[test]
fn a_runaway_recursion_across_realms_is_a_range_error() {
    on_large_stack(|| {
        let theirs = "function back(f) { return f() + 1 } async function later(f) { await 0; f() }";
        let forth = "function forth() { return other.back(forth) + 1 }";
        let caught = format!("{forth} try {{ forth() }} catch (e) {{ e.name }}");
        assert_across(theirs, &caught, "RangeError");
        let rejected = format!("{forth} other.later(forth).catch(e => result = e.name)");
        assert_across_after_jobs(theirs, &rejected, "RangeError");
    });
}

#[test]
fn a_realm_is_freed_whatever_it_has_used() {
    let context = &mut cured();
    let realm = create_realm(context).unwrap();
    let text = "globalThis.result = await (async () => { await 0; return 'done' })()";
    let source = SourceText::whole_file("module.js", text);
    let (module, _) = in_realm(context, &realm, |context| compile_module(context, source)).unwrap();
    evaluate_module(context, &module).unwrap();
    drop(module);
    in_realm(context, &realm, |context| {
        assert_all_cured(context);
        let keeps = "var error; try { null.a } catch (e) { error = e }
            var pending = (async () => { await 0; globalThis.late = new Map; await new Promise(() => {}) })()";
        run(context, keeps).unwrap();
    });
    run_jobs(context);
    assert_eq!(in_realm(context, &realm, |context| evaluate(context, "result")), "done");
    assert!(is_freed(realm));
    assert_all_cured(context);
}

#[test]
fn the_texts_of_dead_realms_do_not_pile_up() {
    let context = &mut cured();
    let mut texts = Vec::new();
    for number in 0..100 {
        let realm = create_realm(context).unwrap();
        let source = SourceText::whole_file("page.js", &format!("function f() {{ {number} }}"));
        texts.push(Rc::downgrade(&source.text));
        in_realm(context, &realm, |it| compile(it, source).unwrap().evaluate(it).unwrap());
        assert!(is_freed(realm));
    }
    let kept: Vec<_> = texts.iter().map(|text| text.strong_count() > 0).collect();
    assert!(!kept[..30].contains(&true) && !kept[90..].contains(&false), "{kept:?}");
}

#[test]
fn what_outlives_its_realm_keeps_its_text_and_its_places() {
    let context = &mut with_other("[(a, b) => a ** b,\n  Error('old')]");
    for number in 0..70 {
        let (realm, _) = realm_with(context, &number.to_string());
        assert!(is_freed(realm));
    }
    assert_eq!(value_of(context, "other[0]"), "(a, b) => a ** b");
    assert_eq!(value_of(context, "other[1].stack"), "Error: old\n    at other.js:2:8");
}
