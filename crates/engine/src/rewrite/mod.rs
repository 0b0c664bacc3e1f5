//! The source pass: parses code before Boa does, and edits the text round Boa's faults.
//!
//! ```text
//!  text ── oxc ──> tree ── each cure's rule ──> edits ──> text for Boa
//! ```
//!
//! No edit adds or removes a line. A cure's file holds both its rule and what the edited code calls.

pub(crate) mod calls;
pub(crate) mod cures;
pub(crate) mod evaluation;
pub(crate) mod instruments;
pub(crate) mod lazy;
mod own_script;
mod pass;
mod rules;

pub(crate) use self::pass::{Pass, Settings};
use crate::syntax::{Edits, Goal, Refusal, with_tree};

fn rewrite(text: &str, goal: Goal, settings: Settings) -> Result<Edits, Refusal> {
    with_tree(text, goal, |program| Pass::run(program, settings, &[]))?
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{cured, evaluate_cured, on_large_stack, run};

    #[test]
    fn code_that_needs_no_edit_is_untouched() {
        let code = "function f(a, b = 1) { var { c, ...d } = a; for (let i = 0; i < a.length; i++) b += a[i++] }";
        assert_eq!(rewrite(code, Goal::Script, Settings::default()).unwrap().apply(code), code);
    }

    #[test]
    fn places_are_the_users_after_edits() {
        let code = "let q = [], x = 1; q.length = x + (x = 2); q\n  .length = 0; 'é'; q.length--; throw Error()";
        let error = run(&mut cured(), &code.replace("q.length--", "q.length++")).unwrap_err();
        let place = &error.frames[0].location;
        let column = code.lines().nth(1).unwrap().chars().count() - 1;
        assert_eq!((place.line, place.column as usize), (2, column));
    }

    #[test]
    fn a_syntax_error_has_its_place() {
        for (code, line, column) in
            [("1;\n  let = = 2", 2, 9), ("let a;\nlet a", 2, 5), ("f(\n'é", 2, 1)]
        {
            let error = run(&mut cured(), code).unwrap_err();
            let place = &error.frames[0].location;
            assert_eq!((place.line, place.column), (line, column), "{code}");
        }
    }

    #[test]
    fn nesting_is_refused_past_the_limit_and_runs_below_it() {
        on_large_stack(|| {
            for (open, close) in [
                ("(", ")"),
                ("[", "]"),
                ("!", ""),
                ("a=>", ""),
                ("{", "}"),
                ("if(1)", ""),
                ("`${", "}`"),
            ] {
                let nested = |depth| open.repeat(depth) + "1" + &close.repeat(depth);
                assert!(run(&mut cured(), &nested(990)).is_ok(), "{open}");
                let refusal = evaluate_cured(&nested(200_000));
                assert!(
                    refusal.starts_with("threw RangeError: The code is nested"),
                    "{open}: {refusal}"
                );
            }
            assert_eq!(evaluate_cured(&("1+".repeat(9999) + "1")), "10000");
        });
    }
}
