//! Gives SVG's presentation attributes their place in the cascade, below all the page's rules. The
//! mirror's `style` attribute has each as a custom property, which a rule of the user agent's reads.
//!
//! <https://svgwg.org/svg2-draft/styling.html#PresentationAttributes>

use std::fmt::Write;

use jsloop_dom::Element;

/// Those whose properties are [kept](super::kept).
pub(crate) const KEPT_ATTRIBUTES: &str = "clip-rule color-interpolation-filters dominant-baseline flood-color \
    flood-opacity marker-end marker-mid marker-start paint-order shape-rendering stop-color stop-opacity text-anchor";
const OF_ANY: &str = "color display fill fill-opacity fill-rule font-family font-size font-style font-weight \
    letter-spacing opacity stroke stroke-dasharray stroke-dashoffset stroke-linecap stroke-linejoin \
    stroke-miterlimit stroke-opacity stroke-width text-decoration transform transform-origin visibility word-spacing";
const OF_SHAPES: &str = "cx cy height r rx ry width x y";
/// In CSS these need a unit.
const LENGTHS: &str = "font-size letter-spacing transform-origin word-spacing";

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|it| it == name)
}

pub(crate) fn is_attribute(name: &str) -> bool {
    [OF_ANY, OF_SHAPES, KEPT_ATTRIBUTES].iter().any(|names| is_among(names, name))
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
        let value = match name {
            _ if value.contains([';', '{', '}', '!']) => continue,
            "transform" => match value.parse() {
                Ok(svgtypes::Transform { a, b, c, d, e, f }) => {
                    format!("matrix({a},{b},{c},{d},{e},{f})")
                }
                Err(_) => "none".into(),
            },
            _ if is_among(LENGTHS, name) || is_among(OF_SHAPES, name) => {
                let with_unit = |it: &str| {
                    format!("{it}{} ", if it.parse::<f64>().is_ok() { "px" } else { "" })
                };
                value.split_whitespace().map(with_unit).collect()
            }
            _ if is_among(OF_ANY, name) || is_among(KEPT_ATTRIBUTES, name) => value.into(),
            _ => continue,
        };
        _ = write!(text, "--jsloop-attribute-{name}:{value};");
    }
    text
}
