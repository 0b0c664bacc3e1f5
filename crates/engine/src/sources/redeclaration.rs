//! When a script declares a name that another has, Boa says neither which nor where, and may leave
//! the older variable unusable. So such a script is refused before Boa sees it.
//!
//! <https://tc39.es/ecma262/#sec-globaldeclarationinstantiation>

use boa_engine::{Context, JsString};

use crate::syntax::{Declaration, Refusal};

pub(crate) fn check(context: &Context, declarations: &[Declaration]) -> Result<(), Refusal> {
    let is_taken = |it: &&Declaration| {
        let name = JsString::from(&*it.name);
        let property = context.global_object().borrow().properties().get(&name.clone().into());
        context.realm().scope().has_lex_binding(&name)
            || (it.is_lexical && property.is_some_and(|it| it.configurable() == Some(false)))
    };
    declarations.iter().find(is_taken).map_or(Ok(()), |Declaration { name, offset, .. }| {
        Err(Refusal {
            is_limit: false,
            message: format!("Identifier '{name}' has already been declared"),
            offset: *offset,
        })
    })
}

#[cfg(test)]
mod tests {
    use boa_engine::{Context, Source};

    use crate::testing::{cured, run, show};

    #[test]
    fn the_name_is_given_and_keeps_its_value() {
        for (first, second) in [
            ("var a = 1", "\nlet b, [a] = [2]"),
            ("let a = 1", "\nfunction a() {}"),
            ("const a = 1", "\nclass a {}"),
        ] {
            let (context, bare) = (&mut cured(), &mut Context::default());
            run(context, first).unwrap();
            let error = run(context, second).unwrap_err();
            assert_eq!(
                show(context, &error.value),
                "SyntaxError: Identifier 'a' has already been declared"
            );
            assert_eq!(error.frames[0].location.line, 2);
            assert_eq!(run(context, "let b = a; b").unwrap().as_number(), Some(1.0));

            bare.eval(Source::from_bytes(first)).unwrap();
            assert!(
                !bare.eval(Source::from_bytes(second)).unwrap_err().to_string().contains("'a'")
            );
        }
    }
}
