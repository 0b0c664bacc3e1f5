//! What a drag or the clipboard carries.
//!
//! <https://html.spec.whatwg.org/multipage/dnd.html#the-datatransfer-interface>

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::{JsData, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_engine::Key;
use jsloop_event_loop::TaskSource;

use crate::agent::Scope;
use crate::agent::trace::Span;
use crate::html::forms::files::file_list;
use crate::realm::webidl::{
    Call, Interface, LegacyObject, Outcome, attribute, getter, implements, iterate_like_an_array,
    method,
};

pub(super) const PLAIN: &str = "text/plain";
pub(super) const URI_LIST: &str = "text/uri-list";
const DROP_EFFECTS: [&str; 4] = ["none", "copy", "link", "move"];
const ALLOWED_EFFECTS: [&str; 9] =
    ["none", "copy", "copyLink", "copyMove", "link", "linkMove", "move", "all", "uninitialized"];

/// <https://html.spec.whatwg.org/multipage/dnd.html#drag-data-store-mode>
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mode {
    /// Its event is over.
    Gone,
    Protected,
    ReadOnly,
    #[default]
    ReadWrite,
}

enum Data {
    Text(String),
    File(JsObject),
}

struct Item {
    kind: String,
    data: Data,
}

#[derive(Default)]
pub(super) struct Store {
    items: Vec<Rc<Item>>,
    pub(super) mode: Mode,
    pub(super) drop_effect: Option<&'static str>,
    pub(super) effect_allowed: Option<&'static str>,
}

impl Store {
    /// Takes each text with its type.
    pub(super) fn new(texts: &[(String, String)], mode: Mode) -> Self {
        let item = |(kind, text): &(String, String)| {
            Rc::new(Item { kind: kind.clone(), data: Data::Text(text.clone()) })
        };
        Self { items: texts.iter().map(item).collect(), mode, ..Self::default() }
    }

    pub(super) fn texts(&self) -> Vec<(String, String)> {
        let text = |item: &Rc<Item>| match &item.data {
            Data::Text(text) => Some((item.kind.clone(), text.clone())),
            Data::File(_) => None,
        };
        self.items.iter().filter_map(text).collect()
    }

    fn items_if(&self, least: Mode) -> &[Rc<Item>] {
        if self.mode >= least { &self.items } else { &[] }
    }

    /// With no type, it is all of them.
    fn remove_texts(&mut self, kind: Option<&str>) {
        self.items.retain(|it| it.file().is_some() || kind.is_some_and(|kind| it.kind != kind));
    }
}

impl Item {
    fn file(&self) -> Option<JsObject> {
        if let Data::File(file) = &self.data { Some(file.clone()) } else { None }
    }
}

#[derive(Clone, Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct DataTransfer(#[unsafe_ignore_trace] pub(super) Rc<RefCell<Store>>);

impl DataTransfer {
    pub(super) fn create(scope: &mut Scope, store: Store) -> (Self, JsValue) {
        let transfer = Self(Rc::new(store.into()));
        (transfer.clone(), scope.create(&DATA_TRANSFER, transfer).into())
    }
}

fn store(c: &Call) -> JsResult<Rc<RefCell<Store>>> {
    Ok(c.this::<DataTransfer>()?.borrow().data().0.clone())
}

fn change(store: &RefCell<Store>, steps: impl FnOnce(&mut Store)) -> Outcome {
    let store = &mut *store.borrow_mut();
    if store.mode == Mode::ReadWrite {
        steps(store);
    }
    Ok(JsValue::undefined())
}

fn format_argument(c: &mut Call) -> JsResult<String> {
    Ok(match c.string(0)?.trim().to_ascii_lowercase().as_str() {
        "text" => PLAIN.into(),
        "url" => URI_LIST.into(),
        format => format.into(),
    })
}

pub(super) static DATA_TRANSFER: Interface = Interface::new(
    "DataTransfer",
    &[&[
        attribute(
            "dropEffect",
            |c| c.ret(store(c)?.borrow().drop_effect.unwrap_or("none")),
            |c| {
                let (store, given) = (store(c)?, c.string(0)?);
                let store = &mut *store.borrow_mut();
                store.drop_effect =
                    DROP_EFFECTS.into_iter().find(|it| *it == given).or(store.drop_effect);
                c.ret(())
            },
        ),
        attribute(
            "effectAllowed",
            |c| {
                let effect = store(c)?.borrow().effect_allowed;
                c.ret(effect.unwrap_or("none"))
            },
            |c| {
                let (store, given) = (store(c)?, c.string(0)?);
                let effect = ALLOWED_EFFECTS.into_iter().find(|it| *it == given);
                change(&store, |it| it.effect_allowed = effect.or(it.effect_allowed))
            },
        ),
        getter("items", |c| {
            let list = ItemList(store(c)?);
            c.create_legacy(&ITEM_LIST, list).map(Into::into)
        }),
        getter("types", |c| {
            let store = store(c)?;
            let store = store.borrow();
            let (files, texts): (Vec<_>, _) =
                store.items_if(Mode::Protected).iter().partition(|it| it.file().is_some());
            let types =
                texts.iter().map(|it| it.kind.clone()).chain(files.first().map(|_| "Files".into()));
            c.ret(Vec::from_iter(types))
        }),
        getter("files", |c| {
            let files = store(c)?
                .borrow()
                .items_if(Mode::ReadOnly)
                .iter()
                .filter_map(|it| it.file())
                .collect();
            file_list(c, files)
        }),
        method("getData", 1, get_data),
        method("setData", 2, |c| {
            let (store, kind, text) = (store(c)?, format_argument(c)?, c.string(1)?);
            change(&store, |store| {
                store.remove_texts(Some(&kind));
                store.items.push(Rc::new(Item { kind, data: Data::Text(text) }));
            })
        }),
        method("clearData", 0, |c| {
            let (store, kind) = (store(c)?, c.has(0).then(|| format_argument(c)).transpose()?);
            change(&store, |store| store.remove_texts(kind.as_deref()))
        }),
        // The system would draw the image, and no page can tell that nothing does.
        method("setDragImage", 3, |c| c.node_arg(0).and_then(|_| c.ret(()))),
    ]],
)
.constructor(0, |c| c.construct(DataTransfer(Rc::default())).map(Into::into));

fn get_data(c: &mut Call) -> Outcome {
    let (store, wants_url, kind) =
        (store(c)?, c.string(0)?.eq_ignore_ascii_case("url"), format_argument(c)?);
    let is_readable = store.borrow().mode >= Mode::ReadOnly;
    let found = store.borrow().texts().into_iter().find(|it| is_readable && it.0 == kind);
    let text = found.map(|it| it.1).unwrap_or_default();
    c.ret(if wants_url {
        text.lines().find(|it| !it.starts_with('#')).unwrap_or_default()
    } else {
        &text
    })
}

struct ItemList(Rc<RefCell<Store>>);

impl LegacyObject for ItemList {
    fn length(&self, _: &Scope) -> usize {
        self.0.borrow().items_if(Mode::Protected).len()
    }

    fn item(&self, scope: &mut Scope, index: usize) -> Option<JsValue> {
        let item = self.0.borrow().items_if(Mode::Protected).get(index)?.clone();
        Some(scope.create(&ITEM, ItemHandle((self.0.clone(), item))).into())
    }

    fn is_indexed(&self) -> bool {
        true
    }
}

pub(super) static ITEM_LIST: Interface = Interface::new(
    "DataTransferItemList",
    &[&[
        getter("length", |c| c.legacy_length::<ItemList>()),
        method("add", 1, add_item),
        method("remove", 1, |c| {
            let (list, index) = (c.legacy::<ItemList>()?, c.unsigned_long(0)? as usize);
            if list.0.borrow().mode != Mode::ReadWrite {
                return Err(c.exception("InvalidStateError", "The list is not writable"));
            }
            change(&list.0, |it| drop((index < it.items.len()).then(|| it.items.remove(index))))
        }),
        method("clear", 0, |c| change(&c.legacy::<ItemList>()?.0, |it| it.items.clear())),
    ]],
)
.finish(|scope, it| iterate_like_an_array(scope, it, &[]));

fn add_item(c: &mut Call) -> Outcome {
    let list = c.legacy::<ItemList>()?;
    let item = match c.arg(0).as_object().filter(|_| implements(&c.arg(0), "File")) {
        _ if c.args.len() > 1 => {
            Item { data: Data::Text(c.string(0)?), kind: c.string(1)?.to_ascii_lowercase() }
        }
        Some(file) => {
            let kind = file.get(Key("type"), c.js)?;
            Item { kind: c.string_of(&kind)?, data: Data::File(file) }
        }
        None => return Err(c.wrong_argument(0, "File")),
    };
    let count = list.length(c);
    if item.file().is_none() && list.0.borrow().texts().iter().any(|it| it.0 == item.kind) {
        return Err(c.exception(
            "NotSupportedError",
            &format!("An item already exists for type '{}'", item.kind),
        ));
    }
    change(&list.0, |it| it.items.push(Rc::new(item)))?;
    Ok(list.item(c, count).unwrap_or(JsValue::null()))
}

#[derive(Trace, Finalize, JsData)]
struct ItemHandle(#[unsafe_ignore_trace] (Rc<RefCell<Store>>, Rc<Item>));

/// `None` if it has been removed, or its store allows less than that.
fn item_if(c: &Call, least: Mode) -> JsResult<Option<Rc<Item>>> {
    let (store, item) = c.this::<ItemHandle>()?.borrow().data().0.clone();
    Ok(store.borrow().items_if(least).iter().find(|it| Rc::ptr_eq(it, &item)).cloned())
}

pub(super) static ITEM: Interface = Interface::new(
    "DataTransferItem",
    &[&[
        getter("kind", |c| {
            c.ret(
                item_if(c, Mode::Protected)?
                    .map_or("", |it| if it.file().is_some() { "file" } else { "string" }),
            )
        }),
        getter("type", |c| {
            c.ret(item_if(c, Mode::Protected)?.map(|it| it.kind.clone()).unwrap_or_default())
        }),
        method("getAsFile", 0, |c| c.ret(item_if(c, Mode::ReadOnly)?.and_then(|it| it.file()))),
        method("getAsString", 1, |c| {
            let (item, callback) = (item_if(c, Mode::ReadOnly)?, c.arg(0).as_callable());
            if let (Some(Item { data: Data::Text(text), .. }), Some(callback)) =
                (item.as_deref(), callback)
            {
                let text = c.ret(&**text)?;
                c.queue_task("`getAsString` result", TaskSource::UserInteraction, move |scope| {
                    scope.call_function(Span::NONE, &callback, JsValue::undefined(), vec![text]);
                });
            }
            c.ret(())
        }),
    ]],
);
