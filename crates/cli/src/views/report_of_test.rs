//! The report of one page that a test runner drives.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use jsloop::Bitmap;
use jsloop::watch::{Event, Lane, Watcher};
use jsloop_automation::PageReport;

use super::report::Report;
use crate::locking::lock;
use crate::output_file::OutputFile;

const LONGEST_NAME: usize = 80;

pub struct ReportOfTest {
    report: Mutex<Report>,
    folder: PathBuf,
    /// In UTC. It begins the file's name, so that a folder lists its reports in order.
    opened: jiff::Timestamp,
}

impl ReportOfTest {
    pub fn new(folder: &Path) -> Self {
        Self {
            report: Report::new(false).into(),
            folder: folder.into(),
            opened: jiff::Timestamp::now(),
        }
    }
}

impl fmt::Debug for ReportOfTest {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("ReportOfTest")
    }
}

impl PageReport for ReportOfTest {
    fn save(&self, name: &str, last_picture: Option<Bitmap>) -> Result<PathBuf, String> {
        let words = name
            .split(|it: char| !it.is_ascii_alphanumeric())
            .filter(|it| !matches!(*it, "" | "http" | "https"));
        let mut name = words.collect::<Vec<_>>().join("-");
        name.truncate(LONGEST_NAME);
        let path =
            self.folder.join(format!("{}-{name}.html", self.opened.strftime("%Y%m%d-%H%M%S%.6f")));
        // A test runner may empty its folder of results as it starts.
        std::fs::create_dir_all(&self.folder)
            .map_err(|cause| format!("cannot make {}: {cause}", self.folder.display()))?;
        let report = &mut *lock(&self.report);
        last_picture.into_iter().for_each(|picture| report.add_last_picture(picture));
        report.finish(&OutputFile::new(&path)?).map(|()| path)
    }
}

impl Watcher for ReportOfTest {
    fn tell(&self, lane: Lane, time: Duration, event: Event<'_>) {
        lock(&self.report).tell(lane, time, event);
    }

    fn is_awake(&self) -> bool {
        true
    }

    fn wants_picture(&self, time: Duration) -> bool {
        lock(&self.report).wants_picture(time)
    }

    fn hold(&self, _: Lane, _: Duration) -> Duration {
        Duration::ZERO
    }

    fn steps_into_calls(&self) -> bool {
        false
    }

    fn longest_wait(&self) -> Option<Duration> {
        None
    }
}
