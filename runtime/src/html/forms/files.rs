//! The files that a file input has.
//!
//! <https://html.spec.whatwg.org/multipage/input.html#concept-input-type-file-selected>

use std::any::Any;

use boa_engine::{JsObject, JsResult, JsValue};
use jsloop_dom::NodeId;
use jsloop_engine::Key;

use crate::agent::Scope;
use crate::realm::webidl::{
    Call, Interface, LegacyObject, Member, Outcome, attribute, getter, iterate_like_an_array,
    method,
};

pub(super) const FILES: Member = attribute("files", files, set_files);

struct FileList(Vec<JsObject>);

impl LegacyObject for FileList {
    fn length(&self, _: &Scope) -> usize {
        self.0.len()
    }

    fn item(&self, _: &mut Scope, index: usize) -> Option<JsValue> {
        self.0.get(index).cloned().map(Into::into)
    }

    fn is_indexed(&self) -> bool {
        true
    }
}

/// <https://w3c.github.io/FileAPI/#filelist-section>
pub(super) static FILE_LIST: Interface = Interface::new(
    "FileList",
    &[&[
        getter("length", |c| c.legacy_length::<FileList>()),
        method("item", 1, |c| c.legacy_item::<FileList>()),
    ]],
)
.finish(|scope, it| iterate_like_an_array(scope, it, &[]));

pub(crate) fn file_list(scope: &mut Scope, files: Vec<JsObject>) -> Outcome {
    scope.create_legacy(&FILE_LIST, FileList(files)).map(Into::into)
}

/// `None` unless it is a `FileList`.
fn files_in(scope: &Scope, list: &JsValue) -> Option<Vec<JsObject>> {
    let list = scope.legacy_object_in_rust(list)?;
    (&*list as &dyn Any).downcast_ref::<FileList>().map(|it| it.0.clone())
}

/// The tree has only their names, and forgets those when the input is emptied.
pub(super) fn selected_files(scope: &Scope, input: NodeId) -> Vec<JsObject> {
    let kept = scope.kept_on(input, "files");
    let kept = kept.filter(|_| !scope.dom().control(input).file_names.is_empty());
    kept.and_then(|list| files_in(scope, &list)).unwrap_or_default()
}

pub(crate) fn select_files(scope: &mut Scope, input: NodeId, list: JsValue) -> JsResult<()> {
    let mut names = Vec::new();
    for file in files_in(scope, &list).unwrap_or_default() {
        let name = file.get(Key("name"), scope.js)?;
        names.push(scope.string_of(&name)?);
    }
    scope.keep_on(input, "files", list);
    scope.mutate(|dom| dom.update_control(input, |it| it.file_names = names));
    Ok(())
}

fn files(c: &mut Call) -> Outcome {
    let input = c.node()?;
    if c.dom().input_type(input) != "file" {
        return Ok(JsValue::null());
    }
    let count = c.dom().control(input).file_names.len();
    match c.kept()?.filter(|list| files_in(c, list).is_some_and(|it| it.len() == count)) {
        Some(list) => Ok(list),
        None => file_list(c, Vec::new()).and_then(|list| c.keep(list)),
    }
}

fn set_files(c: &mut Call) -> Outcome {
    let (input, given) = (c.node()?, c.arg(0));
    if given.is_null_or_undefined() {
        return c.ret(());
    } else if files_in(c, &given).is_none() {
        return Err(c.wrong_argument(0, "FileList"));
    } else if c.dom().input_type(input) == "file" {
        select_files(c, input, given)?;
    }
    c.ret(())
}
