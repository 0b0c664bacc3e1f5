//! The value of a color input.
//!
//! <https://html.spec.whatwg.org/multipage/input.html#update-a-color-well-control-color>

use cssparser::color::{parse_hash_color, parse_named_color};

/// Black, unless the text is a color in sRGB.
pub(super) fn sanitize_color(text: &str) -> String {
    let [red, green, blue] =
        parse_color(&text.trim_ascii().to_ascii_lowercase()).unwrap_or_default();
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn parse_color(text: &str) -> Option<[u8; 3]> {
    if let Some(digits) = text.strip_prefix('#') {
        return parse_hash_color(digits.as_bytes()).ok().map(|it| [it.0, it.1, it.2]);
    }
    let Some((function, arguments)) = text.strip_suffix(')').and_then(|it| it.split_once('('))
    else {
        return parse_named_color(text).ok().map(Into::into);
    };
    let arguments: Vec<_> = arguments.split([' ', ',', '/']).filter(|it| !it.is_empty()).collect();
    let ([first, second, third] | [first, second, third, _]) = arguments[..] else { return None };
    let channels = match function {
        "rgb" | "rgba" => [share(first, 255.0)?, share(second, 255.0)?, share(third, 255.0)?],
        "hsl" | "hsla" => {
            let hue = first.trim_end_matches("deg").parse().ok()?;
            from_hsl(hue, share(second, 100.0)?, share(third, 100.0)?)
        }
        _ => return None,
    };
    Some(channels.map(|channel| (channel * 255.0).round() as u8))
}

/// From 0 to 1, of a percentage or of a number that may be as great as `whole`.
fn share(text: &str, whole: f64) -> Option<f64> {
    let (digits, whole) = text.strip_suffix('%').map_or((text, whole), |digits| (digits, 100.0));
    Some((digits.parse::<f64>().ok()? / whole).clamp(0.0, 1.0))
}

/// <https://drafts.csswg.org/css-color-4/#hsl-to-rgb>
fn from_hsl(hue: f64, saturation: f64, lightness: f64) -> [f64; 3] {
    let reach = saturation * lightness.min(1.0 - lightness);
    [0.0, 120.0, 240.0].map(|primary: f64| {
        let degrees_away = ((hue - primary + 180.0).rem_euclid(360.0) - 180.0).abs();
        lightness + reach * ((90.0 - degrees_away) / 30.0).clamp(-1.0, 1.0)
    })
}
