//! The files that a run leaves. All that they need is kept here as the page runs, so that they can be
//! completed however the run ends.

mod recording;
mod stats;

use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use image::{ColorType, ImageFormat};
use jsloop::gauge::Gauge;
use jsloop::{Bitmap, Clock, FileUse, Options, Page, Picture, Rasterizer, Viewport};

use self::recording::Recording;
use crate::arguments::Arguments;
use crate::locking::lock;
use crate::output_file::{OutputFile, refuse_inputs};
use crate::supervision::{self, Entry, stamp};
use crate::views;

pub static FRAMES_PRESENTED: AtomicU64 = AtomicU64::new(0);

static FILES: OnceLock<Files> = OnceLock::new();
/// `None` until the page exists. If it never does, the old files stay.
static RUN: Mutex<Option<Run>> = Mutex::new(None);

pub struct Files {
    record: Option<OutputFile>,
    screenshot: Option<OutputFile>,
    stats: Option<OutputFile>,
    pub trace: Option<OutputFile>,
    pub report: Option<OutputFile>,
}

struct Run {
    gauge: Gauge,
    /// `None` on the virtual clock.
    started: Option<Instant>,
    viewport: Viewport,
    recording: Option<Result<Recording, String>>,
    /// With its page time.
    last_frame: Option<(Duration, Picture)>,
    /// The page as its run left it, if it came to an orderly end.
    last_look: Option<(Duration, Bitmap)>,
}

#[derive(Default)]
pub struct Saved {
    pub notices: Vec<String>,
    pub has_failed: bool,
}

impl Files {
    fn with_flags(&self) -> impl Iterator<Item = (&'static str, &OutputFile)> {
        let all = [
            ("--record", &self.record),
            ("--screenshot", &self.screenshot),
            ("--stats", &self.stats),
            ("--trace", &self.trace),
            ("--report", &self.report),
        ];
        all.into_iter().filter_map(|(flag, file)| Some((flag, file.as_ref()?)))
    }

    fn has_pictures(&self) -> bool {
        self.record.is_some() || self.screenshot.is_some()
    }
}

/// Checks the files that the flags name, and changes none.
pub fn prepare(arguments: &Arguments) -> Result<&'static Files, String> {
    let open = |path: &Option<PathBuf>| path.as_deref().map(OutputFile::new).transpose();
    let files = Files {
        record: open(&arguments.record)?,
        screenshot: open(&arguments.screenshot)?,
        stats: open(&arguments.stats)?,
        trace: open(&arguments.trace)?,
        report: open(&arguments.report)?,
    };
    for (index, (flag, output)) in files.with_flags().enumerate() {
        let name = output.name().display();
        refuse_inputs(flag, output, &arguments.subject.named_files())?;
        if arguments.subject.page == Path::new("-") && output.is_standard_input() {
            return Err(format!("{flag} would replace {name}, which is standard input"));
        }
        let mut earlier = files.with_flags().take(index);
        if let Some((other, _)) = earlier.find(|(_, it)| it.is_at(output.name())) {
            return Err(format!("{other} and {flag} both name {name}"));
        }
        supervision::tell(|| Entry::Written(output.target().into()));
    }
    Ok(FILES.get_or_init(|| files))
}

/// Which files a page loads is known only as it runs.
pub fn note_file(path: &Path, usage: FileUse) {
    supervision::tell(|| match usage {
        FileUse::Read => Entry::Read(path.into(), stamp(path)),
        FileUse::Written => Entry::Written(path.into()),
    });
    for (_, output) in FILES.get().into_iter().flat_map(Files::with_flags) {
        if (usage == FileUse::Written || path.exists()) && output.is_at(path) {
            output.mark_as_input();
        }
    }
}

pub fn begin(page: &mut Page, options: &Options) {
    let Some(files) = FILES.get() else { return };
    let mut run = lock(&RUN);
    let recording = files.record.as_ref().map(Recording::start);
    let mut feed = recording.iter().flatten().next().map(|it| it.feed(options.clock));
    *run = Some(Run {
        gauge: page.gauge(),
        started: (options.clock == Clock::Real).then(Instant::now),
        viewport: options.viewport,
        recording,
        last_frame: None,
        last_look: None,
    });
    if files.has_pictures() {
        page.record(move |time, picture| {
            feed.iter_mut().for_each(|it| it.send(time, picture.clone()));
            if let Some(run) = lock(&RUN).as_mut() {
                run.last_frame = Some((time, picture));
            }
        });
    }
}

/// For a page that has come to an orderly end, at this page time.
pub fn take_last_look(page: &mut Page, time: Duration) -> Result<(), String> {
    if FILES.get().is_some_and(Files::has_pictures) {
        let bitmap =
            page.screenshot().map_err(|it| format!("cannot take the last picture: {it}"))?;
        if let Some(run) = lock(&RUN).as_mut() {
            run.last_look = Some((time, bitmap));
        }
    }
    Ok(())
}

/// Whether the input has lines that were not carried out.
pub fn has_input_left() -> bool {
    lock(&RUN).as_ref().is_some_and(|run| run.gauge.read().input_line.is_some())
}

impl Run {
    /// A page that is stuck cannot be painted again. It looks as it did in its last frame, as it would
    /// in a browser.
    fn last_picture(&mut self) -> Result<(Duration, Bitmap), String> {
        if let Some(look) = self.last_look.take() {
            return Ok(look);
        }
        let time = self.started.map_or_else(|| self.gauge.read().time, |it| it.elapsed());
        let Viewport { width, height, .. } = self.viewport;
        let bitmap = match self.last_frame.clone() {
            Some((_, picture)) => {
                Rasterizer::default().rasterize(picture).map_err(|it| it.to_string())?
            }
            None => {
                Bitmap { width, height, rgba: vec![u8::MAX; width as usize * height as usize * 4] }
            }
        };
        Ok((time, bitmap))
    }

    fn save_pictures(
        &mut self,
        files: &Files,
        notices: &mut Vec<String>,
    ) -> [Result<(), String>; 2] {
        let last = self.last_picture();
        let last_for = |file: &OutputFile| last.clone().map_err(|cause| file.failure(&cause));
        let screenshot = files.screenshot.as_ref().map(|file| {
            file.write(&as_png(&last_for(file)?.1).map_err(|error| file.failure(&error))?)
        });
        let film = files.record.as_ref().zip(self.recording.take()).map(|(file, recording)| {
            notices.extend(recording?.finish(self.last_frame.take(), last_for(file)?)?);
            Ok(())
        });
        [screenshot, film].map(|outcome| outcome.unwrap_or(Ok(())))
    }
}

/// Completes every file that it can. Anything that runs later is left out of them.
pub fn save() -> Saved {
    let Some((files, mut run)) = FILES.get().zip(lock(&RUN).take()) else {
        return Saved::default();
    };
    let (mut outcomes, mut notices) = (views::save(), Vec::new());
    if let Some(file) = &files.stats {
        let totals = run.gauge.read().stats.clone();
        let text = stats::as_json(&totals, FRAMES_PRESENTED.load(Ordering::Relaxed));
        outcomes.push(file.write(text.as_bytes()));
    }
    if files.has_pictures() {
        outcomes.extend(run.save_pictures(files, &mut notices));
    }
    let has_failed = outcomes.iter().any(Result::is_err);
    notices.extend(outcomes.into_iter().filter_map(Result::err));
    Saved { notices, has_failed }
}

pub fn as_png(Bitmap { width, height, rgba }: &Bitmap) -> io::Result<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    image::write_buffer_with_format(
        &mut png,
        rgba,
        *width,
        *height,
        ColorType::Rgba8,
        ImageFormat::Png,
    )
    .map_err(io::Error::other)?;
    Ok(png.into_inner())
}
