//! How large the page is shown. The steps are Chromium's.

const STEPS: [f64; 17] = [
    0.25,
    1.0 / 3.0,
    0.5,
    2.0 / 3.0,
    0.75,
    0.8,
    0.9,
    1.0,
    1.1,
    1.25,
    1.5,
    1.75,
    2.0,
    2.5,
    3.0,
    4.0,
    5.0,
];

/// The factor after a key that was pressed with Control. `None` if that has nothing to do with it.
pub(super) fn after_key(factor: f64, key: &str) -> Option<f64> {
    match key {
        "+" | "=" => Some(STEPS.into_iter().find(|&it| it > factor).unwrap_or(factor)),
        "-" => Some(STEPS.into_iter().rfind(|&it| it < factor).unwrap_or(factor)),
        "0" => Some(1.0),
        _ => None,
    }
}
