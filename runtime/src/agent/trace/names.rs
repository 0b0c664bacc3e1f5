//! Names for what a page schedules. Each is made once, and then known by its [`Tag`].

use std::borrow::Cow;
use std::hash::Hash;
use std::rc::Rc;
use std::sync::Arc;

use boa_engine::{Context, JsString};
use jsloop_engine::{CallSite, Location, to_string};
use jsloop_event_loop::{Repeat, Tag};
use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use crate::outside::fetch::short_name;
use crate::outside::watch::{File, Label, Place};

const COMBINATORS: [&str; 4] = ["all", "allSettled", "any", "race"];

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Name {
    /// With its delay in milliseconds.
    Timer(Repeat, u32),
    /// A callback, by the function that it was given to.
    Api(&'static str),
    Task(Cow<'static, str>),
    /// A step of a line in the input file.
    Action(String),
    /// The task of an input event.
    Input(&'static str),
    /// With the URL.
    Load(String),
    /// With the type of event.
    Listener(JsString),
    Reaction {
        is_native: bool,
    },
    /// An operation of Node's.
    Call(String),
    /// A system call, with the URL of its file if the run is steered.
    OfFile(String, Option<String>),
    Plain(&'static str),
    /// Another agent's label, by its address.
    Foreign(usize),
}

impl From<&'static str> for Name {
    fn from(task: &'static str) -> Self {
        Self::Task(task.into())
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    Call(CallSite),
    Text(Location),
}

impl Origin {
    pub(crate) fn here(js: &Context) -> Option<Self> {
        CallSite::here(js).map(Self::Call)
    }
}

pub(crate) struct Names {
    page: Url,
    files: FxHashMap<Rc<str>, Arc<File>>,
    texts: FxHashSet<Arc<str>>,
    places: FxHashMap<Origin, Option<Place>>,
    tags: FxHashMap<(Name, Option<Origin>), Tag>,
    /// The first is that of `Tag::default()`, and so of the one task that the loop queues itself.
    labels: Vec<(Name, Arc<Label>)>,
}

impl Names {
    pub(crate) fn new(page: Url) -> Self {
        let (files, texts, places, tags) = Default::default();
        let mut names = Self { page, files, texts, places, tags, labels: Vec::new() };
        names.placeless(Name::Plain("rendering update"));
        names
    }

    pub(crate) fn add_file(&mut self, url: &Rc<str>, text: &str) {
        // An iframe may load one page under ever new URLs.
        let text = self.texts.get(text).cloned().unwrap_or_else(|| text.into());
        self.texts.retain(|kept| Arc::strong_count(kept) > 1);
        self.texts.insert(text.clone());
        let file = File { name: self.file_name(url), text };
        self.files.insert(url.clone(), Arc::new(file));
    }

    pub(crate) fn file(&self, url: &str) -> Option<Arc<File>> {
        self.files.get(url).cloned()
    }

    pub(crate) fn file_name(&self, url: &str) -> String {
        if let Some((scheme @ ("blob" | "data"), _)) = url.split_once(':') {
            return format!("<{scheme}>");
        }
        let (name, page) = (short_name(url), short_name(self.page.as_str()));
        let folder = page.rfind(['/', std::path::MAIN_SEPARATOR]).map_or("", |it| &page[..=it]);
        name.strip_prefix(folder).filter(|it| !it.is_empty()).unwrap_or(&name).to_owned()
    }

    pub(crate) fn place(&mut self, origin: &Origin, js: &Context) -> Option<Place> {
        if let Some(known) = self.places.get(origin) {
            return known.clone();
        }
        let location = match origin {
            Origin::Call(site) => site.resolve(js),
            Origin::Text(location) => Some(location.clone()),
        };
        let place = location.map(|Location { url, line, .. }| {
            if !self.files.contains_key(&url) {
                self.add_file(&url, "");
            }
            Place { file: self.files[&url].clone(), line }
        });
        self.places.insert(origin.clone(), place.clone());
        place
    }

    pub(crate) fn tag(&mut self, name: Name, origin: Option<Origin>, js: &Context) -> Tag {
        let key = (name, origin);
        if let Some(&tag) = self.tags.get(&key) {
            return tag;
        }
        let place = key.1.as_ref().and_then(|origin| self.place(origin, js));
        let words = match &key {
            (Name::Reaction { is_native }, Some(Origin::Call(site))) => {
                (reaction_name(site, *is_native, js), "")
            }
            (name, _) => self.words(name),
        };
        self.add(key, words, place)
    }

    pub(crate) fn placeless(&mut self, name: Name) -> Tag {
        let key = (name, None);
        self.tags.get(&key).copied().unwrap_or_else(|| {
            let words = self.words(&key.0);
            self.add(key, words, None)
        })
    }

    pub(crate) fn import(&mut self, label: &Arc<Label>) -> Tag {
        let name = Name::Foreign(Arc::as_ptr(label).addr());
        *self.tags.entry((name.clone(), None)).or_insert_with(|| {
            self.labels.push((name, label.clone()));
            Tag(self.labels.len() as u32 - 1)
        })
    }

    fn add(
        &mut self,
        key: (Name, Option<Origin>),
        (name, verb): (String, &'static str),
        place: Option<Place>,
    ) -> Tag {
        let tag = Tag(self.labels.len() as u32);
        self.labels.push((key.0.clone(), Arc::new(Label { name, verb, place })));
        self.tags.insert(key, tag);
        tag
    }

    fn words(&self, name: &Name) -> (String, &'static str) {
        match name {
            Name::Timer(Repeat::No, delay) => (format!("{delay} ms timer"), " set"),
            Name::Timer(Repeat::Yes, delay) => (format!("{delay} ms interval"), " set"),
            Name::Api(function) => (format!("`{function}`"), ""),
            Name::Task(name) => (name.to_string(), " queued"),
            Name::Load(url) => (format!("load of {}", self.file_name(url)), " begun"),
            Name::Listener(kind) => (format!("`{}` listener", to_string(kind)), " added"),
            Name::Reaction { .. } => ("promise job".into(), ""),
            Name::Call(name) => (name.clone(), " begun"),
            Name::OfFile(call, _) => (format!("`{call}` of a file"), " begun"),
            Name::Foreign(_) => Default::default(),
            Name::Action(name) => (name.clone(), ""),
            Name::Input(name) | Name::Plain(name) => ((*name).into(), ""),
        }
    }

    pub(crate) fn label(&self, tag: Tag) -> Arc<Label> {
        self.labels[tag.0 as usize].1.clone()
    }

    pub(crate) fn name(&self, tag: Tag) -> &Name {
        &self.labels[tag.0 as usize].0
    }

    /// In the words of the code: "setInterval at page.html:3".
    pub(crate) fn as_written(&self, tag: Tag) -> String {
        let (name, label) = &self.labels[tag.0 as usize];
        let function = match name {
            Name::Timer(Repeat::No, _) => "setTimeout",
            Name::Timer(Repeat::Yes, _) => "setInterval",
            Name::Api(function) => function,
            _ => return label.to_string(),
        };
        label.place.as_ref().map_or(function.into(), |place| format!("{function} at {place}"))
    }
}

fn reaction_name(site: &CallSite, is_native: bool, js: &Context) -> String {
    match site.callee(js).as_deref() {
        Some(method @ ("then" | "catch" | "finally")) => format!("`{method}`"),
        Some(method) if COMBINATORS.contains(&method) => format!("`Promise.{method}`"),
        _ if !is_native => "promise callback".into(),
        _ => match site.function().as_str() {
            "" | "anonymous" => "`await`".into(),
            function => format!("`await` in {function}()"),
        },
    }
}
