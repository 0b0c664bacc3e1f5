//! <https://w3c.github.io/hr-time/#the-performance-interface>

use std::time::Duration;

use crate::clock::milliseconds;
use crate::dom::EVENT_TARGET;
use crate::host::Scope;
use crate::script_apis::{Stage, scripted};
use crate::webidl::{Interface, getter, method};

pub(crate) static PERFORMANCE: Interface = Interface::new(
    "Performance",
    &[&[
        method("now", 0, |c| c.target().map(|_| milliseconds(c.host.clock.read()).into())),
        getter("timeOrigin", |c| c.target().map(|_| c.host.clock.time_origin.into())),
        method("toJSON", 0, |c| {
            c.target().map(|_| c.record([("timeOrigin", c.host.clock.time_origin.into())]))
        }),
        scripted::function("mark", 1),
        scripted::function("measure", 1),
        scripted::function("getEntries", 0),
        scripted::function("getEntriesByName", 1),
        scripted::function("getEntriesByType", 1),
        scripted::function("clearMarks", 0),
        scripted::function("clearMeasures", 0),
    ]],
)
.extends(&EVENT_TARGET);

/// <https://w3c.github.io/longtasks/#long-task>
const LONG_TASK: Duration = Duration::from_millis(50);

impl Scope<'_> {
    /// Called as each task ends.
    pub(crate) fn note_task_length(&mut self) {
        let started = self.host.task_started.get();
        if self.now() - started > LONG_TASK {
            self.run_stage(Stage::LongTask, started);
        }
    }
}
