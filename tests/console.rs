//! How values are shown. A browser's console has no text form to record, so the form is ours.

use crate::support::run_script;

#[test]
fn values_are_readable() {
    for (arguments, shown) in [
        ("'a', 1n, -0, null, undefined, Symbol('s')", "a 1n -0 null undefined Symbol(s)"),
        (
            "'%s is %d%%, %f %o%c!', 'x', 4.5, '1.5', ['y'], 'color: red', 9",
            "x is 4%, 1.5 ['y']! 9",
        ),
        ("{ a: [1, , 3], 'b-c': { d: 'e' } }", "{a: [1, empty, 3], 'b-c': {d: 'e'}}"),
        ("new Map([[1, {}]]), new Set('ab')", "Map(1) {1 => {}} Set(2) {'a', 'b'}"),
        ("new (class Point { x = 1 }), new Uint8Array(2)", "Point {x: 1} Uint8Array(2) [0, 0]"),
        ("(it => (it.self = it))({})", "{self: [Circular]}"),
        ("Promise.resolve(1), /a/g, function f() {}", "Promise {<fulfilled>: 1} /a/g ƒ f()"),
        ("[new RangeError('far')]", "[RangeError: far]"),
        ("document.body, new Text('t'), document.children.length", "<body></body> #text 't' 1"),
        ("document.querySelectorAll('head')", "NodeList(1) [<head></head>]"),
        ("{ get a() { throw 1 } }, new Proxy({}, { ownKeys() { throw 1 } })", "{a: (…)} Proxy {…}"),
        ("'\\x1b[2J\\x07\\u009b'", "\\x1b[2J\\x07\\x9b"),
    ] {
        assert_eq!(
            run_script(&format!("console.log({arguments})"), &[]).clean(),
            format!("{shown}\n")
        );
    }
}

#[test]
fn only_the_log_level_goes_to_standard_output() {
    let run = run_script(
        "for (const name of ['log', 'info', 'debug', 'warn', 'error']) console[name](name);
        console.assert(true, 'silent'); console.assert(false, '%d left', 2)",
        &[],
    );
    assert_eq!((run.status, run.stdout.as_str()), (0, "log\ninfo\ndebug\n"));
    assert_eq!(run.stderr, "warn\nerror\nAssertion failed: 2 left\n");
}

#[test]
fn groups_counts_timers_and_tables() {
    let code = "console.group('g'); console.count(); console.count(); console.groupEnd();
        console.table([{ a: 1 }, { b: 'x' }]);
        console.time('t'); setTimeout(() => console.timeEnd('t'), 20)";
    let expected = "\
g
  default: 1
  default: 2
┌─────────┬───┬─────┐
│ (index) │ a │ b   │
├─────────┼───┼─────┤
│ 0       │ 1 │     │
│ 1       │   │ 'x' │
└─────────┴───┴─────┘
t: 20.005 ms
";
    assert_eq!(run_script(code, &[]).clean(), expected);
}
