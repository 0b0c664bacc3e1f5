//! Names the line that forced a layout, the line that made one necessary, and their callers.

use std::rc::Rc;

use jsloop_engine::{Backtrace, CallSite, Frame};
use rustc_hash::FxHashMap;

use super::names::Name;
use crate::agent::Scope;
use crate::outside::watch::{Function, Kind, Place};

const MOST_CALLERS: usize = 5;

/// What is said, and the line that it is said of.
type Remark = (String, Place);

#[derive(Default)]
struct Layouts {
    /// Where script last changed the document, with the version that this gave it.
    last_write: Option<(Backtrace, u64)>,
    /// The version of the document that the running call of an API has had laid out.
    forced: Option<u64>,
    /// By the stacks of the reading and of the writing, since a loop may force thousands.
    remarks: FxHashMap<(String, String), Option<Rc<Remark>>>,
}

impl Scope<'_> {
    fn document_version(&self) -> u64 {
        self.realm.document().map_or(0, |document| self.dom().version_for(document))
    }

    /// For a layout that cannot wait for the frame.
    pub(crate) fn forced_layout<T>(&self, lay_out: impl FnOnce() -> T) -> T {
        if !self.agent.tracer.is_on() || CallSite::here(self.js).is_none() {
            return lay_out();
        }
        self.state::<Layouts>().forced = Some(self.document_version());
        let span = self.open_span(Kind::Rendering, || (Name::Plain("forced layout"), None));
        let result = lay_out();
        self.agent.tracer.close(span);
        result
    }

    /// Called before each call of an API, and each trap, while a view is on. The result is for
    /// [`after_call`](Self::after_call).
    pub(crate) fn before_call(&self) -> u64 {
        self.state::<Layouts>().forced = None;
        self.document_version()
    }

    pub(crate) fn after_call(&mut self, version_before: u64) {
        let forced = self.state::<Layouts>().forced.take();
        forced.into_iter().for_each(|version| self.remark_on_layout(version));
        let version = self.document_version();
        // The call may have run a listener, whose change it was.
        let is_known =
            self.state::<Layouts>().last_write.as_ref().is_some_and(|it| it.1 == version);
        if version != version_before && !is_known {
            let write = Backtrace::here(self.js).map(|stack| (stack, version));
            self.state::<Layouts>().last_write = write;
        }
    }

    fn remark_on_layout(&mut self, version: u64) {
        let Some(read) = Backtrace::here(self.js) else { return };
        let write =
            self.state::<Layouts>().last_write.clone().filter(|it| it.1 == version).map(|it| it.0);
        let key = (read.key(self.js), write.as_ref().map(|it| it.key(self.js)).unwrap_or_default());
        let known = self.state::<Layouts>().remarks.get(&key).cloned();
        let remark = known.unwrap_or_else(|| {
            let [read, write] =
                [Some(read), write].map(|it| it.map(|it| it.frames(self.js)).unwrap_or_default());
            let remark =
                describe(&self.functions_at(&read), &self.functions_at(&write)).map(Rc::new);
            self.state::<Layouts>().remarks.insert(key, remark.clone());
            remark
        });
        if let Some((text, place)) = remark.as_deref() {
            self.agent.tracer.remark("forced layouts", text, Some(place));
        }
    }

    fn functions_at(&self, frames: &[Frame]) -> Vec<Function> {
        self.agent.tracer.names.borrow_mut().files.authors_frames(frames)
    }
}

fn describe(read: &[Function], write: &[Function]) -> Option<Remark> {
    let (reader, callers) = read.split_first()?;
    let change =
        write.first().map_or("a change".into(), |it| format!("the change at {}", it.place));
    let mut text =
        format!("forced layout: {} reads style or geometry after {change}", reader.place);
    if !callers.is_empty() || !reader.name.is_empty() {
        let word =
            |it: &Function| if it.name.is_empty() { it.place.to_string() } else { it.to_string() };
        let mut chain: Vec<_> = read.iter().take(MOST_CALLERS + 1).map(word).collect();
        chain.extend((callers.len() > MOST_CALLERS).then(|| "…".into()));
        text += &format!("\n  in {}", chain.join(", called from "));
    }
    Some((text, reader.place.clone()))
}
