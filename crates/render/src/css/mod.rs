//! CSS apart from any tree: reading it, and rewriting it into what Stylo and Blitz can apply.

pub(crate) mod cascade;
pub(crate) mod colours;
pub(crate) mod imports;
pub(crate) mod inline_style;
pub(crate) mod kept;
pub(crate) mod markers;
pub(crate) mod media;
mod plain_transforms;
pub(crate) mod presentation;
pub(crate) mod references;
pub(crate) mod rewriting;
pub(crate) mod sheet;
pub(crate) mod stand_ins;
pub(crate) mod stylo;
pub(crate) mod syntax;
pub(crate) mod unsupported;
pub(crate) mod view_transitions;

use std::sync::LazyLock;

use self::rewriting::for_blitz;
use self::sheet::Scope;

/// Rewritten for Blitz.
pub(crate) static USER_AGENT_SHEET: LazyLock<String> = LazyLock::new(user_agent_sheet);

fn user_agent_sheet() -> String {
    let sheet = include_str!("user_agent.css").to_owned()
        + &stand_ins::attribute_rules()
        + &presentation::rules()
        + &kept::registrations()
        + &markers::registrations();
    for_blitz(&sheet, Scope::Everything)
}
