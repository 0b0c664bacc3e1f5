//! Parses with oxc, on a stack that no text can overflow.

use std::thread;

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::Parser;
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;

/// What one level of nesting can cost oxc, with room to spare. A level takes at least one
/// bracket, or one other byte that is no part of a word.
const STACK_PER_BRACKET: usize = 4096;
const STACK_PER_SEPARATOR: usize = 768;
/// What any caller is taken to have left.
const SPARE_STACK: usize = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Goal {
    Script,
    Module,
}

/// Why a text will not be run.
#[derive(Debug)]
pub(crate) struct Refusal {
    /// Whether it is past one of our limits, and so need not be wrong.
    pub(crate) is_limit: bool,
    pub(crate) message: String,
    pub(crate) offset: usize,
}

/// From one of oxc's diagnostics.
macro_rules! refusal {
    ($error:expr) => {{
        let label = $error.labels.iter().find(|it| it.primary()).or($error.labels.last());
        let offset = label.map_or(usize::MAX, |label| label.offset() as usize);
        Refusal { is_limit: false, message: $error.message.to_string(), offset }
    }};
}
pub(super) use refusal;

/// An error that takes scopes to find, such as a name declared twice. Boa finds these too, so this
/// is only for saying where.
pub(crate) fn early_error(program: &Program) -> Option<Refusal> {
    let analysed = SemanticBuilder::new().with_check_syntax_error(true).build(program);
    analysed.diagnostics.errors().next().map(|error| refusal!(error))
}

pub(crate) fn with_tree<T: Send>(
    text: &str,
    goal: Goal,
    read: impl FnOnce(&Program) -> T + Send,
) -> Result<T, Refusal> {
    let parse = || {
        let allocator = Allocator::default();
        let kind = match goal {
            Goal::Script => SourceType::script(),
            Goal::Module => SourceType::mjs(),
        };
        let parsed = Parser::new(&allocator, text, kind).parse();
        let Some(error) = parsed.diagnostics.errors().next() else {
            return Ok(read(&parsed.program));
        };
        Err(refusal!(error))
    };
    on_enough_stack(text, 1, parse)
}

/// `factor` is how many times the parser's stack the work needs.
pub(super) fn on_enough_stack<T: Send>(
    text: &str,
    factor: usize,
    parse: impl FnOnce() -> Result<T, Refusal> + Send,
) -> Result<T, Refusal> {
    let cost = |byte: u8| match byte {
        b'(' | b'[' | b'{' => STACK_PER_BRACKET,
        _ if byte.is_ascii_alphanumeric() => 0,
        _ => STACK_PER_SEPARATOR,
    };
    let stack = factor * text.bytes().map(cost).sum::<usize>();
    if stack <= SPARE_STACK {
        return parse();
    }
    // The stack is address space only: ordinary code touches little of it.
    thread::scope(|scope| {
        match thread::Builder::new().stack_size(stack + SPARE_STACK).spawn_scoped(scope, parse) {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(error) => Err(Refusal {
                is_limit: true,
                message: format!("A script of {} bytes is too large to parse: {error}", text.len()),
                offset: 0,
            }),
        }
    })
}
