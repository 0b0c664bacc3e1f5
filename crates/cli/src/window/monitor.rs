//! The rate of the monitor that the window is on.

use std::time::{Duration, Instant};

use winit::window::Window;

const LOOK_INTERVAL: Duration = Duration::from_millis(250);

/// Wayland says nothing when a window moves, and a window there is on no monitor until it has shown a
/// frame. So the window looks for itself as it presents.
#[derive(Default)]
pub(super) struct MonitorWatch {
    millihertz: Option<u32>,
    last_look: Option<Instant>,
}

impl MonitorWatch {
    /// In frames a second, if it has changed.
    pub(super) fn new_rate(&mut self, window: &Window) -> Option<f64> {
        if self.last_look.is_some_and(|it| it.elapsed() < LOOK_INTERVAL) {
            return None;
        }
        self.last_look = Some(Instant::now());
        let first_guess =
            || window.available_monitors().next().filter(|_| self.millihertz.is_none());
        let monitor = window.current_monitor().or_else(first_guess)?;
        let millihertz = monitor.refresh_rate_millihertz().filter(|rate| *rate > 0)?;
        (self.millihertz.replace(millihertz) != Some(millihertz))
            .then(|| f64::from(millihertz) / 1000.0)
    }
}
