//! Things that become tasks at a given time.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use crate::timers::TimerKey;
use crate::{ActivityId, IdleHandle};

/// Alarms ring by deadline, and then in the order in which script asked for them.
pub(crate) type AlarmKey = (Duration, ActivityId);

#[derive(Clone, Copy)]
pub(crate) enum Alarm {
    Timer(TimerKey),
    IdleTimeout(IdleHandle),
    Task(ActivityId),
}

#[derive(Default)]
pub(crate) struct Alarms {
    by_deadline: BTreeMap<AlarmKey, Alarm>,
    /// A hidden page is woken on whole seconds only.
    pub(crate) throttled: bool,
    /// Those that are the user's, who is not throttled.
    exempt: BTreeSet<AlarmKey>,
}

impl Alarms {
    pub(crate) fn set(&mut self, key: AlarmKey, alarm: Alarm) {
        self.by_deadline.insert(key, alarm);
    }

    pub(crate) fn exempt(&mut self, key: AlarmKey) {
        self.exempt.insert(key);
    }

    pub(crate) fn cancel(&mut self, key: AlarmKey) -> Option<Alarm> {
        self.exempt.remove(&key);
        self.by_deadline.remove(&key)
    }

    /// The next to ring, and when.
    fn first(&self) -> Option<(Duration, AlarmKey)> {
        if !self.throttled {
            return self.by_deadline.first_key_value().map(|(key, _)| (key.0, *key));
        }
        let on_the_second = |key: &AlarmKey| {
            let seconds = key.0.as_secs().saturating_add(u64::from(key.0.subsec_nanos() > 0));
            (Duration::from_secs(seconds), *key)
        };
        let throttled = self.by_deadline.keys().find(|key| !self.exempt.contains(key));
        throttled
            .map(on_the_second)
            .into_iter()
            .chain(self.exempt.first().map(|key| (key.0, *key)))
            .min()
    }

    pub(crate) fn next(&self) -> Option<Duration> {
        self.first().map(|(time, _)| time)
    }

    /// In the order in which they ring. A hidden page's are not listed.
    pub(crate) fn up_to(&self, limit: Duration) -> impl Iterator<Item = (Duration, Alarm)> {
        let all = self.by_deadline.iter().map(|(key, alarm)| (key.0, *alarm));
        all.take_while(move |it| it.0 <= limit && !self.throttled)
    }

    pub(crate) fn pop_due(&mut self, now: Duration) -> Option<Alarm> {
        let (_, key) = self.first().filter(|(time, _)| *time <= now)?;
        self.cancel(key)
    }
}
