//! The built-ins as they were before any script of the page ran, for our own JavaScript to use.
//!
//! A page may replace, delete or shadow any of them. `rewrite/own_script.rs` finds what a script of
//! ours needs, and this folder supplies it.

mod helpers;
mod instances;
mod methods;
mod saved;

use boa_engine::{Context, JsObject, JsValue};

pub use self::helpers::upon_settling;
pub(crate) use self::instances::is_own_pattern;
use self::saved::Intrinsics;
pub(crate) use self::saved::save;
use crate::state::realm_slot;

/// What a script of ours may need of the built-ins.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Need {
    /// Such as `Map`.
    Name(String),
    /// Such as `Object.keys`.
    Static(String, String),
    /// Such as `Object.prototype.toString`.
    OfPrototype(String, String),
    /// Such as the `Map` of `new Map(entries)`, which would call the page's `set`.
    Filler(String),
    /// A function that takes the `x` of `x.push(…)`, and returns something on which that call does
    /// what it did at the start.
    Receiver(String),
    /// The same for a value that is iterated, in case it is a generator.
    Iterable,
    /// A function that takes a regular expression, and parts it from the page's `RegExp`.
    Pattern,
}

/// `None` if it is no built-in's, so that the script can be left as it is.
pub(crate) fn supply(need: &Need, context: &Context) -> Option<JsValue> {
    let saved = realm_slot::<Intrinsics>(context);
    let function: JsObject = match need {
        Need::Name(name) => return saved.global(name).or_else(|| helpers::named(name, context)),
        Need::Static(class, name) => methods::static_function(&saved, class, name, context)?,
        Need::OfPrototype(class, name) => saved.of_prototype(class, name)?,
        Need::Filler(class) => instances::filler(&saved, class, context)?,
        Need::Receiver(name) => methods::receiver(&saved, name, context)?,
        Need::Iterable => methods::iterable(&saved, context),
        Need::Pattern => instances::pattern(&saved, context),
    };
    Some(function.into())
}

#[cfg(test)]
mod tests {
    use crate::evaluate_internal;
    use crate::testing::{cured, run, show};

    /// Runs the page's code, then ours, then the page's again, and shows the last two values.
    fn between(before: &str, ours: &str, after: &str) -> [String; 2] {
        let context = &mut cured();
        run(context, &format!("function fail() {{ throw 'replaced' }} {before}")).unwrap();
        [evaluate_internal(context, ours).unwrap(), run(context, after).unwrap()]
            .map(|value| show(context, &value))
    }

    fn assert_unmoved(page: &str, ours: &str, expected: &str) {
        for before in ["", page] {
            assert_eq!(between(before, ours, "")[0], expected, "{ours} after {before:?}");
        }
    }

    #[test]
    fn every_listed_global_exists() {
        for name in super::saved::GLOBALS.split_ascii_whitespace() {
            assert_unmoved(&format!("let {name}"), &format!("{name} === undefined"), "false");
        }
    }

    #[test]
    fn a_name_may_be_replaced_deleted_or_shadowed() {
        for page in ["function Map() {}", "delete globalThis.Map", "class Map {}"] {
            assert_unmoved(page, "new ({ Map }).Map().set(1, 2).size", "1");
        }
    }

    #[test]
    fn a_name_that_the_script_declares_is_its_own() {
        assert_unmoved("", "(Object => Object.keys())({ keys: () => 'own' })", "own");
    }

    #[test]
    fn a_static_function_may_be_replaced() {
        assert_unmoved("Object.keys = fail", "[{ a: 1 }].map(Object.keys)[0][0]", "a");
        assert_unmoved("Uint8Array.from = fail", "Uint8Array.from([7])[0]", "7");
        let ours = "const p = Promise.resolve(); Promise.resolve(p) === p";
        assert_unmoved("Promise.resolve = fail", ours, "true");
    }

    #[test]
    fn a_method_may_be_replaced_deleted_or_shadowed() {
        assert_unmoved("String.prototype.split = fail", "'a b'.split(' ')[1]", "b");
        assert_unmoved("delete Array.prototype.push", "[1].push(2)", "2");
        assert_unmoved("Uint8Array.prototype.at = fail", "new Uint8Array([5]).at(0)", "5");
        let page = "Function.prototype.call = Object.prototype.toString = fail";
        assert_unmoved(page, "Object.prototype.toString.call([])", "[object Array]");
        assert_unmoved("Set.prototype.add = fail", "new Set([1, 1, 2]).has(2)", "true");
    }

    #[test]
    fn a_method_that_overrides_a_built_in_is_kept() {
        let ours = "new (class extends Map { get() { return 'own' } })().get()";
        assert_unmoved("Map.prototype.get = fail", ours, "own");
    }

    #[test]
    fn an_optional_chain_still_stops_short() {
        let ours = "const [none, some] = [null, { a: [1] }];
            `${none?.a.concat(2).length} ${some?.a
              .concat(2).length} ${none?.concat(2)}`";
        assert_unmoved("Array.prototype.concat = fail", ours, "undefined 2 undefined");
    }

    #[test]
    fn the_methods_of_generators_may_be_replaced() {
        let page = "const all = Object.getPrototypeOf(function* () {}).prototype;
            all.next = all.return = all[Symbol.iterator] = fail";
        let ours = "function* inner() { yield 1; yield 2 } function* outer() { yield* inner() }
            let first; for (first of outer()) break;
            first + [...outer()].length + generatorNext(outer()).value";
        assert_unmoved(page, ours, "4");
    }

    #[test]
    fn a_promise_is_followed_without_its_then_or_species() {
        let page = "Promise.prototype.then = fail;
            Object.defineProperty(Promise.prototype, 'constructor', { get: fail })";
        let ours = "const first = Promise.resolve(1), second = promiseThen(first, Number);
            first instanceof Promise && second instanceof Promise";
        assert_unmoved(page, ours, "true");
    }

    #[test]
    fn our_patterns_and_the_pages_do_not_meet() {
        let ours = "'a, b'.split(/, */)[1].replace(/(b)/g, '$1c') + /x/.test('x')";
        assert_unmoved(
            "RegExp.prototype.exec = RegExp.prototype[Symbol.split] = fail",
            ours,
            "bctrue",
        );
        assert_eq!(between("/(p)/.test('p')", ours, "RegExp.$1")[1], "p");
    }
}
