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
use super::csp::{Inline, Policies};
use super::modules::Graph;
use super::script_fetching::{Provenance, ScriptOptions};
use crate::Level;
use crate::dom::Flags;
use crate::host::Scope;
use crate::loader::headers::is_javascript;
use crate::loader::short_name;
use crate::loader::text::encoding_named;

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
pub(super) struct Scripts {
    pub(super) current: Option<NodeId>,
    pub(super) policies: Policies,
    pub(super) provenance: Provenance,
    parser_blocking: Option<Rc<Script>>,
    deferred: VecDeque<Rc<Script>>,
    in_order: VecDeque<Rc<Script>>,
}

impl Scripts {
    pub(super) fn is_blocking_parser(&self) -> bool {
        self.parser_blocking.is_some()
    }

    pub(super) fn has_deferred(&self) -> bool {
        !self.deferred.is_empty()
    }

    pub(super) fn forget_those_of_the_parser(&mut self) {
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

impl Scope<'_> {
    /// Called when a script is connected, or gains children or a `src`.
    pub(super) fn script_changed(&mut self, node: NodeId) {
        if self.dom().element(node).is_some_and(|element| !element.script.parser_inserted) {
            self.prepare_script(node);
        }
    }

    /// <https://html.spec.whatwg.org/multipage/scripting.html#prepare-the-script-element>
    pub(super) fn prepare_script(&mut self, node: NodeId) {
        let element = self
            .dom()
            .element(node)
            .filter(|it| !it.script.already_started && matches!(it.name.ns, ns!(html) | ns!(svg)))
            .cloned();
        let Some(element) = element else { return };
        let (has, source) =
            (|name| element.is_html() && element.has(name), element.script_source());
        let (text, kind) = (self.dom().child_text(node), script_type(&element));
        let is_classic = is_javascript(&kind);
        let parser_inserted = element.script.parser_inserted;
        if (source.is_none() && text.is_empty())
            || !self.dom().is_in_page(node)
            || !(is_classic || kind == "module" || kind == "importmap")
        {
            // It may yet be given something to run.
            return self.dom_mut().update_script(node, |state| {
                (state.parser_inserted, state.force_async) =
                    (false, state.force_async || parser_inserted);
            });
        }
        self.dom_mut().update_script(node, |state| state.already_started = true);
        if is_classic && (has("nomodule") || is_for_another_event(&element)) {
            return;
        }
        let options = ScriptOptions::of_element(&element);
        let start = (source.is_none() || kind == "importmap")
            .then(|| self.start_of_inline_script(&element, &text));
        if let Some(start) = &start {
            if !self.allows_inline(Inline::Element(&options), &text, Some(node), Some(start)) {
                return;
            }
            self.keep_options(start, &options);
        }
        if kind == "importmap" {
            return self.register_import_map(&text);
        }

        let is_async = has("async") || element.script.force_async;
        let encoding = element
            .attribute("charset")
            .and_then(encoding_named)
            .unwrap_or(self.document().encoding);
        let blocks = is_classic && parser_inserted && !is_async && !has("defer");
        let at_hand =
            source.filter(|_| blocks).and_then(|src| self.data_for_parser(src, &options, encoding));
        let script = Rc::new(Script {
            element: Some(node),
            _wrapper: (!is_classic || source.is_some()).then(|| self.wrap(node)),
            is_external: source.is_some(),
            is_awaited: source.is_some() && at_hand.is_none(),
            result: OnceCell::new(),
        });
        let inline = start.map(|start| SourceText { start, text: text.into() });
        if is_classic && !script.is_awaited {
            let _ = script.result.set(at_hand.unwrap_or(inline).map(Code::Classic));
            return match parser_inserted {
                true => self.document().scripts.parser_blocking = Some(script),
                false => self.execute(&script),
            };
        }
        match &mut self.document().scripts {
            _ if is_async => {}
            scripts if !parser_inserted => scripts.in_order.push_back(script.clone()),
            scripts if has("defer") || !is_classic => scripts.deferred.push_back(script.clone()),
            scripts => scripts.parser_blocking = Some(script.clone()),
        }

        self.delay_load_event();
        let finish = move |scope: &mut Scope, code: Option<Code>| {
            // Deviation: as in Chromium, a module that the parser does not run needs one more task.
            let waits = matches!(code, Some(Code::Module(_))) && (is_async || !parser_inserted);
            let mark = move |scope: &mut Scope| scope.mark_as_ready(&script, code, is_async);
            if waits {
                scope.queue_task("module script", TaskSource::Networking, mark)
            } else {
                mark(scope)
            }
        };
        match (source, inline) {
            (_, Some(inline)) => self.fetch_inline_graph(inline, move |scope, graph| {
                finish(scope, graph.map(Code::Module))
            }),
            (Some("") | None, _) => self.queue_task(
                "`error` event of a script with an empty `src`",
                TaskSource::DomManipulation,
                move |scope| finish(scope, None),
            ),
            (Some(src), _) if is_classic => {
                let wanted = (ScriptKind::Classic, options);
                self.fetch_script(src, wanted, encoding, move |scope, source| {
                    finish(scope, source.map(Code::Classic));
                });
            }
            (Some(src), _) => self.fetch_external_graph(src, options, move |scope, graph| {
                finish(scope, graph.map(Code::Module))
            }),
        }
    }

    /// Deviation: as in Chromium, the parser need not wait for a `data:` URL in the file's own markup.
    /// `None` within if it fails to load.
    fn data_for_parser(
        &mut self,
        src: &str,
        options: &ScriptOptions,
        encoding: &'static Encoding,
    ) -> Option<Option<SourceText>> {
        let is_written = self.document().loading.writing.is_within_parser();
        let url = self.resolve_url(src).ok().filter(|it| it.scheme() == "data" && !is_written)?;
        let name = short_name(url.as_str());
        let source = self.fetch_script_now((url, None), (ScriptKind::Classic, options), encoding);
        if let Err(cause) = &source {
            self.print(Level::Notice, &format!("cannot load {name}: {cause}"));
        }
        Some(source.ok())
    }

    pub(super) fn defer_module(&mut self, source: SourceText) {
        let script = Rc::new(Script {
            element: None,
            _wrapper: None,
            is_external: false,
            is_awaited: false,
            result: OnceCell::new(),
        });
        self.document().scripts.deferred.push_back(script.clone());
        self.delay_load_event();
        self.fetch_file_graph(source, move |scope, graph| {
            scope.mark_as_ready(&script, graph.map(Code::Module), false)
        });
    }

    fn mark_as_ready(&mut self, script: &Script, code: Option<Code>, is_async: bool) {
        let _ = script.result.set(code);
        if is_async {
            self.execute(script);
        }
        loop {
            let Some(next) = self.document().scripts.in_order.pop_front_if(is_ready) else { break };
            self.execute(&next);
        }
        self.resource_finished();
    }

    /// The parser tells us the line; the column is where the text stands on that line.
    fn start_of_inline_script(&self, element: &Element, text: &str) -> Location {
        let document = self.document();
        let Some(line) = element.line.filter(|_| element.script.parser_inserted) else {
            return Location { url: "<inserted script>".into(), line: 1, column: 1 };
        };
        let opening =
            text.split_once('\n').map_or(format!(">{text}</"), |(first, _)| format!(">{first}\n"));
        let file = self.host.tracer.names.borrow().file(&document.file_name);
        let column = file.and_then(|file| {
            let markup = file.text.split_inclusive('\n').nth(line as usize - 1)?;
            Some(markup[..markup.find(&opening)?].chars().count() as u32 + 2)
        });
        Location { url: document.file_name.clone(), line, column: column.unwrap_or(1) }
    }

    /// Returns whether the script had to be loaded, or `None` if it has to wait.
    pub(super) fn execute_parser_blocking_script(&mut self) -> Option<bool> {
        let sheets_are_in = self.document().loading.blocking_sheets == 0;
        let script =
            self.document().scripts.parser_blocking.take_if(|it| sheets_are_in && is_ready(it))?;
        self.with_insertion_point(|scope| scope.execute(&script));
        Some(script.is_awaited)
    }

    /// An inline script that another has written runs within it.
    pub(super) fn execute_written_script(&mut self) {
        let script = self.document().scripts.parser_blocking.take();
        script.iter().for_each(|script| self.execute(script));
    }

    /// Returns whether all have run.
    pub(super) fn execute_deferred_scripts(&mut self) -> bool {
        while self.document().loading.blocking_sheets == 0 {
            let Some(script) = self.document().scripts.deferred.pop_front_if(is_ready) else {
                break;
            };
            self.execute(&script);
        }
        self.document().scripts.deferred.is_empty()
    }

    /// <https://html.spec.whatwg.org/multipage/scripting.html#execute-the-script-element>
    fn execute(&mut self, script: &Script) {
        let code = script.result.get().and_then(Option::as_ref);
        let current = script.element.filter(|&it| {
            matches!(code, Some(Code::Classic(_))) && !self.dom().is_in_shadow_tree(it)
        });
        let outer = std::mem::replace(&mut self.document().scripts.current, current);
        match code {
            Some(Code::Classic(source)) => drop(self.run_classic_script(source.clone())),
            Some(Code::Module(graph)) => self.run_module_script(graph),
            None => {}
        }
        self.document().scripts.current = outer;
        if let Some(element) = script.element.filter(|_| script.is_external || code.is_none()) {
            self.fire(element, if code.is_some() { "load" } else { "error" }, Flags::NONE);
        }
    }
}
