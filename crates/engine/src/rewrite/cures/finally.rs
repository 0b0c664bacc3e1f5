//! While `finally` runs, an error that was thrown from `catch` waits in a slot of Boa's, which any
//! other error replaces and any async function takes. With no `catch`, it waits in a register.
//! So `try {} catch {} finally {}` becomes `try { try {} catch {} } finally {}`.

use oxc_ast::ast::TryStatement;
use oxc_span::Span;

use super::jumps::Exit;
use crate::rewrite::Pass;
use crate::syntax::questions::interior;

pub(crate) fn edit(pass: &mut Pass, statement: &TryStatement) {
    if statement.finalizer.is_none() {
        return;
    }
    let exit = Exit::around(pass, statement.span);
    let guarded = match &statement.handler {
        Some(handler) => {
            let try_catch = Span::new(statement.span.start, handler.span.end);
            pass.edits.wrap(try_catch, "try{", "}");
            try_catch
        }
        None => interior(statement.block.span),
    };
    exit.hold_block(pass, guarded);
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_cured, assert_cured_after_jobs};

    #[test]
    fn an_error_from_catch_outlasts_finally() {
        let code = "function f() { try { throw 1 } catch (e) { throw e } finally { try { throw 2 } catch {} } }
            try { f(); 'returned' } catch (e) { e }";
        assert_cured(code, "1");
        let code = "var result; async function close() {}
            (async () => { try { await Promise.reject(1) } catch (e) { throw e } finally { close().catch(Number) } })()
              .then(() => result = 'kept', e => result = e)";
        assert_cured_after_jobs(code, "1");
    }
}
