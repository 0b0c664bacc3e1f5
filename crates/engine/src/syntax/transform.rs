//! Turns TypeScript and JSX into JavaScript. Types are erased, and not checked.

use std::path::Path;

use oxc_allocator::Allocator;
use oxc_ast::ast::{ExportNamedDeclaration, ModuleDeclaration, Program, Statement};
use oxc_codegen::{Codegen, CodegenOptions};
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::{Scoping, SemanticBuilder};
use oxc_span::SourceType;
use oxc_transformer::{JsxOptions, JsxRuntime, TransformOptions, Transformer};

use super::parse::{on_enough_stack, refusal};
use super::{Goal, Refusal};

const EXTENSIONS: [&str; 5] = ["cts", "jsx", "mts", "ts", "tsx"];

/// The transformer's frames are larger than the parser's.
const STACK_FACTOR: usize = 4;

/// A line and a column, each from 0.
type Point = (u32, u32);

/// For each token of the JavaScript, where it stands and where its author wrote it; in order.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct WrittenPlaces(Vec<(Point, Point)>);

impl WrittenPlaces {
    pub(crate) fn of(&self, point: Point) -> Point {
        let after = self.0.partition_point(|(generated, _)| *generated <= point);
        self.0.get(after.saturating_sub(1)).map_or((0, 0), |(_, written)| *written)
    }
}

/// A language that is not JavaScript, as a file's name tells it.
#[derive(Clone, Copy)]
pub struct Dialect(SourceType);

impl Dialect {
    /// Only a local file has one. What a server sends as a script is JavaScript, whatever its name.
    pub fn of(url: &str) -> Option<Self> {
        let path = url.strip_prefix("file:")?.split(['?', '#']).next()?;
        let extension = path.rsplit_once('.')?.1;
        let known = EXTENSIONS.into_iter().find(|it| it.eq_ignore_ascii_case(extension))?;
        SourceType::from_extension(known).ok().map(Self)
    }

    /// False if the text is too deep to parse.
    fn parses_as(self, text: &str, test: fn(&Program) -> bool) -> bool {
        let parse = || Ok(test(&Parser::new(&Allocator::default(), text, self.0).parse().program));
        on_enough_stack(text, 1, parse).unwrap_or(false)
    }

    /// By its name, or else by its having `import`, `export` or a top-level `await`.
    pub fn is_module(self, text: &str) -> bool {
        self.parses_as(text, |program| program.source_type.is_module())
    }

    /// Whether it imports or exports, but only types. Node erases those before it looks for a module's syntax.
    pub(crate) fn shares_only_types(self, text: &str) -> bool {
        !self.0.is_module() && !self.0.is_jsx() && self.parses_as(text, shares_only_types)
    }

    pub(crate) fn transform(
        self,
        text: &str,
        goal: Goal,
    ) -> Result<(String, WrittenPlaces), Refusal> {
        let kind = match goal {
            Goal::Module => self.0.with_module(true),
            Goal::Script if self.0.is_commonjs() => self.0,
            Goal::Script => self.0.with_script(true),
        };
        on_enough_stack(text, STACK_FACTOR, || transform(text, kind))
    }
}

fn shares_only_types(program: &Program) -> bool {
    let mut shared = program.body.iter().filter_map(Statement::as_module_declaration).peekable();
    shared.peek().is_some()
        && shared.all(|it| match it {
            ModuleDeclaration::ImportDeclaration(import) => import.import_kind.is_type(),
            export => export.is_typescript_syntax(),
        })
}

fn transform(text: &str, kind: SourceType) -> Result<(String, WrittenPlaces), Refusal> {
    let allocator = Allocator::default();
    // A CommonJS module may return. Anything else that does is refused later.
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let mut parsed = Parser::new(&allocator, text, kind).with_options(options).parse();
    if let Some(error) = parsed.diagnostics.errors().next() {
        return Err(refusal!(error));
    }
    let program = &mut parsed.program;
    let scoping =
        SemanticBuilder::new().with_enum_eval(true).build(program).semantic.into_scoping();
    let jsx = JsxOptions {
        runtime: jsx_runtime(program, &scoping),
        display_name_plugin: false,
        throw_if_namespace: false,
        pure: false,
        ..JsxOptions::enable()
    };
    let options = TransformOptions { jsx, ..TransformOptions::default() };
    let name = Path::new("source");
    let transformed =
        Transformer::new(&allocator, name, &options).build_with_scoping(scoping, program);
    // It only warns of what it leaves out, such as a variable that a namespace exports.
    if let Some(error) = transformed.diagnostics.iter().next() {
        return Err(refusal!(error));
    }
    if !kind.is_module() {
        // It adds `export {}` where it has erased every `import`.
        let is_bare = |it: &ExportNamedDeclaration| it.span.is_empty() && it.specifiers.is_empty();
        program
            .body
            .retain(|it| !matches!(it, Statement::ExportNamedDeclaration(it) if is_bare(it)));
    }
    let options =
        CodegenOptions { source_map_path: Some(name.into()), ..CodegenOptions::default() };
    let printed = Codegen::new().with_options(options).build(program);
    let tokens = printed.map.iter().flat_map(|map| map.get_tokens());
    let places = tokens
        .map(|it| ((it.get_dst_line(), it.get_dst_col()), (it.get_src_line(), it.get_src_col())));
    let places = WrittenPlaces(places.collect());
    Ok((printed.code, places))
}

/// A module imports `react/jsx-runtime`, unless it names a factory or has React at hand.
fn jsx_runtime(program: &Program, scoping: &Scoping) -> JsxRuntime {
    let says = |pragma| {
        let mut comments =
            program.comments.iter().map(|it| it.span.source_text(program.source_text));
        comments.any(|comment| comment.contains(pragma))
    };
    let declared =
        scoping.get_bindings(scoping.root_scope_id()).keys().any(|it| it.as_str() == "React");
    let mut globals = scoping.root_unresolved_references().keys();
    let has_react = declared || globals.any(|it| matches!(it.as_str(), "React" | "ReactDOM"));
    match program.source_type.is_script() || has_react || says("@jsx ") {
        true if !says("@jsxImportSource") => JsxRuntime::Classic,
        _ => JsxRuntime::Automatic,
    }
}
