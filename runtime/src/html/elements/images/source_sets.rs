//! Which of an image's sources is used.
//!
//! <https://html.spec.whatwg.org/multipage/images.html#selecting-an-image-source>

use jsloop_dom::{Dom, Element, NodeId};
use jsloop_render::source_size;

use crate::agent::Scope;
use crate::html::rendering::media::{matches_media, medium};

/// Those that jsloop decodes.
const TYPES: [&str; 8] = [
    "image/apng",
    "image/gif",
    "image/jpeg",
    "image/jpg",
    "image/pjpeg",
    "image/png",
    "image/svg+xml",
    "image/webp",
];
/// Those that only Chromium does.
const UNDECODED_TYPES: [&str; 5] =
    ["image/avif", "image/bmp", "image/jxl", "image/vnd.microsoft.icon", "image/x-icon"];

#[derive(Clone, PartialEq)]
pub(crate) struct Source {
    pub(crate) address: String,
    /// Its pixels to a CSS pixel.
    pub(super) density: f64,
}

#[derive(Clone, Copy)]
enum Descriptor {
    Density(f64),
    Width(f64),
}

pub(crate) fn is_supported_image_type(scope: &Scope, mime_type: &str) -> bool {
    let essence = mime_type.split(';').next().unwrap_or_default().trim_ascii().to_ascii_lowercase();
    if UNDECODED_TYPES.contains(&essence.as_str()) {
        scope.note_once(&format!(
            "the page offers an image as {essence}, which jsloop cannot decode and passes over"
        ));
    }
    essence.is_empty() || TYPES.contains(&essence.as_str())
}

/// <https://html.spec.whatwg.org/multipage/images.html#parsing-a-srcset-attribute>
fn parse_srcset(mut rest: &str) -> Vec<(&str, Descriptor)> {
    let mut candidates = Vec::new();
    loop {
        rest = rest.trim_start_matches(|it: char| it.is_ascii_whitespace() || it == ',');
        let Some(address) = rest.split_ascii_whitespace().next() else { return candidates };
        rest = &rest[address.len()..];
        let mut is_in_brackets = false;
        let ends_candidate = |character: char| {
            is_in_brackets = character == '(' || (is_in_brackets && character != ')');
            character == ',' && !is_in_brackets
        };
        let length = match address.ends_with(',') {
            true => 0,
            false => rest.find(ends_candidate).unwrap_or(rest.len()),
        };
        let descriptor = parse_descriptors(&rest[..length]);
        candidates.extend(descriptor.map(|it| (address.trim_end_matches(','), it)));
        rest = &rest[length..];
    }
}

fn parse_descriptors(text: &str) -> Option<Descriptor> {
    let (mut density, mut width, mut height) = (None, None, None);
    for word in text.split_ascii_whitespace() {
        let (digits, unit) = word.split_at_checked(word.len() - 1)?;
        let number = digits.parse::<f64>().ok().filter(|it| it.is_finite() && *it >= 0.0)?;
        let is_count = number > 0.0 && digits.bytes().all(|it| it.is_ascii_digit());
        let is_float = !digits.starts_with('+') && !digits.ends_with('.');
        let slot = match unit {
            "x" if is_float => &mut density,
            "w" if is_count => &mut width,
            "h" if is_count => &mut height,
            _ => return None,
        };
        if slot.replace(number).is_some() {
            return None;
        }
    }
    match (density, width, height) {
        (density, None, None) => Some(Descriptor::Density(density.unwrap_or(1.0))),
        (None, Some(width), _) => Some(Descriptor::Width(width)),
        _ => None,
    }
}

/// Deviation: the choice is Chromium's. It takes the least density that is enough for the screen,
/// unless a denser one is at hand.
pub(crate) fn choose_source(
    scope: &Scope,
    [src, srcset, sizes]: [Option<&str>; 3],
    is_at_hand: impl Fn(&str) -> bool,
) -> Option<Source> {
    let mut candidates = parse_srcset(srcset.unwrap_or_default());
    if candidates.is_empty() {
        return src.map(|it| Source { address: it.into(), density: 1.0 });
    }
    if candidates.iter().all(|it| matches!(it.1, Descriptor::Density(_))) {
        candidates.extend(src.filter(|it| !it.is_empty()).map(|it| (it, Descriptor::Density(1.0))));
    }
    let medium = medium(scope);
    let size = source_size(sizes.unwrap_or_default(), medium);
    let to_source = |(address, descriptor): (&str, Descriptor)| Source {
        address: address.into(),
        density: match descriptor {
            Descriptor::Density(density) => density,
            Descriptor::Width(width) => width / size,
        },
    };
    let mut sources: Vec<_> = candidates.into_iter().map(to_source).collect();
    sources.sort_by(|a, b| a.density.total_cmp(&b.density));
    sources.dedup_by(|later, earlier| later.density == earlier.density);
    let enough = sources.iter().position(|it| it.density >= medium.scale);
    let eligible = &sources[enough.unwrap_or(sources.len() - 1)..];
    eligible.iter().rfind(|it| is_at_hand(&it.address)).or(eligible.first()).cloned()
}

pub(super) fn picture_of(dom: &Dom, image: NodeId) -> Option<NodeId> {
    dom.parent_element(image).filter(|&it| dom.is_one_of(it, "picture"))
}

/// <https://html.spec.whatwg.org/multipage/images.html#update-the-source-set>
pub(super) fn select_source(
    scope: &Scope,
    node: NodeId,
    is_at_hand: impl Fn(&str) -> bool,
) -> Option<Source> {
    let dom = scope.dom();
    let image = dom.element(node)?;
    let choose = |element: &Element, src: Option<&str>| {
        let sets = ["srcset", "sizes"].map(|it| element.attribute(it).filter(|_| image.is_html()));
        choose_source(scope, [src, sets[0], sets[1]], &is_at_hand)
    };
    let applies = |source: &&Element| {
        source.is_one_of("source")
            && matches_media(scope, source.attribute("media"))
            && source.attribute("type").is_none_or(|it| is_supported_image_type(scope, it))
    };
    let siblings = picture_of(&dom, node).into_iter().flat_map(|it| dom.child_elements(it));
    let earlier = siblings.take_while(|&it| it != node).filter_map(|it| dom.element(it));
    let from_picture = earlier.filter(applies).find_map(|source| choose(source, None));
    from_picture.or_else(|| choose(image, image.script_source()))
}
