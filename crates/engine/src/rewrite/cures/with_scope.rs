//! A fault of our own edits: the object of a `with` may claim every name, as a sandbox's proxy does,
//! and so hide the helper. A body that needs the helper declares it anew. It can use no name to get
//! it, so it asks a literal's method.

use boa_engine::{Context, JsArgs, JsResult};
use oxc_ast::ast::WithStatement;
use oxc_span::GetSpan;

use crate::patching::patch_methods;
use crate::rewrite::{Pass, lazy};
use crate::syntax::{EditId, HELPER, SCRATCH};

/// Room for a block round the body of each that the pass is in.
#[derive(Default)]
pub(crate) struct Withs(Vec<[EditId; 2]>);

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let prototype = context.intrinsics().constructors().bigint().prototype();
    patch_methods(context, &prototype, &["valueOf"], |this, args, original, context| {
        match args.get_or_undefined(0).as_string() {
            Some(word) if word == HELPER => Ok(lazy::helper(context).into()),
            _ => original.call(this, args, context),
        }
    })
}

pub(crate) fn enter(pass: &mut Pass, statement: &WithStatement) {
    let block = pass.edits.wrap(statement.body.span(), "", "");
    pass.memory.withs.0.push(block);
}

pub(crate) fn leave(pass: &mut Pass) {
    if let Some([open, close]) = pass.memory.withs.0.pop()
        && pass.edits.later_mention(open, HELPER)
    {
        pass.edits.set_text(open, format!("{{let {SCRATCH},{HELPER}=0n.valueOf('{HELPER}');"));
        pass.edits.set_text(close, "}");
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn edited_code_runs_within_a_sandbox() {
        let code = "with (new Proxy({ n: 3, list: [4] }, { has: () => true })) try { n ** list.pop() } finally {}";
        assert_eq!(crate::testing::evaluate_cured(code), "81");
    }
}
