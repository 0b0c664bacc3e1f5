//! Session history within one document, and navigation as far as it stays on the page.
//!
//! <https://html.spec.whatwg.org/multipage/nav-history-apis.html#the-history-interface>

use std::time::Duration;

use boa_engine::{JsString, JsValue};
use jsloop_dom::{Dom, NodeId};
use jsloop_event_loop::TaskSource;
use jsloop_render::canvas::Vec2;
use url::{Position, Url};

use super::csp::Inline;
use crate::Level;
use crate::dom::{EVENT, Flags, construct_event, field, fields};
use crate::host::Scope;
use crate::loader::names::without_login;
use crate::webidl::{Call, Interface, Outcome, attribute, getter, method};

/// A traversal goes by way of the browser's own process, so timers of no delay come before it.
const TRAVERSAL_TIME: Duration = Duration::from_millis(2);

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#session-history-entry>
#[derive(Default)]
struct Entry {
    state: Option<JsValue>,
    /// Where the viewport was when the entry was left.
    scroll_position: Vec2,
    scrolls_manually: bool,
}

/// The URL of the current entry is the document's.
#[derive(Default)]
pub(super) struct History {
    back: Vec<(Url, Entry)>,
    current: Entry,
    /// Nearest last.
    forward: Vec<(Url, Entry)>,
}

pub(super) static HASH_CHANGE_EVENT: Interface = Interface::new(
    "HashChangeEvent",
    &[&[field("newURL", fields::STRING), field("oldURL", fields::STRING)]],
)
.extends(&EVENT)
.constructor(1, construct_event);

pub(super) static POP_STATE_EVENT: Interface =
    Interface::new("PopStateEvent", &[&[field("state", fields::NULLABLE)]])
        .extends(&EVENT)
        .constructor(1, construct_event);

pub(super) static HISTORY: Interface = Interface::new(
    "History",
    &[&[
        getter("length", |c| {
            let history = &c.document().history;
            Ok((history.back.len() + 1 + history.forward.len()).into())
        }),
        getter("state", |c| {
            Ok(c.document().history.current.state.clone().unwrap_or(JsValue::null()))
        }),
        attribute(
            "scrollRestoration",
            |c| {
                let is_manual = c.document().history.current.scrolls_manually;
                c.ret(if is_manual { "manual" } else { "auto" })
            },
            |c| {
                if let mode @ ("auto" | "manual") = c.string(0)?.as_str() {
                    c.document().history.current.scrolls_manually = mode == "manual";
                }
                c.ret(())
            },
        ),
        method("pushState", 2, set_state),
        method("replaceState", 2, set_state),
        method("back", 0, |c| go(-1, c)),
        method("forward", 0, |c| go(1, c)),
        method("go", 0, |c| go(c.long(0)?, c)),
    ]],
);

fn set_state(c: &mut Call) -> Outcome {
    let state = c.arg(0);
    let state = c.call_export("structuredClone", &[state])?;
    let (address, old) = (c.nullable_string(2)?, c.document().url.clone());
    let url = if address.is_empty() { Ok(old.clone()) } else { c.resolve_url(&address) };
    let Some(url) =
        url.ok().filter(|url| url[..Position::BeforePath] == old[..Position::BeforePath])
    else {
        return Err(c.dom_exception(
            "SecurityError",
            format!("A history entry cannot have the URL '{address}'."),
        ));
    };
    c.add_history_entry(url, Some(state), c.member == "replaceState");
    c.ret(())
}

fn go(steps: i32, c: &mut Call) -> Outcome {
    if steps == 0 {
        let url = c.document().url.clone();
        c.queue_reload(url);
    } else {
        c.queue_task_after(
            TRAVERSAL_TIME,
            "history traversal",
            TaskSource::DomManipulation,
            move |scope| scope.traverse(steps),
        );
    }
    c.ret(())
}

fn same_but_for_fragment(a: &Url, b: &Url) -> bool {
    a[..Position::AfterQuery] == b[..Position::AfterQuery]
}

impl Scope<'_> {
    fn add_history_entry(&self, url: Url, state: Option<JsValue>, replaces: bool) {
        self.save_scroll_position();
        let document = &mut *self.document();
        let entry = Entry { state, ..document.history.current };
        let old = (
            std::mem::replace(&mut document.url, url),
            std::mem::replace(&mut document.history.current, entry),
        );
        if !replaces {
            document.history.back.push(old);
            document.history.forward.clear();
        }
    }

    fn save_scroll_position(&self) {
        let position = self.viewport_scroll();
        self.document().history.current.scroll_position = position;
    }

    /// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#restore-scroll-position-data>
    fn restore_scroll_position(&self) {
        let Entry { scroll_position, scrolls_manually, .. } = self.document().history.current;
        let root = self.dom().document_element(Dom::DOCUMENT);
        if let Some(root) =
            root.filter(|_| !scrolls_manually && scroll_position != self.viewport_scroll())
        {
            self.scroll_to(root, scroll_position);
        }
    }

    fn traverse(&mut self, steps: i32) {
        self.save_scroll_position();
        let old = self.document().url.clone();
        {
            let document = &mut *self.document();
            let History { back, current, forward } = &mut document.history;
            let (from, to) = if steps < 0 { (back, forward) } else { (forward, back) };
            let Some(kept) = from.len().checked_sub(steps.unsigned_abs() as usize) else { return };
            for (url, entry) in from.drain(kept..).rev() {
                to.push((
                    std::mem::replace(&mut document.url, url),
                    std::mem::replace(current, entry),
                ));
            }
        }
        self.indicate_fragment();
        self.announce_entry(old);
        self.restore_scroll_position();
    }

    /// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#update-document-for-history-step-application>
    fn announce_entry(&mut self, old: Url) {
        let new = self.document().url.clone();
        let state = self.document().history.current.state.clone().unwrap_or(JsValue::null());
        let event = self.new_event(&POP_STATE_EVENT, "popstate", Flags::NONE, [("state", state)]);
        self.dispatch(&event, self.window());
        if new.fragment() != old.fragment() && same_but_for_fragment(&old, &new) {
            self.queue_task("`hashchange` event", TaskSource::DomManipulation, move |scope| {
                let fields = [("oldURL", old), ("newURL", new)]
                    .map(|(name, url)| (name, JsString::from(url.as_str()).into()));
                let event = scope.new_event(&HASH_CHANGE_EVENT, "hashchange", Flags::NONE, fields);
                scope.dispatch(&event, scope.window());
            });
        }
    }

    /// Makes the element that the fragment names the `:target`.
    fn indicate_fragment(&self) -> Option<NodeId> {
        let fragment = self.document().url.fragment()?.to_owned();
        let name = url::form_urlencoded::parse(fragment.replace('+', "%2B").as_bytes())
            .next()
            .map(|it| it.0.into_owned());
        let target = name.and_then(|name| self.dom().element_by_id(Dom::DOCUMENT, &name));
        self.dom_mut().set_target(target);
        target
    }

    pub(super) fn scroll_to_fragment(&mut self) {
        let target = self.indicate_fragment();
        target.into_iter().for_each(|it| self.scroll_into_view(it, ["nearest", "start"]));
    }

    pub(super) fn queue_reload(&self, url: Url) {
        self.queue_task_after(
            TRAVERSAL_TIME,
            "reload",
            TaskSource::DomManipulation,
            move |scope| {
                for kind in ["beforeunload", "pagehide", "unload"] {
                    scope.fire_for_document(&EVENT, kind, Flags::NONE);
                }
                scope.document().reload_at = Some(url);
            },
        );
    }

    /// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#navigate>
    pub(crate) fn navigate(&mut self, url: Url, replaces: bool) {
        let old = self.document().url.clone();
        let page = self.host.loader.borrow().access.page.clone();
        if url.fragment().is_some() && same_but_for_fragment(&old, &url) {
            self.add_history_entry(url.clone(), None, replaces || url == old);
            self.scroll_to_fragment();
            self.announce_entry(old);
        } else if url[..Position::AfterPath] == page[..Position::AfterPath] {
            self.queue_reload(url);
        } else if url.scheme() != "javascript" {
            let name = without_login(&url);
            self.print(Level::Notice, &format!("did not go to {name}: jsloop stays on one page"));
        } else if let Ok(Ok((code, _))) =
            data_url::DataUrl::process(&format!("data:,{}", &url[Position::BeforePath..]))
                .map(|it| it.decode_to_vec())
        {
            let source = jsloop_engine::SourceText::whole_file(
                "<javascript:>",
                &String::from_utf8_lossy(&code),
            );
            let whole = format!("javascript:{}", source.text);
            if !self.allows_inline(Inline::Navigation, &whole, None, None) {
                return;
            }
            self.queue_task("`javascript:` URL", TaskSource::DomManipulation, |scope| {
                drop(scope.run_classic_script(source))
            });
        }
    }
}
