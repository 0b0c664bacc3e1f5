//! A run whose free choices are taken at random, from a seed.

pub(crate) mod responses;

use std::hash::{BuildHasher, Hash};
use std::time::Duration;

use fastrand::Rng;
use jsloop_event_loop::{Chromium, Freedom, Policy};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::scope::Scope;
use super::slack_of;
use crate::outside::options::Options;
use crate::outside::watch::Lane;

/// How late a task or a frame may be. It is what `explore` allows by default.
pub(super) const SLACK: Duration = Duration::from_millis(4);

const CHANCE_OF_DEPARTURE: f64 = 0.3;

/// In milliseconds. It is long enough for a frame to come first.
const LONGEST_DELAY_OF_MESSAGE: u64 = 30;

/// What is drawn for one thing does not depend on what else has happened.
fn dice_for(seed: u64, thing: impl Hash) -> Rng {
    Rng::with_seed(FxBuildHasher.hash_one((seed, thing))).fork()
}

/// One agent's policy.
pub(super) struct Shuffled {
    dice: Rng,
    /// If so, the loop offers every other order in one question.
    has_slack: bool,
}

impl Shuffled {
    pub(super) fn new(seed: u64, lane: Lane, options: &Options) -> Self {
        Self { dice: dice_for(seed, lane), has_slack: slack_of(options).is_some() }
    }
}

impl Policy for Shuffled {
    fn choose(&mut self, freedom: &Freedom<'_>) -> usize {
        let first_answer = match freedom {
            Freedom::Order { .. } => 1,
            Freedom::NextTask { .. } if !self.has_slack => 0,
            _ => return Chromium.choose(freedom),
        };
        let answers = first_answer..freedom.options();
        match !answers.is_empty() && self.dice.f64() < CHANCE_OF_DEPARTURE {
            true => self.dice.usize(answers),
            false => Chromium.choose(freedom),
        }
    }
}

struct Channel {
    dice: Rng,
    last_arrival: Duration,
}

#[derive(Default)]
struct Channels(FxHashMap<(usize, usize), Channel>);

/// When a message from another thread or process is to arrive. Those of one channel keep their order.
pub(crate) fn arrival_of_message(
    scope: &Scope,
    channel: (usize, usize),
    usual: Duration,
) -> Duration {
    let Some(seed) = scope.agent.options.shuffle else { return usual };
    let channels = &mut scope.shared::<Channels>().0;
    // A channel's own name is an address, which differs from run to run.
    let name = ("channel", scope.agent.session.cluster.lane, channels.len());
    let new = || Channel { dice: dice_for(seed, name), last_arrival: Duration::ZERO };
    let Channel { dice, last_arrival } = channels.entry(channel).or_insert_with(new);
    let is_delayed = dice.f64() < CHANCE_OF_DEPARTURE;
    let delay =
        Duration::from_millis(dice.u64(1..=LONGEST_DELAY_OF_MESSAGE)) * u32::from(is_delayed);
    // Each waits for an alarm, so that none passes one whose alarm has yet to ring.
    let earliest = usual.max(scope.now()) + delay;
    *last_arrival = earliest.max(*last_arrival) + Duration::from_micros(1);
    *last_arrival
}
