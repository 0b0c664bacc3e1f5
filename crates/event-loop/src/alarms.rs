//! Things that become tasks at a given time.

use std::collections::BTreeMap;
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
    /// Those that are the user's, who is not throttled, and for whom no other alarm waits.
    exempt: BTreeMap<AlarmKey, Alarm>,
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
        let alarm = self.cancel(key);
        self.exempt.extend(alarm.map(|alarm| (key, alarm)));
    }

    pub(crate) fn cancel(&mut self, key: AlarmKey) -> Option<Alarm> {
        [&mut self.precise, &mut self.loose, &mut self.exempt]
            .into_iter()
            .find_map(|it| it.remove(&key))
    }

    /// The page's.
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
        let on_the_second = |key: &AlarmKey| {
            let seconds = key.0.as_secs().saturating_add(u64::from(key.0.subsec_nanos() > 0));
            (Duration::from_secs(seconds), *key)
        };
        let on_time = |key: &AlarmKey| (key.0, *key);
        let of_page = self.in_ringing_order().next().map(|(key, _)| key);
        let of_page =
            of_page.map(|key| if self.throttled { on_the_second(key) } else { on_time(key) });
        of_page.into_iter().chain(self.exempt.keys().next().map(on_time)).min()
    }

    pub(crate) fn next(&self) -> Option<Duration> {
        self.first().map(|(time, _)| time)
    }

    /// Each with the time at which it rings, in that order. A hidden page's are not listed.
    pub(crate) fn up_to(&self, limit: Duration) -> impl Iterator<Item = (Duration, Alarm)> {
        let (mut of_page, mut of_user) =
            (self.in_ringing_order().peekable(), self.exempt.iter().peekable());
        let merged = std::iter::from_fn(move || {
            let next = of_page.peek().map(|(key, _)| **key);
            of_user.next_if(|(key, _)| next.is_none_or(|it| **key < it)).or_else(|| of_page.next())
        });
        let all = merged.scan(Duration::ZERO, |time, (key, alarm)| {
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
