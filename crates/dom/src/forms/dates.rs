//! Dates and times as inputs write them, to and from milliseconds since 1970.
//!
//! <https://html.spec.whatwg.org/multipage/common-microsyntaxes.html#dates-and-times>

use jiff::SignedDuration;
use jiff::civil::{Date, ISOWeekDate, Weekday, date};

pub(super) const DAY: f64 = 86_400_000.0;
const EPOCH: Date = date(1970, 1, 1);
/// The calendar repeats after so many years, weekdays and all, so any year has a near twin.
const CYCLE_YEARS: i32 = 400;
const CYCLE: f64 = 146_097.0 * DAY;
/// The start of year 1, and the last time that a `Date` can hold.
const TIMES: std::ops::RangeInclusive<f64> = -62_135_596_800_000.0..=8.64e15;

fn digits(text: &str, count: std::ops::RangeInclusive<usize>) -> Option<i32> {
    let is_digits = count.contains(&text.len()) && text.bytes().all(|it| it.is_ascii_digit());
    text.parse().ok().filter(|_| is_digits)
}

fn two_digits(text: &str) -> Option<i8> {
    digits(text, 2..=2).map(|it| it as i8)
}

/// `find_day` is given the year's twin, and the text after the year.
fn parse_day(text: &str, find_day: impl FnOnce(i16, &str) -> Option<Date>) -> Option<f64> {
    let (year, rest) = text.split_once('-')?;
    let year = digits(year, 4..=usize::MAX)?;
    let day = find_day((year % CYCLE_YEARS) as i16, rest)?;
    let time = day.duration_since(EPOCH).as_millis() as f64 + f64::from(year / CYCLE_YEARS) * CYCLE;
    TIMES.contains(&time).then_some(time)
}

pub(super) fn parse_date(text: &str) -> Option<f64> {
    parse_day(text, |year, rest| {
        let (month, day) = rest.split_once('-')?;
        Date::new(year, two_digits(month)?, two_digits(day)?).ok()
    })
}

/// Gives the start of the month.
pub(super) fn parse_month(text: &str) -> Option<f64> {
    parse_day(text, |year, month| Date::new(year, two_digits(month)?, 1).ok())
}

pub(super) fn parse_week(text: &str) -> Option<f64> {
    parse_day(text, |year, rest| {
        let week = two_digits(rest.strip_prefix('W')?)?;
        Some(ISOWeekDate::new(year, week, Weekday::Monday).ok()?.date())
    })
}

pub(super) fn parse_time(text: &str) -> Option<f64> {
    let (hour, rest) = text.split_once(':')?;
    let (minute, rest) = rest.split_once(':').unwrap_or((rest, "00"));
    let (second, fraction) = rest.split_once('.').unwrap_or((rest, "0"));
    let part = |text, limit| two_digits(text).filter(|it| *it < limit).map(i32::from);
    let seconds = (part(hour, 24)? * 60 + part(minute, 60)?) * 60 + part(second, 60)?;
    let milliseconds = digits(fraction, 1..=3)? * 10_i32.pow(3 - fraction.len() as u32);
    Some(f64::from(seconds * 1000 + milliseconds))
}

pub(super) fn parse_date_and_time(text: &str) -> Option<f64> {
    let (day, time) = text.split_once(['T', ' '])?;
    Some(parse_date(day)? + parse_time(time)?).filter(|time| TIMES.contains(time))
}

/// The day's twin, and how many years later the day itself is.
fn day_at(time: f64) -> Option<(Date, i32)> {
    let time = Some(time).filter(|time| TIMES.contains(time))?;
    let day = EPOCH.checked_add(SignedDuration::from_millis(time.rem_euclid(CYCLE) as i64)).ok()?;
    Some((day, time.div_euclid(CYCLE) as i32 * CYCLE_YEARS))
}

/// The year, the month and the day.
pub(super) fn calendar_day(time: f64) -> Option<(i32, i8, i8)> {
    let (day, later) = day_at(time)?;
    Some((i32::from(day.year()) + later, day.month(), day.day()))
}

pub(super) fn format_date(time: f64) -> Option<String> {
    calendar_day(time).map(|(year, month, day)| format!("{year:04}-{month:02}-{day:02}"))
}

pub(super) fn format_week(time: f64) -> Option<String> {
    let (day, later) = day_at(time)?;
    let week = day.iso_week_date();
    Some(format!("{:04}-W{:02}", i32::from(week.year()) + later, week.week()))
}

/// It shows seconds and their fraction if the time has them, or if a step of that length does.
pub(super) fn format_time(time: f64, step: f64) -> String {
    let time = time.rem_euclid(DAY) as u32;
    let needs_less_than = |unit: u32| !time.is_multiple_of(unit) || step % f64::from(unit) > 0.0;
    let mut text = format!("{:02}:{:02}", time / 3_600_000, time / 60_000 % 60);
    if needs_less_than(60_000) {
        text += &format!(":{:02}", time / 1000 % 60);
    }
    if needs_less_than(1000) {
        text += &format!(".{:03}", time % 1000);
    }
    text
}

/// <https://html.spec.whatwg.org/multipage/common-microsyntaxes.html#valid-normalised-local-date-and-time-string>
pub(super) fn format_date_and_time(time: f64) -> Option<String> {
    let text = format!("{}T{}", format_date(time)?, format_time(time, 0.0));
    Some(if text.contains('.') { text.trim_end_matches('0').into() } else { text })
}
