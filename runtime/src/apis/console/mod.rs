//! <https://console.spec.whatwg.org/>

pub(crate) mod format;
pub(crate) mod table;

use std::borrow::Cow;
use std::time::Duration;

use boa_engine::property::Attribute;
use boa_engine::{JsObject, JsResult, JsString, JsSymbol, JsValue};
use jsloop_engine::{Exception, Key};
use rustc_hash::FxHashMap;

use self::format::format_arguments;
use crate::agent::Scope;
use crate::html::control::tell_of_logging;
use crate::html::scripting::inspect::{display, inspect};
use crate::html::scripting::stacks::{stack_lines, with_written_places};
use crate::outside::clock::milliseconds;
use crate::outside::output::Level;
use crate::realm::api::Api;
use crate::realm::webidl::{Call, Interface, Member, Outcome, define, method};

pub(crate) static API: Api = Api {
    install: |scope| {
        define(
            &scope.js.global_object(),
            Key("console"),
            namespace(scope),
            Attribute::WRITABLE | Attribute::CONFIGURABLE,
        )
    },
    ..Api::NONE
};

/// How a platform's console departs from a browser's.
#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    /// From the arguments of `log` to its line.
    pub(crate) format: fn(&mut Scope, &[JsValue]) -> JsResult<String>,
    /// The same for `dir`.
    pub(crate) inspect: fn(&mut Scope, &[JsValue]) -> JsResult<String>,
    /// Returns whether something of the script's has taken the line.
    pub(crate) divert: fn(&mut Scope, Level, &str) -> JsResult<bool>,
}

fn dialect(scope: &Scope) -> Option<Dialect> {
    scope.realm.slots.find().map(|dialect| *dialect)
}

#[derive(Default)]
pub(crate) struct ConsoleState {
    group_depth: usize,
    counts: FxHashMap<String, u32>,
    timers: FxHashMap<String, Duration>,
}

static CONSOLE: Interface = Interface::new("console", &[MEMBERS]);

const MEMBERS: &[Member] = &[
    method("log", 0, log),
    method("info", 0, log),
    method("debug", 0, log),
    method("dirxml", 0, log),
    method("warn", 0, |c| print_arguments(c, Level::Warning)),
    method("error", 0, |c| print_arguments(c, Level::Error)),
    method("dir", 0, |c| {
        let (value, args) = (c.arg(0), c.args);
        let text = match dialect(c) {
            Some(dialect) => (dialect.inspect)(c, args)?,
            None => inspect(c, &value),
        };
        print(Level::Log, &text, c)
    }),
    method("table", 0, |c| match table::render(c)? {
        Some(table) => print(Level::Log, &table, c),
        None => log(c),
    }),
    method("assert", 0, |c| match c.args {
        [condition, ..] if condition.to_boolean() => c.ret(()),
        [] | [_] => print(Level::Error, "Assertion failed", c),
        [_, details @ ..] => {
            print(Level::Error, &format!("Assertion failed: {}", format_arguments(c, details)?), c)
        }
    }),
    method("trace", 0, |c| {
        let args = c.args;
        let label = if args.is_empty() {
            "Trace".to_owned()
        } else {
            format!("Trace: {}", format_arguments(c, args)?)
        };
        let here =
            c.js.intrinsics().constructors().error().constructor().construct(&[], None, c.js)?;
        let frames = Exception::of_value(c.js, here.into()).frames;
        print(Level::Warning, &(label + &stack_lines(c, &frames)), c)
    }),
    method("group", 0, group),
    method("groupCollapsed", 0, group),
    method("groupEnd", 0, |c| set_group_depth(c, |depth| depth.saturating_sub(1))),
    // What has been printed stays: it is the record of the run.
    method("clear", 0, |c| set_group_depth(c, |_| 0)),
    method("count", 0, |c| {
        let label = label(c)?;
        let count = *c
            .state::<ConsoleState>()
            .counts
            .entry(label.clone())
            .and_modify(|it| *it += 1)
            .or_insert(1);
        print(Level::Log, &format!("{label}: {count}"), c)
    }),
    method("countReset", 0, |c| {
        let label = label(c)?;
        let known = c.state::<ConsoleState>().counts.remove(&label).is_some();
        if known {
            c.ret(())
        } else {
            print(Level::Warning, &format!("Count for '{label}' does not exist"), c)
        }
    }),
    method("time", 0, |c| {
        let label = label(c)?;
        if c.state::<ConsoleState>().timers.contains_key(&label) {
            return print(Level::Warning, &format!("Timer '{label}' already exists"), c);
        }
        c.state::<ConsoleState>().timers.insert(label, c.agent.clock.read());
        c.ret(())
    }),
    method("timeLog", 0, |c| print_time(c, false)),
    method("timeEnd", 0, |c| print_time(c, true)),
];

pub(crate) fn namespace(scope: &Scope) -> JsObject {
    let console = JsObject::with_object_proto(scope.js.intrinsics());
    CONSOLE.own_members().for_each(|member| scope.define_member(&console, &CONSOLE, *member));
    define(
        &console,
        JsSymbol::to_string_tag(),
        JsString::from(CONSOLE.name),
        Attribute::CONFIGURABLE,
    );
    console
}

/// In the terms of the DevTools protocol.
fn tell_driver(c: &mut Call, level: Level, text: &str) {
    let (line, args) = ([JsString::from(text).into()], c.args);
    let (kind, arguments): (_, &[JsValue]) = match c.member {
        "assert" if args.len() > 1 => ("assert", &args[1..]),
        "group" => ("startGroup", args),
        "groupCollapsed" => ("startGroupCollapsed", args),
        "groupEnd" => ("endGroup", &line),
        "warn" => ("warning", args),
        "countReset" | "time" | "timeEnd" | "timeLog" if level == Level::Warning => {
            ("warning", &line)
        }
        "timeLog" => ("log", &line),
        "assert" | "clear" | "count" | "timeEnd" => (c.member, &line),
        _ => (c.member, args),
    };
    tell_of_logging(c, kind, arguments);
}

fn print(level: Level, text: &str, c: &mut Call) -> Outcome {
    if c.is_controlled() {
        tell_driver(c, level, text);
    }
    let text = &*with_written_places(c, text);
    let text = match c.state::<ConsoleState>().group_depth {
        0 => Cow::Borrowed(text),
        depth => {
            let indent = "  ".repeat(depth);
            format!("{indent}{}", text.replace('\n', &format!("\n{indent}"))).into()
        }
    };
    if !dialect(c).map_or(Ok(false), |dialect| (dialect.divert)(c, level, &text))? {
        c.print(level, &text);
    }
    Ok(JsValue::undefined())
}

fn print_arguments(c: &mut Call, level: Level) -> Outcome {
    match c.args {
        [] if dialect(c).is_none() => c.ret(()),
        args => print(level, &format_arguments(c, args)?, c),
    }
}

fn log(c: &mut Call) -> Outcome {
    print_arguments(c, Level::Log)
}

fn group(c: &mut Call) -> Outcome {
    log(c)?;
    set_group_depth(c, |depth| depth + 1)
}

fn set_group_depth(c: &mut Call, change: fn(usize) -> usize) -> Outcome {
    if c.is_controlled() && matches!(c.member, "clear" | "groupEnd") {
        tell_driver(c, Level::Log, &format!("console.{}", c.member));
    }
    let mut console = c.state::<ConsoleState>();
    console.group_depth = change(console.group_depth);
    Ok(JsValue::undefined())
}

fn label(c: &mut Call) -> JsResult<String> {
    Ok(c.optional_string(0)?.unwrap_or_else(|| "default".into()))
}

fn print_time(c: &mut Call, ends: bool) -> Outcome {
    let label = label(c)?;
    let Some(start) = c.state::<ConsoleState>().timers.get(&label).copied() else {
        return print(Level::Warning, &format!("Timer '{label}' does not exist"), c);
    };
    let mut text =
        format!("{label}: {} ms", milliseconds(c.agent.clock.read().saturating_sub(start)));
    if ends {
        c.state::<ConsoleState>().timers.remove(&label);
    } else {
        c.args.iter().skip(1).for_each(|value| text += &format!(" {}", display(c, value)));
    }
    print(Level::Log, &text, c)
}
