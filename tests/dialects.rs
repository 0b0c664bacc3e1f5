//! TypeScript and JSX, and files that cannot be run.

use crate::support::{Folder, page};

const TYPED: &str = "interface Point { x: number }
enum Colour { Red, Green = 4, Blue }
namespace Shapes { export const sides = 3 }
class Box<T> { constructor(private readonly held: T) {} get(): T { return this.held! } }
const point = { x: 1 } satisfies Point as Point;
setTimeout((): void => console.log('timer'));
Promise.resolve<number>(2).then((value: number) => console.log(value));
console.log(Colour.Blue, Shapes.sides, new Box(point).get().x);
";

#[test]
fn types_are_erased_under_each_extension_and_each_loop() {
    for name in ["a.ts", "a.tsx", "a.mts", "a.cts", "A.TS"] {
        for flag in ["--headless", "--node", "--node=10"] {
            let run = Folder::new().with(name, TYPED).run(&[flag, name]);
            assert_eq!(run.clean(), "5 3 1\n2\ntimer\n", "{name} {flag}");
        }
    }
}

#[test]
fn an_error_names_the_line_that_was_written() {
    let code = "type Unused = {\n  a: 1;\n};\n\nfunction fail(word: string): never {\n  throw new Error(word);\n}\nfail('odd');";
    for flag in ["--headless", "--node"] {
        let run = Folder::new().with("a.ts", code).run(&[flag, "a.ts"]);
        let expected = "    6 |   throw new Error(word);\n      |         ^\n    at fail (a.ts:6:9)\n    at a.ts:8:";
        assert!(run.status == 1 && run.stderr.contains(expected), "{run:?}");
        let run =
            Folder::new().with("a.ts", "let a: number = 1;\nlet b: = 2;").run(&[flag, "a.ts"]);
        assert!(run.status == 1 && run.stderr.contains("SyntaxError"), "{run:?}");
        assert!(run.stderr.contains("2 | let b: = 2;"), "{run:?}");
    }
}

#[test]
fn imports_are_found_as_a_bundler_finds_them() {
    let main = "import type { Missing } from './types-only';
        import { Unused } from './not-there';
        import { a } from './a';
        import { b } from './b.js';
        import { c } from './c';
        const all: Unused | Missing = a + b + c;
        console.log(all, (await import('./a.ts')).a);";
    let folder = page("<script type=module src=main.ts></script>")
        .with("main.ts", main)
        .with("a.ts", "export const a: string = 'a'")
        .with("b.tsx", "export const b = 'b' as const")
        .with("c/index.ts", "export const c = <string>'c'");
    for arguments in [["--headless", "page.html"], ["--headless", "main.ts"], ["--node", "main.ts"]]
    {
        assert_eq!(folder.run(&arguments).clean(), "abc a\n", "{arguments:?}");
    }
}

#[test]
fn commonjs_may_import_types_and_assign_its_exports() {
    let folder = Folder::new()
        .with(
            "a.cts",
            "import type { T } from './t';\nimport b = require('./b.cts');\nconsole.log(b as T)",
        )
        .with("b.cts", "const value: number = 7;\nexport = value");
    assert_eq!(folder.run(&["--node", "a.cts"]).clean(), "7\n");
}

#[test]
fn sharing_types_makes_no_module_under_node() {
    let code =
        "import type { T } from './t';\nexport interface U {}\nconsole.log(typeof require as T)";
    let folder = Folder::new().with("a.ts", code).with("b.ts", format!("{code};\nawait 0"));
    assert_eq!(
        ["a.ts", "b.ts"].map(|name| folder.run(&["--node", name]).clean()),
        ["function\n", "undefined\n"]
    );
}

#[test]
fn a_module_fails_if_an_import_is_missing() {
    for name in ["a.ts", "a.mjs"] {
        let run = Folder::new().with(name, "import './gone.js'; console.log(1)").run(&[name]);
        assert!(
            run.status == 1 && run.stdout.is_empty() && run.stderr.contains("cannot load gone.js"),
            "{run:?}"
        );
    }
}

#[test]
fn jsx_calls_the_factory_that_is_named_or_at_hand_or_else_reacts_runtime() {
    let factory = "(tag, props, ...children) => JSON.stringify([tag, props, children])";
    let element = "console.log(<a href='x'>text {1}</a>)";
    for code in [
        format!("/** @jsx h */ const h = {factory}; {element}"),
        format!("const React = {{ createElement: {factory} }}; {element}"),
    ] {
        let run = Folder::new().with("a.jsx", code).run(&["a.jsx"]);
        assert_eq!(run.clean(), "[\"a\",{\"href\":\"x\"},[\"text \",1]]\n");
    }
    let folder = Folder::new().with("a.tsx", format!("export {{}}; {element}")).with(
        "node_modules/react/jsx-runtime.js",
        "exports.jsxs = (tag, props) => tag + props.children",
    );
    assert_eq!(folder.run(&["--node", "a.tsx"]).clean(), "atext ,1\n");
}

#[test]
fn a_page_and_its_workers_take_typescript() {
    let folder = page("<script src=a.ts></script>")
        .with(
            "a.ts",
            "new Worker('w.ts').onmessage = (event: MessageEvent) => console.log(event.data)",
        )
        .with("w.ts", "postMessage('from the worker' as string)");
    assert_eq!(folder.run_page(&[]).clean(), "from the worker\n");
}

#[test]
fn a_file_that_is_neither_page_nor_script_is_refused() {
    for (name, text) in [
        ("a.py", "print(1)"),
        ("a.json", "{}"),
        ("a.vue", "<template></template>"),
        ("a.css", "a {}"),
        ("script", "console.log(1)"),
    ] {
        for command in ["--headless", "explore"] {
            let run = Folder::new().with(name, text).run(&[command, name]);
            assert!(
                run.status == 2 && run.stderr.contains(&format!("cannot run {name}")),
                "{run:?}"
            );
        }
    }
}
