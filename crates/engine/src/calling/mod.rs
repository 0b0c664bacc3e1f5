//! Entering a realm and calling script from Rust, neither of which Boa does safely.

pub(crate) mod root_shapes;
pub(crate) mod stack_guard;
pub(crate) mod stand_ins;

use boa_engine::Context;
use boa_engine::realm::Realm;
use boa_engine::vm::ActiveRunnable;

/// Within a native function, that of the script which has called it.
pub fn realm_of_running_script(context: &Context) -> Option<Realm> {
    Some(match &context.get_active_script_or_module()? {
        ActiveRunnable::Script(script) => script.realm().clone(),
        ActiveRunnable::Module(module) => module.realm().clone(),
    })
}
