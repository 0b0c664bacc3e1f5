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
    /// The deadlines of those that have rung and not yet run, if the loop has slack.
    rung: Option<BTreeMap<ActivityId, Duration>>,
}

impl Alarms {
    pub(crate) fn new(leeway: Duration, has_slack: bool) -> Self {
        let (precise, loose, exempt) = Default::default();
        Self {
            precise,
            loose,
            leeway,
            throttled: false,
            exempt,
            rung: has_slack.then(BTreeMap::new),
        }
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

    /// For one of the page's.
    fn ringing_time(&self, &(deadline, _): &AlarmKey) -> Duration {
        let seconds = deadline.as_secs().saturating_add(u64::from(deadline.subsec_nanos() > 0));
        if self.throttled { Duration::from_secs(seconds) } else { deadline }
    }

    /// The next to ring, and when.
    fn first(&self) -> Option<(Duration, AlarmKey)> {
        let of_page = self.in_ringing_order().next().map(|(key, _)| (self.ringing_time(key), *key));
        of_page.into_iter().chain(self.exempt.keys().next().map(|key| (key.0, *key))).min()
    }

    pub(crate) fn next(&self) -> Option<Duration> {
        self.first().map(|(time, _)| time)
    }

    /// Each with the time at which it rings, in that order.
    pub(crate) fn all(&self) -> impl Iterator<Item = (Duration, Alarm)> {
        let of_page =
            self.in_ringing_order().map(|(key, it)| ((self.ringing_time(key), key.1), *it));
        let of_user = self.exempt.iter().map(|(key, it)| (*key, *it));
        let (mut of_page, mut of_user) = (of_page.peekable(), of_user.peekable());
        let merged = std::iter::from_fn(move || {
            let next = of_page.peek().map(|(key, _)| *key);
            of_user.next_if(|(key, _)| next.is_none_or(|it| *key < it)).or_else(|| of_page.next())
        });
        merged.scan(Duration::ZERO, |time, (key, alarm)| {
            *time = key.0.max(*time);
            Some((*time, alarm))
        })
    }

    /// A hidden page's are not listed.
    pub(crate) fn up_to(&self, limit: Duration) -> impl Iterator<Item = (Duration, Alarm)> {
        self.all().take_while(move |it| it.0 <= limit && !self.throttled)
    }

    pub(crate) fn pop_due(&mut self, now: Duration) -> Option<Alarm> {
        let (_, key) = self.first().filter(|(time, _)| *time <= now)?;
        self.rung.iter_mut().for_each(|rung| _ = rung.insert(key.1, key.0));
        self.cancel(key)
    }

    /// For one that has rung.
    pub(crate) fn deadline_of(&self, id: ActivityId) -> Option<Duration> {
        self.rung.as_ref()?.get(&id).copied()
    }

    pub(crate) fn take_deadline(&mut self, id: ActivityId) -> Option<Duration> {
        self.rung.as_mut()?.remove(&id)
    }
}
