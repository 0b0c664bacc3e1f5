//! The form of each action's line.

use std::path::Path;
use std::time::Duration;

use jsloop_dom::Selectors;

use super::{Deed, Step, Upload};
use crate::outside::remote::{Answer, Button, Input, Key, Modifiers};

const VERBS: &str = "click, dblclick, hover, drag, type, press, fill, select, upload, scroll, wait, hide, show, \
    accept and dismiss";
const PRESS: Step = Step::Input(Input::MouseDown(Button::Main));
const RELEASE: Step = Step::Input(Input::MouseUp(Button::Main));

pub(super) fn answer_of(line: &str) -> Option<Answer> {
    let (verb, text) = line.split_once([' ', '\t']).unwrap_or((line, ""));
    match (verb.to_ascii_lowercase().as_str(), text.trim()) {
        ("accept", "") => Some(Answer::Accept(None)),
        ("accept", r#""""#) => Some(Answer::Accept(Some(String::new()))),
        ("accept", text) => Some(Answer::Accept(Some(text.into()))),
        ("dismiss", "") => Some(Answer::Dismiss),
        _ => None,
    }
}

fn at_element(selector: &str, deed: Option<Deed>) -> Result<Step, String> {
    // Each `>>>` leads into an iframe, unless it is part of a string.
    let whole = Selectors::parse(selector).map(|only| vec![only]);
    let path = whole.or_else(|_| selector.split(">>>").map(Selectors::parse).collect());
    Ok(Step::AtElement(path.map_err(|error| error.message)?, selector.into(), deed))
}

/// The text within a leading pair of quotes, and what follows that.
fn split_quoted(text: &str) -> Option<(&str, &str)> {
    let quote = text.chars().next().filter(|it| matches!(it, '"' | '\''))?;
    text[1..]
        .split_once(quote)
        .filter(|(_, rest)| rest.chars().next().is_none_or(char::is_whitespace))
}

/// The selector is in quotes, or else ends at the first space that is in no brackets.
fn split_selector(text: &str) -> (&str, &str) {
    let mut depth = 0;
    let is_end = |it: char| {
        depth += i32::from(matches!(it, '(' | '[')) - i32::from(matches!(it, ')' | ']'));
        it.is_whitespace() && depth == 0
    };
    let (selector, rest) =
        split_quoted(text).or_else(|| text.split_once(is_end)).unwrap_or((text, ""));
    (selector, rest.trim_start())
}

/// Several values are each in quotes. One needs none.
fn values_in(text: &str) -> Vec<String> {
    let (mut values, mut rest) = (Vec::new(), text);
    while let Some((value, more)) = split_quoted(rest) {
        values.push(value.into());
        rest = more.trim_start();
    }
    if rest.is_empty() { values } else { vec![text.into()] }
}

fn upload_of(name: &str, folder: Option<&Path>) -> Result<Upload, String> {
    let path = folder.ok_or("upload needs an input file, beside which to look")?.join(name);
    Upload::read(&path).map_err(|cause| format!("cannot read {name}: {cause}"))
}

fn deed_of(verb: &str, text: &str, folder: Option<&Path>) -> Result<Step, String> {
    let (selector, rest) = split_selector(text);
    let values = values_in(rest);
    let deed = match (verb, &values[..]) {
        ("fill", [only]) => Deed::Fill(only.clone()),
        ("fill", _) => Deed::Fill(rest.into()),
        ("select", []) => return Err("select takes a selector, and then an option".into()),
        ("select", _) => Deed::Select(values),
        (_, []) => return Err("upload takes a selector, and then a file".into()),
        _ => Deed::Upload(values.iter().map(|it| upload_of(it, folder)).collect::<Result<_, _>>()?),
    };
    at_element(selector, Some(deed))
}

/// The pointer moves twice, since a page accepts a drop only in the second move's `dragover`.
fn drag(text: &str) -> Result<Vec<Step>, String> {
    let ends = text.match_indices(" to ").find_map(|(at, word)| {
        at_element(text[..at].trim(), None)
            .ok()
            .zip(at_element(text[at + word.len()..].trim(), None).ok())
    });
    let (from, to) = ends.ok_or("drag takes two selectors, with 'to' between them")?;
    Ok(vec![
        from,
        PRESS,
        Step::AwaitFrame,
        to.clone(),
        Step::AwaitFrame,
        to,
        Step::AwaitFrame,
        RELEASE,
    ])
}

pub(super) fn steps_of(line: &str, folder: Option<&Path>) -> Result<Vec<Step>, String> {
    let (verb, text) = line.split_once([' ', '\t']).unwrap_or((line, ""));
    let rest = text.trim();
    let numbers: Option<Vec<f64>> = rest
        .split_whitespace()
        .map(|it| it.parse().ok().filter(|it: &f64| it.is_finite()))
        .collect();
    let inputs = match (verb.to_ascii_lowercase().as_str(), numbers.as_deref()) {
        ("hover", _) => return Ok(vec![at_element(rest, None)?]),
        ("click", _) => return Ok(vec![at_element(rest, None)?, PRESS, RELEASE]),
        ("dblclick", _) => {
            return Ok(vec![at_element(rest, None)?, PRESS, RELEASE, PRESS, RELEASE]);
        }
        ("drag", _) => return drag(rest),
        (verb @ ("fill" | "select" | "upload"), _) => {
            return Ok(vec![deed_of(verb, rest, folder)?]);
        }
        ("wait", Some(&[time])) if (0.0..1e12).contains(&time) => {
            return Ok(vec![Step::Wait(Duration::from_secs_f64(time / 1000.0))]);
        }
        ("wait", _) => {
            let step = at_element(rest, Some(Deed::Await));
            return Ok(vec![
                step.map_err(|_| "wait takes a number of milliseconds, or a selector")?,
            ]);
        }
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
