//! Boa, set up and guarded so that it gives right answers.
//!
//! A cure works round one fault of Boa 0.22, and has a file of its own. Its tests show the fault on
//! bare Boa too, so an upgrade tells us what to delete.
//!
//! Each part uses only those that stand before it here:
//!
//! | Part | Job |
//! |---|---|
//! | `state`, `objects`, `patching` | Typed slots, and reading and changing Boa's objects |
//! | `intrinsics` | The built-ins as they were before the page ran |
//! | `calling` | Entering a realm, and calling script from Rust |
//! | `syntax`, `commonjs` | Parsing with oxc, erasing types, and edits to a text |
//! | `units` | The texts that Boa was given, and the user's places in them |
//! | `host`, `reactions`, `continuations` | What the host provides, is told, and attaches to callbacks |
//! | `errors` | An error's words, place and stack |
//! | `rewrite` | The source pass, with the cures that edit code |
//! | `sources`, `modules` | Compiling scripts and modules |
//! | `cures` | The cures that patch a built-in |
//! | `context` | Making a context and its realms |

mod calling;
mod commonjs;
mod context;
mod continuations;
mod cures;
mod errors;
mod host;
mod intrinsics;
mod modules;
mod objects;
mod patching;
mod reactions;
mod rewrite;
mod rows;
mod sources;
mod state;
mod syntax;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod units;

pub use calling::realm_of_running_script;
pub use calling::root_shapes::{OuterRoot, in_realm, use_own_root};
pub use calling::stack_guard::guarded;
pub use calling::stand_ins::{create_stand_in, retarget};
pub use commonjs::{CommonJsExports, commonjs_exports, has_module_syntax};
pub use context::{
    NATIVE_STACK_SIZE, create_context, create_realm, create_realm_behind, forget_temporaries,
};
pub use continuations::{continuation_state, replace_continuation_state};
pub use cures::intl::local_time_zone;
pub use cures::region::{NamedZone, Region, set_region};
pub use errors::backtrace::Backtrace;
pub use errors::error_stack::offer_call_sites;
pub use errors::exception::Exception;
pub use host::{CallStep, Host, Instruments, ModuleRequest, Reaction, Role};
pub use intrinsics::upon_settling;
pub use modules::async_modules::evaluate_module;
pub use modules::{compile_module, start_of_module};
pub use objects::{Key, keys_of_map, native_function, to_string, values_of_set};
pub use rewrite::evaluation::{edited_script, evaluate_internal};
pub use rewrite::instruments::stop;
pub use sources::{compile, compile_function};
pub use syntax::Dialect;
pub use units::{
    CallSite, Frame, Location, SourceText, name_and_script_of, running_script, stack_depth,
};
