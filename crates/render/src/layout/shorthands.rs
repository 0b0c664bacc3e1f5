//! The computed shorthands that Chromium writes otherwise than in their shortest form.

use cssparser::{Parser, Token};

const SIDES: [&str; 4] = ["border-top", "border-right", "border-bottom", "border-left"];

/// `longhand` gives a resolved value. `None` for any other property.
pub(super) fn computed_shorthand(name: &str, longhand: &dyn Fn(&str) -> String) -> Option<String> {
    let parts = |prefix: &str, suffixes: &str| {
        Vec::from_iter(suffixes.split(' ').map(|suffix| longhand(&format!("{prefix}-{suffix}"))))
    };
    let side = |name| parts(name, "width style color").join(" ");
    Some(match name {
        "background" if !has_layers(&longhand("background-image")) => {
            let first = parts(name, "color image repeat attachment position").join(" ");
            format!("{first} / {}", parts(name, "size origin clip").join(" "))
        }
        "border" => {
            let [first, others @ ..] = SIDES.map(side);
            if others.iter().all(|other| *other == first) { first } else { String::new() }
        }
        _ if SIDES.contains(&name) => side(name),
        "flex-flow" => parts("flex", "direction wrap").join(" "),
        "list-style" => parts(name, "position image type").join(" "),
        "outline" => parts(name, "color style width").join(" "),
        "text-decoration" => {
            let usual = ["", "auto", "none", "solid", &longhand("color")];
            let mut parts = parts(name, "line thickness style color");
            parts.retain(|part| !usual.contains(&part.as_str()));
            if parts.is_empty() { "none".into() } else { parts.join(" ") }
        }
        _ => return None,
    })
}

fn has_layers(images: &str) -> bool {
    let mut parser = Parser::new(images);
    std::iter::from_fn(|| parser.next().ok().cloned()).any(|token| token == Token::Comma)
}
