//! <https://httpwg.org/http-extensions/draft-ietf-httpbis-rfc6265bis.html#cookie-date>

use jiff::civil::DateTime;

/// In milliseconds from the Unix epoch.
pub(crate) type Date = i64;

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// The number that the token begins with, if it has no more digits than this.
fn number<T: std::str::FromStr>(token: &str, most_digits: usize) -> Option<T> {
    let digits = token.split(|it: char| !it.is_ascii_digit()).next()?;
    digits.parse().ok().filter(|_| digits.len() <= most_digits)
}

fn time_of_day(token: &str) -> Option<[i8; 3]> {
    let mut fields = token.split(':').map(|field| number(field, 2));
    Some([fields.next()??, fields.next()??, fields.next()??])
}

fn month_number(token: &str) -> Option<i8> {
    let start = token.get(..3)?;
    (1..).zip(MONTHS).find(|month| start.eq_ignore_ascii_case(month.1)).map(|month| month.0)
}

/// Fills an empty slot, and returns whether it did.
fn fill<T>(slot: &mut Option<T>, value: Option<T>) -> bool {
    slot.is_none() && value.map(|value| *slot = Some(value)).is_some()
}

pub(crate) fn parse_date(text: &str) -> Option<Date> {
    let is_delimiter =
        |it: char| it.is_ascii_whitespace() || (it.is_ascii_punctuation() && it != ':');
    let (mut time, mut day, mut month, mut year) = (None, None, None, None);
    for token in text.split(is_delimiter) {
        let _ = fill(&mut time, time_of_day(token))
            || fill(&mut day, number(token, 2))
            || fill(&mut month, month_number(token))
            || fill(&mut year, number(token, 4));
    }
    let year = match year? {
        year @ 0..70 => year + 2000,
        year @ 70..100 => year + 1900,
        year => year,
    };
    let [hour, minute, second] = time?;
    let date = DateTime::new(year, month?, day?, hour, minute, second, 0).ok()?;
    let epoch = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);
    Some(date.duration_since(epoch).as_secs() * 1000)
}
