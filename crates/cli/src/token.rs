//! A schedule as a short word: `3-CHECK-SLACK-KEY@TIME…-POINT.ANSWER…`
//!
//! The first field is the version. CHECK is in hex: six digits for the page, three for the flags that
//! steer its run, and six for its surroundings, which version 1 lacks. SLACK is in microseconds. A
//! hold's KEY is in hex, and its TIME in nanoseconds. A last field, such as `180s`, is a longer patience.
//! Any change in which choices the loop offers, or
//! in their order, needs a new version.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use jsloop::explore::{
    DelayKey, Departure, Hold, Plan, Rules, RunSchedule, Schedule, identity_of_actions,
    identity_of_page, lasting_digest,
};
use jsloop::{Options, Platform, Source, Viewport};
use serde_json::json;

const PAGE_DIGITS: usize = 6;
const FLAG_DIGITS: usize = 3;
const SURROUNDINGS_DIGITS: usize = 6;
/// For each version, from 1.
const CHECK_LENGTHS: [usize; 3] = [PAGE_DIGITS + FLAG_DIGITS, CHECK_DIGITS, CHECK_DIGITS];
const CHECK_DIGITS: usize = PAGE_DIGITS + FLAG_DIGITS + SURROUNDINGS_DIGITS;
const LAST_VERSION_WITH_NARROW_CHOICES: usize = 2;

#[derive(Clone, Debug)]
pub struct Token {
    version: usize,
    check: String,
    slack: Duration,
    schedule: Schedule,
    /// Given if the run takes longer than a plain one may.
    pub patience: Option<Duration>,
}

fn check(source: &Source, options: &Options) -> String {
    let platform = [Platform::Browser, Platform::Node, Platform::Node10]
        .iter()
        .position(|it| *it == options.platform);
    let flags = [
        platform.unwrap_or_default().to_string(),
        options.seed.unwrap_or_default().to_string(),
        options.refresh_rate.to_string(),
        identity_of_actions(&options.actions).into(),
    ];
    let date = options.date.and_then(|it| Timestamp::try_from(it).ok());
    let Viewport { width, height, .. } = options.viewport;
    let surroundings =
        json!([width, height, date.map(Timestamp::as_millisecond), options.arguments]);
    format!(
        "{:06x}{:03x}{:06x}",
        lasting_digest(identity_of_page(source).bytes()) >> 8,
        lasting_digest(flags.join(" ").bytes()) >> 20,
        lasting_digest(surroundings.to_string().bytes()) >> 8,
    )
}

impl Token {
    pub fn new(source: &Source, options: &Options, slack: Duration, schedule: Schedule) -> Self {
        Self {
            version: CHECK_LENGTHS.len(),
            check: check(source, options),
            slack,
            schedule,
            patience: None,
        }
    }

    pub fn replay(&self) -> Arc<RunSchedule> {
        let rules = Rules {
            slack: self.slack,
            cache: None,
            allows_effects: true,
            has_narrow_choices: self.version <= LAST_VERSION_WITH_NARROW_CHOICES,
            distortion: None,
        };
        RunSchedule::new(Plan::Follow(self.schedule.clone()), rules)
    }

    pub fn verify(&self, source: &Source, options: &Options) -> Result<(), String> {
        let own = check(source, options);
        let agreeing =
            own.bytes().zip(self.check.bytes()).take_while(|(own, given)| own == given).count();
        let problem = match agreeing {
            _ if agreeing == self.check.len() => return Ok(()),
            ..PAGE_DIGITS => "is for another page, or the page has changed; explore it again",
            _ if agreeing < PAGE_DIGITS + FLAG_DIGITS => {
                "was made with another --input, --node, --seed or --refresh-rate"
            }
            _ => "was made with another --size or --date, or with other arguments",
        };
        Err(format!("that token {problem}"))
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}-{}", self.version, self.check, self.slack.as_micros())?;
        let Schedule { holds, departures } = &self.schedule;
        holds.iter().try_for_each(|it| write!(f, "-{:x}@{}", it.key.0, it.until.as_nanos()))?;
        departures.iter().try_for_each(|it| write!(f, "-{}.{}", it.point, it.answer))?;
        self.patience.iter().try_for_each(|it| write!(f, "-{}s", it.as_secs()))
    }
}

fn schedule_of(choices: &[&str]) -> Option<Schedule> {
    let mut schedule = Schedule::default();
    for choice in choices {
        if let Some((key, until)) = choice.split_once('@') {
            let key = DelayKey(u32::from_str_radix(key, 16).ok()?.try_into().ok()?);
            schedule.set_hold(Hold { key, until: Duration::from_nanos(until.parse().ok()?) });
        } else {
            let (point, answer) = choice.split_once('.')?;
            schedule
                .departures
                .push(Departure { point: point.parse().ok()?, answer: answer.parse().ok()? });
        }
    }
    Some(schedule)
}

impl FromStr for Token {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut fields: Vec<_> = text.trim().split('-').collect();
        let seconds = fields[1..].last().and_then(|it| it.strip_suffix('s')?.parse::<u32>().ok());
        fields.truncate(fields.len() - usize::from(seconds.is_some()));
        let version = fields[0].parse::<usize>().ok();
        let check_length = version.and_then(|it| CHECK_LENGTHS.get(it.checked_sub(1)?));
        let token = match fields[..] {
            [_, check, slack, ref choices @ ..] if Some(&check.len()) == check_length => {
                let parts = version.zip(slack.parse::<u32>().ok()).zip(schedule_of(choices));
                parts.map(|((version, slack), schedule)| Self {
                    version,
                    check: check.into(),
                    slack: Duration::from_micros(slack.into()),
                    schedule,
                    patience: seconds.map(|it| Duration::from_secs(it.into())),
                })
            }
            [_, _, _, ..] if version > Some(CHECK_LENGTHS.len()) => {
                return Err("that token is from a later jsloop".into());
            }
            _ => None,
        };
        token.ok_or_else(|| "give a token that `jsloop explore` printed".into())
    }
}
