//! A list of things for the user to do.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use jsloop_dom::Selectors;

use super::remote::{Answer, Button, Input, Key, Modifiers};
use super::source::Error;

const VERBS: &str =
    "click, dblclick, hover, type, press, scroll, wait, hide, show, accept and dismiss";

/// In characters.
const LONGEST_NAME: usize = 60;

#[derive(Clone, Debug)]
pub(crate) enum Step {
    Input(Input),
    /// Moves the pointer to the middle of an element, with the selector as it was written.
    PointAt(Vec<Selectors>, String),
    Wait(Duration),
    AwaitFrame,
}

impl Step {
    fn acts(&self) -> bool {
        matches!(self, Self::Input(_) | Self::PointAt(..))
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
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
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
            let steps = steps_of(text).map_err(|problem| Error::Actions { line, problem })?;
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

fn answer_of(line: &str) -> Option<Answer> {
    let (verb, text) = line.split_once([' ', '\t']).unwrap_or((line, ""));
    match (verb.to_ascii_lowercase().as_str(), text.trim()) {
        ("accept", "") => Some(Answer::Accept(None)),
        ("accept", r#""""#) => Some(Answer::Accept(Some(String::new()))),
        ("accept", text) => Some(Answer::Accept(Some(text.into()))),
        ("dismiss", "") => Some(Answer::Dismiss),
        _ => None,
    }
}

fn steps_of(line: &str) -> Result<Vec<Step>, String> {
    let (verb, text) = line.split_once([' ', '\t']).unwrap_or((line, ""));
    let rest = text.trim();
    let numbers: Option<Vec<f64>> = rest
        .split_whitespace()
        .map(|it| it.parse().ok().filter(|it: &f64| it.is_finite()))
        .collect();
    let point = |clicks: usize| {
        // Each `>>>` leads into an iframe, unless it is part of a string.
        let whole = Selectors::parse(rest).map(|only| vec![only]);
        let selectors = whole.or_else(|_| rest.split(">>>").map(Selectors::parse).collect());
        let selectors = selectors.map_err(|error| error.message)?;
        let click = [Input::MouseDown(Button::Main), Input::MouseUp(Button::Main)].map(Step::Input);
        Ok([Step::PointAt(selectors, rest.into())]
            .into_iter()
            .chain(click.into_iter().cycle().take(2 * clicks))
            .collect())
    };
    let inputs = match (verb.to_ascii_lowercase().as_str(), numbers.as_deref()) {
        ("hover", _) => return point(0),
        ("click", _) => return point(1),
        ("dblclick", _) => return point(2),
        ("wait", Some(&[time])) if (0.0..1e12).contains(&time) => {
            return Ok(vec![Step::Wait(Duration::from_secs_f64(time / 1000.0))]);
        }
        ("wait", _) => return Err("wait takes a number of milliseconds".into()),
        ("scroll", Some(&[x, y])) => vec![Input::Wheel { x, y }],
        ("scroll", _) => return Err("scroll takes two numbers of pixels, across and down".into()),
        ("type", _) => text.chars().flat_map(type_character).collect(),
        ("press", _) => press(rest)?,
        ("hide", Some([])) => vec![Input::Hidden(true)],
        ("show", Some([])) => vec![Input::Hidden(false)],
        _ => return Err(format!("'{}' is not an action; there are {VERBS}", line.trim_end())),
    };
    Ok(inputs.into_iter().map(Step::Input).collect())
}

fn type_character(character: char) -> Vec<Input> {
    Key::of_character(character).map_or(vec![Input::Text(character.into())], |key| {
        vec![Input::KeyDown(key.clone()), Input::KeyUp(key)]
    })
}

fn press(chord: &str) -> Result<Vec<Input>, String> {
    // The last key may itself be "+".
    let (held, last) = chord[..chord.floor_char_boundary(chord.len().saturating_sub(1))]
        .rfind('+')
        .map_or(("", chord), |at| (&chord[..at], &chord[at + 1..]));
    let names = held.split('+').filter(|it| !it.is_empty()).chain([last]);
    let keys = names.map(|name| {
        Key::named(name).ok_or_else(|| {
            format!("'{name}' is not a key such as a, Enter, Space, ArrowLeft or Shift+Tab")
        })
    });
    let keys = keys.collect::<Result<Vec<_>, _>>()?;
    let modifiers = |down: &[Key]| {
        let has = |name| down.iter().any(|it| it.key == name);
        Input::Modifiers(Modifiers {
            shift: has("Shift"),
            control: has("Control"),
            alt: has("Alt"),
            meta: has("Meta"),
        })
    };
    let downs =
        (0..keys.len()).flat_map(|it| [modifiers(&keys[..=it]), Input::KeyDown(keys[it].clone())]);
    Ok(downs
        .chain(
            (0..keys.len())
                .rev()
                .flat_map(|it| [modifiers(&keys[..it]), Input::KeyUp(keys[it].clone())]),
        )
        .collect())
}
