//! The commands that script can give, for plain text and for the clipboard.
//!
//! <https://w3c.github.io/editing/docs/execCommand/>

use super::commands::{Edit, make_edit};
use super::moving::{Granularity, Move};
use super::selecting::{select_all, selected_host};
use crate::html::input::InputState;
use crate::html::input::activation::has_transient_activation;
use crate::html::input::clipboard::copy;
use crate::html::input::editing::edit_field_by_script;
use crate::realm::webidl::{Call, Member, Outcome, attribute, method};

const COMMANDS: &str =
    "copy cut delete forwarddelete insertlinebreak insertparagraph inserttext selectall";

pub(crate) const DOCUMENT_EDITING: &[Member] = &[
    attribute(
        "designMode",
        |c| c.read(|dom, document| if dom.page(document).is_in_design_mode { "on" } else { "off" }),
        |c| match &*c.string(0)?.to_ascii_lowercase() {
            mode @ ("on" | "off") => {
                c.write(|dom, it| dom.page_mut(it).is_in_design_mode = mode == "on")
            }
            _ => c.ret(()),
        },
    ),
    method("execCommand", 1, exec_command),
    method("queryCommandSupported", 1, |c| {
        let command = c.string(0)?.to_ascii_lowercase();
        c.ret(COMMANDS.split(' ').any(|it| it == command))
    }),
];

fn exec_command(c: &mut Call) -> Outcome {
    let (command, value) = (c.string(0)?, c.optional_string(2)?.unwrap_or_default());
    if c.node()? != c.document() {
        return c.ret(false);
    }
    let delete =
        |is_forward| Edit::Delete(Move { granularity: Granularity::Character, is_forward });
    let edit = match &*command.to_ascii_lowercase() {
        "copy" | "cut" if !has_transient_activation(c) => return c.ret(false),
        name @ ("copy" | "cut") => {
            copy(c, name == "cut");
            return c.ret(true);
        }
        // No page may read the clipboard unasked.
        "paste" => return c.ret(false),
        "selectall" => {
            select_all(c);
            return c.ret(true);
        }
        "delete" => delete(false),
        "forwarddelete" => delete(true),
        "insertlinebreak" => Edit::LineBreak,
        "insertparagraph" => Edit::Paragraph,
        "inserttext" => Edit::Type(value),
        _ => {
            c.note_lack(&format!("the editing command {command}"));
            return c.ret(false);
        }
    };
    let field = c.state::<InputState>().selection.field.filter(|&it| c.dom().is_editable(it));
    let has_target = field.or(selected_host(c)).is_some();
    match field {
        Some(field) => edit_field_by_script(c, field, &edit),
        None => _ = make_edit(c, &edit),
    }
    c.ret(has_target)
}
