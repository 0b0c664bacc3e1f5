//! Things that become tasks at a given time.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use crate::timers::TimerKey;
use crate::{ActivityId, IdleHandle};

/// How late Chromium lets a loose alarm be.
pub const BROWSER_LEEWAY: Duration = Duration::from_millis(8);

/// A deadline, and the order in which script asked for it.
pub(crate) type AlarmKey = (Duration, ActivityId);

#[derive(Clone, Copy)]
pub(crate) enum Alarm {
    Timer(TimerKey),
    IdleTimeout(IdleHandle),
    Task(ActivityId),
}

/// Alarms ring in the order of the latest times that they allow. So a loose one rings at its
/// deadline, unless a precise one is due within the leeway after that, in which case it follows.
#[derive(Clone, Copy)]
pub(crate) enum Precision {
    Precise,
    Loose,
}

pub(crate) struct Alarms {
    precise: BTreeMap<AlarmKey, Alarm>,
    loose: BTreeMap<AlarmKey, Alarm>,
    leeway: Duration,
    /// A hidden page is woken on whole seconds only.
    pub(crate) throttled: bool,
    /// Those that are the user's, who is not throttled.
    exempt: BTreeSet<AlarmKey>,
}

impl Alarms {
    pub(crate) fn new(leeway: Duration) -> Self {
        let (precise, loose, exempt) = Default::default();
        Self { precise, loose, leeway, throttled: false, exempt }
    }

    pub(crate) fn set(&mut self, key: AlarmKey, precision: Precision, alarm: Alarm) {
        match precision {
            Precision::Precise => self.precise.insert(key, alarm),
            Precision::Loose => self.loose.insert(key, alarm),
        };
    }

    pub(crate) fn exempt(&mut self, key: AlarmKey) {
        self.exempt.insert(key);
    }

    pub(crate) fn cancel(&mut self, key: AlarmKey) -> Option<Alarm> {
        self.exempt.remove(&key);
        self.precise.remove(&key).or_else(|| self.loose.remove(&key))
    }

    fn in_ringing_order(&self) -> impl Iterator<Item = (&AlarmKey, &Alarm)> {
        let (mut precise, mut loose) =
            (self.precise.iter().peekable(), self.loose.iter().peekable());
        std::iter::from_fn(move || {
            let latest = loose.peek().map(|(key, _)| (key.0.saturating_add(self.leeway), key.1));
            let goes_first = |(key, _): &(&AlarmKey, _)| latest.is_none_or(|it| **key < it);
            precise.next_if(goes_first).or_else(|| loose.next())
        })
    }

    /// The next to ring, and when.
    fn first(&self) -> Option<(Duration, AlarmKey)> {
        let mut keys = self.in_ringing_order().map(|(key, _)| key);
        if !self.throttled {
            return keys.next().map(|key| (key.0, *key));
        }
        let on_the_second = |key: &AlarmKey| {
            let seconds = key.0.as_secs().saturating_add(u64::from(key.0.subsec_nanos() > 0));
            (Duration::from_secs(seconds), *key)
        };
        keys.find(|key| !self.exempt.contains(key))
            .map(on_the_second)
            .into_iter()
            .chain(self.exempt.first().map(|key| (key.0, *key)))
            .min()
    }

    pub(crate) fn next(&self) -> Option<Duration> {
        self.first().map(|(time, _)| time)
    }

    /// Each with the time at which it rings, in that order. A hidden page's are not listed.
    pub(crate) fn up_to(&self, limit: Duration) -> impl Iterator<Item = (Duration, Alarm)> {
        let all = self.in_ringing_order().scan(Duration::ZERO, |time, (key, alarm)| {
            *time = key.0.max(*time);
            Some((*time, *alarm))
        });
        all.take_while(move |it| it.0 <= limit && !self.throttled)
    }

    pub(crate) fn pop_due(&mut self, now: Duration) -> Option<Alarm> {
        let (_, key) = self.first().filter(|(time, _)| *time <= now)?;
        self.cancel(key)
    }
}
