//! Names for what a page schedules. Each is made once, and then known by its [`Tag`].

use std::borrow::Cow;
use std::hash::Hash;
use std::sync::Arc;

use boa_engine::{Context, JsObject, JsString};
use jsloop_engine::{CallSite, Location, Role, name_and_script_of, to_string};
use jsloop_event_loop::{Repeat, Tag};
use rustc_hash::FxHashMap;
use url::Url;

use super::files::Files;
use crate::outside::watch::{Label, Place};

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
    Reaction(Role),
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
    /// The same place as this has.
    Tag(Tag),
}

pub(crate) struct Names {
    pub(crate) files: Files,
    tags: FxHashMap<(Name, Option<Origin>), Tag>,
    with_callbacks: FxHashMap<(Tag, JsString), Tag>,
    /// By the address of the label without it, which `labels` keeps its own.
    labels_with_callbacks: FxHashMap<(usize, String), Arc<Label>>,
    /// The first is that of `Tag::default()`, and so of the one task that the loop queues itself.
    labels: Vec<(Name, Arc<Label>)>,
}

impl Names {
    pub(crate) fn new(page: Url) -> Self {
        let (tags, with_callbacks, labels_with_callbacks, labels) = Default::default();
        let mut names =
            Self { files: Files::new(page), tags, with_callbacks, labels_with_callbacks, labels };
        names.placeless(Name::Plain("rendering update"));
        names
    }

    pub(crate) fn tag(&mut self, name: Name, origin: Option<Origin>, js: &Context) -> Tag {
        let key = (name, origin);
        if let Some(&tag) = self.tags.get(&key) {
            return tag;
        }
        let place = key.1.as_ref().and_then(|origin| match origin {
            Origin::Tag(tag) => self.label(*tag).place.clone(),
            _ => self.files.place(origin, js),
        });
        let words = match &key {
            (Name::Reaction(role), Some(Origin::Call(site))) => {
                (reaction_name(site, *role, place.as_ref(), js), "")
            }
            (name, _) => self.words(name),
        };
        self.add(key, words, place)
    }

    /// Adds the function's name, if that can be trusted to be what its author wrote.
    pub(crate) fn with_callback(&mut self, tag: Tag, callback: &JsObject, js: &Context) -> Tag {
        let is_plain = |url: &str| {
            self.files.file(url).is_some_and(|it| !it.is_library && !it.has_source_maps())
        };
        let Some((name, _)) = name_and_script_of(callback, js).filter(|(_, url)| is_plain(url))
        else {
            return tag;
        };
        *self.with_callbacks.entry((tag, name.clone())).or_insert_with(|| {
            let (own, label) = self.labels[tag.0 as usize].clone();
            self.labels
                .push((own, Label { callback: Some(to_string(&name)), ..(*label).clone() }.into()));
            Tag(self.labels.len() as u32 - 1)
        })
    }

    pub(super) fn label_with_callback(&mut self, label: &Arc<Label>, name: &str) -> Arc<Label> {
        let named = self.labels_with_callbacks.entry((Arc::as_ptr(label).addr(), name.into()));
        named
            .or_insert_with(|| Label { callback: Some(name.into()), ..(**label).clone() }.into())
            .clone()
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
        self.labels.push((key.0.clone(), Arc::new(Label { name, verb, callback: None, place })));
        self.tags.insert(key, tag);
        tag
    }

    fn words(&self, name: &Name) -> (String, &'static str) {
        match name {
            Name::Timer(Repeat::No, delay) => (format!("{delay} ms timer"), " set"),
            Name::Timer(Repeat::Yes, delay) => (format!("{delay} ms interval"), " set"),
            Name::Api(function) => (format!("`{function}`"), ""),
            Name::Task(name) => (name.to_string(), " queued"),
            Name::Load(url) => (format!("load of {}", self.files.file_name(url)), " begun"),
            Name::Listener(kind) => (format!("`{}` listener", to_string(kind)), " added"),
            Name::Reaction(_) => ("promise job".into(), ""),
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

fn reaction_name(site: &CallSite, role: Role, place: Option<&Place>, js: &Context) -> String {
    match (site.callee(js).as_deref(), role) {
        (Some("catch"), Role::StandIn) => "skipped `catch`".into(),
        (_, Role::StandIn) => "skipped `then`".into(),
        (Some(method @ ("then" | "catch" | "finally")), _) => format!("`{method}`"),
        (Some(method), _) if COMBINATORS.contains(&method) => format!("`Promise.{method}`"),
        (_, Role::Script) => "promise callback".into(),
        _ => match site.function().as_str() {
            "" | "anonymous" => "`await`".into(),
            name => {
                format!("`await` in {}()", place.map_or(name.into(), |it| it.written_name(name)))
            }
        },
    }
}
