//! A list of things for the user to do.

mod lines;

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;
use std::time::Duration;

use jsloop_dom::Selectors;

use self::lines::{answer_of, steps_of};
use super::fetch::text::read_source;
use super::remote::{Answer, Input};
use super::source::Error;

/// In characters.
const LONGEST_NAME: usize = 60;

#[derive(Clone, Debug)]
pub(crate) enum Step {
    Input(Input),
    /// With the selector as it was written. With no deed, the pointer moves to the element's middle.
    AtElement(Vec<Selectors>, String, Option<Deed>),
    Wait(Duration),
    AwaitFrame,
}

#[derive(Clone, Debug)]
pub(crate) enum Deed {
    Await,
    Fill(String),
    Select(Vec<String>),
    Upload(Vec<Upload>),
}

#[derive(Clone, Debug)]
pub(crate) struct Upload {
    pub(crate) name: String,
    pub(crate) kind: String,
    pub(crate) bytes: Vec<u8>,
    /// In milliseconds from the Unix epoch. With none, the file is as new as the page's clock says.
    pub(crate) modified: Option<f64>,
}

impl Upload {
    pub(crate) fn read(path: &Path) -> std::io::Result<Self> {
        let bytes = std::fs::File::open(path).and_then(read_source)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        let kind = mime_guess::from_path(path).first_raw().unwrap_or_default();
        Ok(Self { name, kind: kind.into(), bytes, modified: None })
    }
}

impl Step {
    fn acts(&self) -> bool {
        matches!(self, Self::Input(_) | Self::AtElement(..))
    }
}

/// An `accept` or a `dismiss`. It is no step, since a dialog holds up the loop that takes steps.
#[derive(Clone, Debug)]
struct PlannedAnswer {
    line: usize,
    answer: Answer,
    /// It serves once the action on this line has begun.
    from_line: usize,
}

/// What the user does, one action a line. The manual gives the form.
#[derive(Clone, Debug, Default)]
pub struct Actions {
    /// Each with its line.
    steps: VecDeque<(usize, Step)>,
    answers: VecDeque<PlannedAnswer>,
    /// The line of the step that was taken last, and whether that step acted.
    last_step: (usize, bool),
    /// For each line, such as "second `click #pay`".
    names: BTreeMap<usize, String>,
    /// Without comments and blank lines.
    pub(crate) text: String,
}

impl Actions {
    /// It refuses `upload`, since it reads no files.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        Self::parse_with(bytes, None)
    }

    /// The files to upload are read at once, and their paths start from `folder`.
    pub fn parse_in(bytes: &[u8], folder: &Path) -> Result<Self, Error> {
        Self::parse_with(bytes, Some(folder))
    }

    fn parse_with(bytes: &[u8], folder: Option<&Path>) -> Result<Self, Error> {
        let (mut actions, mut answers) = (Self::default(), Vec::new());
        let mut lines_of = BTreeMap::<_, Vec<_>>::new();
        let whole = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n");
        for (line, text) in (1..).zip(whole.split(['\n', '\r']).map(str::trim_start)) {
            if text.is_empty() || text.starts_with('#') {
                continue;
            }
            actions.text.extend([text.trim_end(), "\n"]);
            if let Some(answer) = answer_of(text) {
                answers.push((line, answer));
                continue;
            }
            lines_of.entry(text.trim_end()).or_default().push(line);
            let steps =
                steps_of(text, folder).map_err(|problem| Error::Actions { line, problem })?;
            actions.steps.extend([Step::AwaitFrame].into_iter().chain(steps).map(|it| (line, it)));
        }
        for (text, lines) in lines_of {
            let text = shortened(text);
            let name = |count| match lines.len() {
                1 => format!("action `{text}`"),
                _ => format!("{} `{text}`", ordinal(count)),
            };
            actions.names.extend((1..).zip(&lines).map(|(count, line)| (*line, name(count))));
        }
        for (line, answer) in answers {
            let from_line = actions.line_that_arms(line);
            actions.answers.push_back(PlannedAnswer { line, answer, from_line });
        }
        Ok(actions)
    }

    /// An answer is for the dialogs that come after it. If the user does nothing more, it can only
    /// be meant for what was done last.
    fn line_that_arms(&self, answer_line: usize) -> usize {
        let next = self.steps.partition_point(|(line, _)| *line < answer_line);
        let last_act = self.steps.iter().rposition(|(_, step)| step.acts());
        match next.checked_sub(1) {
            None => 0,
            Some(_) if last_act >= Some(next) => self.steps[next].0,
            Some(previous) => self.steps[previous].0,
        }
    }

    pub(crate) fn take_answer(&mut self) -> Option<Answer> {
        self.answers.pop_front_if(|it| it.from_line <= self.last_step.0).map(|it| it.answer)
    }

    /// That of the action which the next step is part of.
    pub(crate) fn next_name(&self) -> Option<&str> {
        self.names.get(&self.steps.front()?.0).map(String::as_str)
    }

    pub(crate) fn take_step(&mut self) -> Option<(usize, Step)> {
        self.steps.pop_front().inspect(|(line, step)| self.last_step = (*line, step.acts()))
    }

    pub(crate) fn put_back(&mut self, line: usize, step: Step) {
        self.steps.push_front((line, step));
    }

    pub(crate) fn line_just_acted(&self) -> Option<usize> {
        let (line, has_acted) = self.last_step;
        has_acted.then_some(line)
    }

    pub(crate) fn next_line_that_acts(&self) -> Option<usize> {
        self.steps.iter().find(|(_, step)| step.acts()).map(|(line, _)| *line)
    }

    pub(crate) fn next_line_that_answers(&self) -> Option<usize> {
        self.answers.front().map(|it| it.line)
    }
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(LONGEST_NAME) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// Counts from 1.
fn ordinal(count: usize) -> String {
    let ending = match count % 10 {
        _ if count / 10 % 10 == 1 => "th",
        1 => "st",
        2 => "nd",
        3 => "rd",
        _ => "th",
    };
    let word = ["first", "second", "third", "fourth", "fifth"].get(count - 1);
    word.map_or_else(|| format!("{count}{ending}"), |it| (*it).into())
}
