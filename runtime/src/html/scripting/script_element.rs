//! When a `<script>` runs.
//!
//! <https://html.spec.whatwg.org/multipage/scripting.html#script-processing-model>

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::rc::Rc;

use boa_engine::JsObject;
use encoding_rs::Encoding;
use jsloop_dom::{Element, NodeId, ns};
use jsloop_engine::{Location, SourceText};
use jsloop_event_loop::TaskSource;

use super::content_types::ScriptKind;
use super::csp::{Inline, allows_inline};
use super::import_maps::register_import_map;
use super::modules::{
    Graph, fetch_external_graph, fetch_file_graph, fetch_inline_graph, run_module_script,
};
use super::script_fetching::{ScriptOptions, fetch_script, fetch_script_now, keep_options};
use crate::agent::Scope;
use crate::agent::steering::note_missing_script;
use crate::dom::dispatch::{Flags, fire};
use crate::html::documents::document::Document;
use crate::html::documents::document_write::with_insertion_point;
use crate::html::documents::loading::{block_rendering, delay_load_event, resource_finished};
use crate::html::elements::link::has_keyword;
use crate::html::navigation::sandbox::{Permission, is_permitted};
use crate::outside::fetch::headers::is_javascript;
use crate::outside::fetch::short_name;
use crate::outside::fetch::text::encoding_named;
use crate::outside::output::Level;
use crate::realm::urls::resolve_url;

struct Script {
    /// `None` for a module that is the whole page.
    element: Option<NodeId>,
    /// Keeps the element from being freed while it loads.
    _wrapper: Option<JsObject>,
    is_external: bool,
    /// Whether it had to be loaded, after which the parser goes on in a new task.
    is_awaited: bool,
    /// Empty while it loads; `None` if that failed.
    result: OnceCell<Option<Code>>,
}

enum Code {
    Classic(SourceText),
    Module(Graph),
}

#[derive(Default)]
pub(crate) struct Scripts {
    pub(crate) current: Option<NodeId>,
    parser_blocking: Option<Rc<Script>>,
    deferred: VecDeque<Rc<Script>>,
    in_order: VecDeque<Rc<Script>>,
}

impl Scripts {
    pub(crate) fn is_blocking_parser(&self) -> bool {
        self.parser_blocking.is_some()
    }

    pub(crate) fn has_deferred(&self) -> bool {
        !self.deferred.is_empty()
    }

    pub(crate) fn forget_those_of_the_parser(&mut self) {
        self.parser_blocking = None;
        self.deferred.clear();
    }
}

fn is_ready(script: &mut Rc<Script>) -> bool {
    script.result.get().is_some()
}

fn script_type(element: &Element) -> String {
    let kind = match (element.attribute("type"), element.attribute("language")) {
        (Some(""), _) | (None, None | Some("")) => "text/javascript".to_owned(),
        (Some(kind), _) => kind.trim_ascii().to_owned(),
        (None, Some(language)) => format!("text/{language}"),
    };
    kind.to_ascii_lowercase()
}

fn is_for_another_event(script: &Element) -> bool {
    let word = |name| script.attribute(name).map(|it| it.trim_ascii().to_ascii_lowercase());
    word("for").zip(word("event")).is_some_and(|(target, event)| {
        target != "window" || !matches!(&*event, "onload" | "onload()")
    })
}

/// Called when a script is connected, or gains children or a `src`.
pub(crate) fn script_changed(scope: &mut Scope, node: NodeId) {
    if scope.dom().element(node).is_some_and(|element| !element.script.parser_inserted) {
        prepare_script(scope, node);
    }
}

/// <https://html.spec.whatwg.org/multipage/scripting.html#prepare-the-script-element>
pub(crate) fn prepare_script(scope: &mut Scope, node: NodeId) {
    let element = scope
        .dom()
        .element(node)
        .filter(|it| !it.script.already_started && matches!(it.name.ns, ns!(html) | ns!(svg)))
        .cloned();
    let Some(element) = element else { return };
    let (has, source) = (|name| element.is_html() && element.has(name), element.script_source());
    let (text, kind) = (scope.dom().child_text(node), script_type(&element));
    let is_classic = is_javascript(&kind);
    let parser_inserted = element.script.parser_inserted;
    if (source.is_none() && text.is_empty())
        || !scope.dom().is_in_page(node)
        || !(is_classic || kind == "module" || kind == "importmap")
    {
        // It may yet be given something to run.
        return scope.dom_mut().update_script(node, |state| {
            (state.parser_inserted, state.force_async) =
                (false, state.force_async || parser_inserted);
        });
    }
    scope.dom_mut().update_script(node, |state| state.already_started = true);
    let is_skipped = is_classic && (has("nomodule") || is_for_another_event(&element));
    if is_skipped || !is_permitted(scope, Permission::Scripts, "run a script") {
        return;
    }
    let options = ScriptOptions::of_element(&element);
    let start = (source.is_none() || kind == "importmap")
        .then(|| start_of_inline_script(scope, &element, &text));
    if let Some(start) = &start {
        if !allows_inline(scope, Inline::Element(&options), &text, Some(node), Some(start)) {
            return;
        }
        keep_options(scope, start, &options);
    }
    if kind == "importmap" {
        return register_import_map(scope, &text);
    }

    let is_async = has("async") || element.script.force_async;
    let encoding = element
        .attribute("charset")
        .and_then(encoding_named)
        .unwrap_or(Document::of(scope).encoding);
    let blocks = is_classic && parser_inserted && !is_async && !has("defer");
    let at_hand =
        source.filter(|_| blocks).and_then(|src| data_for_parser(scope, src, &options, encoding));
    let script = Rc::new(Script {
        element: Some(node),
        _wrapper: (!is_classic || source.is_some()).then(|| scope.wrap(node)),
        is_external: source.is_some(),
        is_awaited: source.is_some() && at_hand.is_none(),
        result: OnceCell::new(),
    });
    let inline = start.map(|start| SourceText::new(&text, start));
    inline.iter().for_each(|script| scope.note_source_map(script));
    if is_classic && !script.is_awaited {
        let _ = script.result.set(at_hand.unwrap_or(inline).map(Code::Classic));
        return match parser_inserted {
            true => Document::of(scope).scripts.parser_blocking = Some(script),
            false => execute(scope, &script),
        };
    }
    match &mut Document::of(scope).scripts {
        _ if is_async => {}
        scripts if !parser_inserted => scripts.in_order.push_back(script.clone()),
        scripts if has("defer") || !is_classic => scripts.deferred.push_back(script.clone()),
        scripts => scripts.parser_blocking = Some(script.clone()),
    }

    delay_load_event(scope);
    let blocks_rendering = has_keyword(&element, "blocking", "render") && block_rendering(scope);
    let finish = move |scope: &mut Scope, code: Option<Code>| {
        // Deviation: as in Chromium, a module that the parser does not run needs one more task.
        let waits = matches!(code, Some(Code::Module(_))) && (is_async || !parser_inserted);
        let mark = move |scope: &mut Scope| {
            Document::of(scope).loading.render_blockers -= u32::from(blocks_rendering);
            mark_as_ready(scope, &script, code, is_async)
        };
        if waits {
            scope.queue_task("module script", TaskSource::Networking, mark)
        } else {
            mark(scope)
        }
    };
    match (source, inline) {
        (_, Some(inline)) => fetch_inline_graph(scope, inline, move |scope, graph| {
            finish(scope, graph.map(Code::Module))
        }),
        (Some("") | None, _) => scope.queue_task(
            "`error` event of a script with an empty `src`",
            TaskSource::DomManipulation,
            move |scope| finish(scope, None),
        ),
        (Some(src), _) if is_classic => {
            let wanted = (ScriptKind::Classic, options);
            fetch_script(scope, src, wanted, encoding, move |scope, source| {
                finish(scope, source.map(Code::Classic));
            });
        }
        (Some(src), _) => fetch_external_graph(scope, src, options, move |scope, graph| {
            finish(scope, graph.map(Code::Module))
        }),
    }
}

/// Deviation: as in Chromium, the parser need not wait for a `data:` URL in the file's own markup.
/// `None` within if it fails to load.
fn data_for_parser(
    scope: &mut Scope,
    src: &str,
    options: &ScriptOptions,
    encoding: &'static Encoding,
) -> Option<Option<SourceText>> {
    let is_written = Document::of(scope).loading.writing.is_within_parser();
    let url = resolve_url(scope, src).ok().filter(|it| it.scheme() == "data" && !is_written)?;
    let name = short_name(url.as_str());
    let source = fetch_script_now(scope, (url, None), (ScriptKind::Classic, options), encoding);
    if let Err(cause) = &source {
        note_missing_script(scope);
        scope.print(Level::Notice, &format!("cannot load {name}: {cause}"));
    }
    Some(source.ok())
}

pub(crate) fn defer_module(scope: &mut Scope, source: SourceText) {
    let script = Rc::new(Script {
        element: None,
        _wrapper: None,
        is_external: false,
        is_awaited: false,
        result: OnceCell::new(),
    });
    Document::of(scope).scripts.deferred.push_back(script.clone());
    delay_load_event(scope);
    fetch_file_graph(scope, source, move |scope, graph| {
        mark_as_ready(scope, &script, graph.map(Code::Module), false)
    });
}

fn mark_as_ready(scope: &mut Scope, script: &Script, code: Option<Code>, is_async: bool) {
    let _ = script.result.set(code);
    if is_async {
        execute(scope, script);
    }
    loop {
        let Some(next) = Document::of(scope).scripts.in_order.pop_front_if(is_ready) else { break };
        execute(scope, &next);
    }
    resource_finished(scope);
}

/// The parser tells us the line; the column is where the text stands on that line.
fn start_of_inline_script(scope: &Scope, element: &Element, text: &str) -> Location {
    let Some(line) = element.line.filter(|_| element.script.parser_inserted) else {
        return Location { url: "<inserted script>".into(), line: 1, column: 1 };
    };
    let opening =
        text.split_once('\n').map_or(format!(">{text}</"), |(first, _)| format!(">{first}\n"));
    let file = scope.agent.tracer.names.borrow().files.file(&scope.realm.file_name());
    let column = file.and_then(|file| {
        let markup = file.text.split_inclusive('\n').nth(line as usize - 1)?;
        Some(markup[..markup.find(&opening)?].chars().count() as u32 + 2)
    });
    Location { url: scope.realm.file_name(), line, column: column.unwrap_or(1) }
}

/// Returns whether the script had to be loaded, or `None` if it has to wait.
pub(crate) fn execute_parser_blocking_script(scope: &mut Scope) -> Option<bool> {
    let sheets_are_in = Document::of(scope).loading.blocking_sheets == 0;
    let script =
        Document::of(scope).scripts.parser_blocking.take_if(|it| sheets_are_in && is_ready(it))?;
    with_insertion_point(scope, |scope| execute(scope, &script));
    Some(script.is_awaited)
}

/// An inline script that another has written runs within it.
pub(crate) fn execute_written_script(scope: &mut Scope) {
    let script = Document::of(scope).scripts.parser_blocking.take();
    script.iter().for_each(|script| execute(scope, script));
}

/// Returns whether all have run.
pub(crate) fn execute_deferred_scripts(scope: &mut Scope) -> bool {
    while Document::of(scope).loading.blocking_sheets == 0 {
        let Some(script) = Document::of(scope).scripts.deferred.pop_front_if(is_ready) else {
            break;
        };
        execute(scope, &script);
    }
    Document::of(scope).scripts.deferred.is_empty()
}

/// <https://html.spec.whatwg.org/multipage/scripting.html#execute-the-script-element>
fn execute(scope: &mut Scope, script: &Script) {
    if script.element.is_some_and(|element| scope.dom()[element].document != scope.document())
        || scope.realm.is_closed()
    {
        return;
    }
    let code = script.result.get().and_then(Option::as_ref);
    let current = script
        .element
        .filter(|&it| matches!(code, Some(Code::Classic(_))) && !scope.dom().is_in_shadow_tree(it));
    let outer = std::mem::replace(&mut Document::of(scope).scripts.current, current);
    match code {
        Some(Code::Classic(source)) => drop(scope.run_classic_script(source.clone())),
        Some(Code::Module(graph)) => run_module_script(scope, graph),
        // It is all that was to be run, and no element can hear of the failure.
        None if script.element.is_none() => {
            scope.print(
                Level::Uncaught,
                "Uncaught TypeError: The module cannot run without its imports",
            );
        }
        None => {}
    }
    Document::of(scope).scripts.current = outer;
    if let Some(element) = script.element.filter(|_| script.is_external || code.is_none()) {
        fire(scope, element, if code.is_some() { "load" } else { "error" }, Flags::NONE);
    }
}
