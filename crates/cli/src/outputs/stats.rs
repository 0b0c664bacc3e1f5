//! The file that `--stats` writes.

use std::time::Duration;

use jsloop::Stats;
use serde_json::json;

pub(super) fn as_json(stats: &Stats, frames_presented: u64) -> String {
    let mut gaps: Vec<_> = stats.frame_starts.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort_unstable();
    // By nearest rank; null with fewer than two frames.
    let percentile = |percent: usize| {
        let gap = gaps.get((gaps.len() * percent).div_ceil(100).checked_sub(1)?)?;
        Some(gap.as_micros() as f64 / 1000.0)
    };
    let totals = json!({
        "tasks": stats.tasks,
        "microtasks": stats.microtasks,
        "frames": stats.frame_starts.len(),
        "frames_presented": frames_presented,
        "seconds": gaps.iter().sum::<Duration>().as_secs_f64(),
        "frame_time_ms": { "p50": percentile(50), "p95": percentile(95), "p99": percentile(99), "max": percentile(100) },
    });
    format!("{totals:#}\n")
}
