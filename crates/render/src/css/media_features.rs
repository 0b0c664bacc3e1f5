//! Stylo knows few media features, and no query about another one matches, whichever way it asks.
//! So each is replaced by one that Stylo knows, and that has the right answer.
//!
//! <https://drafts.csswg.org/mediaqueries-5/#media-descriptor-table>

const TRUE: &str = "min-width:0px";
const FALSE: &str = "min-width:9999999px";

/// As in a browser whose user has changed no setting.
const VALUES: [(&str, &str); 14] = [
    ("color", "8"),
    ("color-gamut", "srgb"),
    ("color-index", "0"),
    ("display-mode", "browser"),
    ("dynamic-range", "standard"),
    ("forced-colors", "none"),
    ("grid", "0"),
    ("monochrome", "0"),
    ("overflow-block", "scroll"),
    ("prefers-contrast", "no-preference"),
    ("prefers-reduced-motion", "no-preference"),
    ("prefers-reduced-transparency", "no-preference"),
    ("scripting", "enabled"),
    ("update", "fast"),
];

/// Takes what is between the brackets.
fn answer(test: &str) -> Option<bool> {
    let (name, wanted) = test.split_once(':').map_or((test, None), |it| (it.0, Some(it.1)));
    let (_, value) = VALUES.iter().find(|it| it.0.eq_ignore_ascii_case(name.trim()))?;
    Some(match wanted {
        Some(wanted) => wanted.trim().eq_ignore_ascii_case(value),
        None => !matches!(*value, "0" | "none" | "no-preference"),
    })
}

pub(crate) fn for_stylo(query: &str) -> String {
    let replace = |piece: &str| {
        let (test, rest) = piece.split_once(')')?;
        Some(format!("{}){rest}", if answer(test)? { TRUE } else { FALSE }))
    };
    query.split_inclusive('(').map(|piece| replace(piece).unwrap_or_else(|| piece.into())).collect()
}
