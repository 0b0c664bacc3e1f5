//! A schedule as a short word: `1-CHECK-SLACK-POINT.ANSWER-POINT.ANSWER…`
//!
//! The first field is the version. CHECK is six hex digits for the page and three for the flags that
//! shape its run. SLACK is in microseconds. Any change in which choices the loop offers, or in their
//! order, needs a new version.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use jsloop::explore::{Departure, Schedule, identity_of_actions, identity_of_page};
use jsloop::{Options, Platform, Source};

const VERSION: &str = "1";
const PAGE_DIGITS: usize = 6;

#[derive(Clone, Debug)]
pub struct Token {
    check: String,
    pub slack: Duration,
    pub schedule: Schedule,
}

/// FNV-1a. The standard library's hashes may change between releases, and this must not.
fn digest(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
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
    format!("{:06x}{:03x}", digest(&identity_of_page(source)) >> 8, digest(&flags.join(" ")) >> 20)
}

impl Token {
    pub fn new(source: &Source, options: &Options, slack: Duration, schedule: Schedule) -> Self {
        Self { check: check(source, options), slack, schedule }
    }

    pub fn verify(&self, source: &Source, options: &Options) -> Result<(), String> {
        match check(source, options) {
            own if own == self.check => Ok(()),
            own if own.get(..PAGE_DIGITS) == self.check.get(..PAGE_DIGITS) => {
                Err("that token was made with another --input, --node, --seed or --refresh-rate"
                    .into())
            }
            _ => {
                Err("that token is for another page, or the page has changed; explore it again"
                    .into())
            }
        }
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{VERSION}-{}-{}", self.check, self.slack.as_micros())?;
        self.schedule.iter().try_for_each(|it| write!(f, "-{}.{}", it.point, it.answer))
    }
}

impl FromStr for Token {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let fields: Vec<_> = text.trim().split('-').collect();
        let departure = |field: &&str| {
            let (point, answer) = field.split_once('.')?;
            Some(Departure { point: point.parse().ok()?, answer: answer.parse().ok()? })
        };
        let token = match fields[..] {
            [VERSION, check, slack, ref departures @ ..] => {
                let parts =
                    slack.parse::<u32>().ok().zip(departures.iter().map(departure).collect());
                parts.map(|(slack, schedule)| Self {
                    check: check.into(),
                    slack: Duration::from_micros(slack.into()),
                    schedule,
                })
            }
            [version, _, _, ..] if version.parse::<u32>().is_ok() => {
                return Err("that token is from a later jsloop".into());
            }
            _ => None,
        };
        token.ok_or_else(|| "give a token that `jsloop explore` printed".into())
    }
}
