//! Boa, set up and guarded so that it gives right answers.
//!
//! Each file under `cures` works round one fault of Boa 0.22. Its tests show the fault on bare Boa
//! too, so an upgrade tells us what to delete.

mod call_site;
mod commonjs;
mod context;
mod cures;
mod exception;
mod instruments;
mod intrinsics;
mod modules;
mod objects;
mod reactions;
mod rewrite;
mod sources;
mod state;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod unit;

pub use call_site::{CallSite, running_script};
pub use commonjs::{CommonJsExports, commonjs_exports, has_module_syntax};
pub use context::{Host, NATIVE_STACK_SIZE, create_context, create_realm};
pub use cures::async_modules::evaluate_module;
pub use cures::intl::local_time_zone;
pub use cures::root_shapes::in_realm;
pub use cures::stack_guard::guarded;
pub use exception::{Exception, Frame};
pub use instruments::{Instruments, stop};
pub use intrinsics::upon_settling;
pub use modules::{ModuleRequest, compile_module, start_of_module};
pub use objects::{Key, keys_of_map, native_function, to_string, values_of_set};
pub use reactions::Reaction;
pub use sources::{compile, compile_function, edited_script, evaluate_internal};
pub use unit::{Location, SourceText};
