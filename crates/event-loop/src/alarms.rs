//! Things that become tasks at a given time.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::{ActivityId, IdleHandle, TimerId};

/// Alarms ring by deadline, and then in the order in which script asked for them.
pub(crate) type AlarmKey = (Duration, ActivityId);

#[derive(Clone, Copy)]
pub(crate) enum Alarm {
    Timer(TimerId),
    IdleTimeout(IdleHandle),
    Task(ActivityId),
}

#[derive(Default)]
pub(crate) struct Alarms {
    by_deadline: BTreeMap<AlarmKey, Alarm>,
    /// A hidden page is woken on whole seconds only.
    pub(crate) throttled: bool,
}

impl Alarms {
    pub(crate) fn set(&mut self, key: AlarmKey, alarm: Alarm) {
        self.by_deadline.insert(key, alarm);
    }

    pub(crate) fn cancel(&mut self, key: AlarmKey) {
        self.by_deadline.remove(&key);
    }

    pub(crate) fn next(&self) -> Option<Duration> {
        let (&(deadline, _), _) = self.by_deadline.first_key_value()?;
        if self.throttled && deadline.subsec_nanos() > 0 {
            return Some(Duration::from_secs(deadline.as_secs() + 1));
        }
        Some(deadline)
    }

    /// In the order in which they ring. A hidden page's are not listed.
    pub(crate) fn up_to(&self, limit: Duration) -> impl Iterator<Item = (Duration, Alarm)> {
        let all = self.by_deadline.iter().map(|(key, alarm)| (key.0, *alarm));
        all.take_while(move |it| it.0 <= limit && !self.throttled)
    }

    pub(crate) fn pop_due(&mut self, now: Duration) -> Option<Alarm> {
        if self.next()? > now {
            return None;
        }
        self.by_deadline.pop_first().map(|(_, alarm)| alarm)
    }
}
