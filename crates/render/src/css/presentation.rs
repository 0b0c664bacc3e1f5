//! Gives SVG's presentation attributes their place in the cascade, below all the page's rules. The
//! mirror's `style` attribute has each as a custom property, which a rule of the user agent's reads.
//!
//! <https://svgwg.org/svg2-draft/styling.html#PresentationAttributes>

use std::fmt::Write;
use std::sync::LazyLock;

use jsloop_dom::Element;
use rustc_hash::FxHashMap;

/// Those whose properties are [kept](super::kept).
pub(crate) const KEPT_ATTRIBUTES: &str = "clip-rule color-interpolation-filters dominant-baseline flood-color \
    flood-opacity marker-end marker-mid marker-start paint-order shape-rendering stop-color stop-opacity text-anchor";
const OF_ANY: &str = "color display fill fill-opacity fill-rule font-family font-size font-style font-weight \
    letter-spacing opacity stroke stroke-dasharray stroke-dashoffset stroke-linecap stroke-linejoin \
    stroke-miterlimit stroke-opacity stroke-width text-decoration transform transform-origin visibility word-spacing";
const OF_SHAPES: &str = "cx cy height r rx ry width x y";
/// In CSS these need a unit.
const LENGTHS: &str = "font-size letter-spacing transform-origin word-spacing";

/// Each attribute's name, and whether it needs a unit.
static ATTRIBUTES: LazyLock<FxHashMap<&str, bool>> = LazyLock::new(|| {
    let lists = [(OF_ANY, false), (KEPT_ATTRIBUTES, false), (OF_SHAPES, true), (LENGTHS, true)];
    let entries =
        |(names, is_length): (&'static str, bool)| names.split(' ').map(move |it| (it, is_length));
    lists.into_iter().flat_map(entries).collect()
});

pub(crate) fn is_attribute(name: &str) -> bool {
    ATTRIBUTES.contains_key(name)
}

/// For the user agent's sheet.
pub(super) fn rules() -> String {
    let rule =
        |selector: String, name| format!("{selector}{{{name}:var(--jsloop-attribute-{name})}}");
    let of_any = OF_ANY.split(' ').chain(KEPT_ATTRIBUTES.split(' '));
    let of_any = of_any.map(|name| rule(format!("svg[{name}],svg [{name}]"), name));
    let of_shapes = OF_SHAPES
        .split(' ')
        .map(|name| rule(format!("circle[{name}],ellipse[{name}],rect[{name}]"), name));
    of_any.chain(of_shapes).collect()
}

/// Takes an element of SVG's.
pub(crate) fn declarations(element: &Element) -> String {
    let mut text = String::new();
    for attribute in &element.attributes {
        let (name, value) = (&*attribute.name.local, attribute.value.trim());
        let Some(&is_length) = ATTRIBUTES.get(name) else { continue };
        if value.contains([';', '{', '}', '!']) {
            continue;
        }
        text.extend(["--jsloop-attribute-", name, ":"]);
        match name {
            "transform" => match value.parse() {
                Ok(svgtypes::Transform { a, b, c, d, e, f }) => {
                    _ = write!(text, "matrix({a},{b},{c},{d},{e},{f})")
                }
                Err(_) => text += "none",
            },
            _ if is_length => {
                let unit = |word: &str| if word.parse::<f64>().is_ok() { "px " } else { " " };
                text.extend(value.split_whitespace().flat_map(|word| [word, unit(word)]));
            }
            _ => text += value,
        }
        text.push(';');
    }
    text
}
