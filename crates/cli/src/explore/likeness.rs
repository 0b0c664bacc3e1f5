//! When two runs that printed different text still have one outcome.

use std::collections::HashSet;

use super::runner::Printed;

/// The text with `#` for each number.
fn shape(text: &str) -> String {
    let (mut shape, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(|it: char| it.is_ascii_digit()) {
        shape.extend([rest[..start].trim_end_matches('-'), "#"]);
        rest = rest[start..].trim_start_matches(|it: char| it.is_ascii_digit() || it == '.');
    }
    shape + rest
}

/// Equal for two results that differ only in their numbers.
pub(super) fn shape_of(printed: &Printed) -> (String, String, bool) {
    (shape(&printed.console), shape(&printed.dom), printed.has_failed)
}

/// The shapes of the lines that an endless page was still printing or changing when it was cut off.
/// A run with a late start has not got as far with those, and that is no race.
#[derive(Default)]
pub(super) struct Motion(HashSet<String>);

impl Motion {
    pub(super) fn between(earlier: &Printed, later: &Printed) -> Self {
        let printed = later.console.lines().skip(earlier.console.lines().count());
        let settled: HashSet<_> = earlier.dom.lines().collect();
        let changed = later.dom.lines().filter(|it| !settled.contains(it));
        Self(printed.chain(changed).map(shape).collect())
    }

    fn is_moving(&self, line: &str) -> bool {
        self.0.contains(&shape(line))
    }

    fn still_part<'a>(&self, dom: &'a str) -> impl Iterator<Item = &'a str> {
        dom.lines().filter(|it| !self.is_moving(it))
    }

    pub(super) fn is_only_behind(&self, late: &Printed, usual: &Printed) -> bool {
        let lacking = usual.console.strip_prefix(&late.console);
        !self.0.is_empty()
            && late.has_failed == usual.has_failed
            && lacking.is_some_and(|text| text.lines().all(|it| self.is_moving(it)))
            && self.still_part(&late.dom).eq(self.still_part(&usual.dom))
    }
}
