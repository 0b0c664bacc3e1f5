//! A list of things for the user to do, and its playing.

use std::collections::VecDeque;
use std::time::Duration;

use jsloop_dom::Selectors;
use jsloop_event_loop::TaskSource;
use jsloop_render::canvas::Point;

use crate::host::Scope;
use crate::{Button, Error, Input, Key, Level, Modifiers};

/// Between the steps of one action, so that other tasks get their turns as they would for a person.
const STEP_TIME: Duration = Duration::from_millis(1);
/// How long an action waits for its element to appear, or to be uncovered.
const PATIENCE: Duration = Duration::from_secs(5);
const VERBS: &str = "click, dblclick, hover, type, press, scroll, wait, hide and show";

#[derive(Clone, Debug)]
enum Step {
    Input(Input),
    /// Moves the pointer to the middle of an element, with the selector as it was written.
    PointAt(Selectors, String),
    Wait(Duration),
    AwaitFrame,
}

/// What the user does, one action a line. The manual gives the form.
#[derive(Clone, Debug, Default)]
pub struct Actions {
    /// Each with its line.
    steps: VecDeque<(usize, Step)>,
    /// Without comments and blank lines.
    pub(crate) text: String,
}

impl Actions {
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let (mut steps, mut whole) = (VecDeque::new(), String::new());
        for (line, text) in
            (1..).zip(encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").split(['\n', '\r']))
        {
            if !text.trim().is_empty() && !text.trim_start().starts_with('#') {
                let action = steps_of(text.trim_start())
                    .map_err(|problem| Error::Actions { line, problem })?;
                whole.extend([text.trim(), "\n"]);
                steps.extend([Step::AwaitFrame].into_iter().chain(action).map(|step| (line, step)));
            }
        }
        Ok(Self { steps, text: whole })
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
        let selectors = Selectors::parse(rest).map_err(|error| error.message)?;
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

impl Scope<'_> {
    pub(crate) fn start_actions(&self) {
        self.queue_next_step(Duration::ZERO, Duration::ZERO);
    }

    fn queue_next_step(&self, delay: Duration, waited: Duration) {
        if !self.host.session.actions.borrow().steps.is_empty() {
            self.queue_task_after(
                delay,
                "`--input` step",
                TaskSource::UserInteraction,
                move |scope| scope.take_step(waited),
            );
        }
    }

    fn take_step(&mut self, waited: Duration) {
        let Some((line, step)) = self.host.session.actions.borrow_mut().steps.pop_front() else {
            return;
        };
        let frame = self.events().refresh_interval();
        let delay = match step {
            Step::Wait(time) => time,
            Step::AwaitFrame => frame,
            Step::Input(input) => {
                self.queue_input(input);
                STEP_TIME
            }
            Step::PointAt(ref selectors, ref text) => match self.aim_at(selectors) {
                Ok(Point { x, y }) => {
                    self.queue_input(Input::MouseMoved { x, y });
                    STEP_TIME
                }
                Err(_) if waited < PATIENCE => {
                    self.host.session.actions.borrow_mut().steps.push_front((line, step));
                    return self.queue_next_step(frame, waited + frame);
                }
                Err(problem) => {
                    self.host.session.actions.take();
                    let message = format!(
                        "The input stopped at line {line}: after {} s, '{text}' {problem}",
                        PATIENCE.as_secs()
                    );
                    return self.print(Level::Uncaught, &message);
                }
            },
        };
        self.queue_next_step(delay, Duration::ZERO);
    }
}
