//! Shows form controls in the mirror. Their state is the tree's; Blitz only draws it.

use blitz_dom::{Attribute, NodeId as BlitzId, QualName, local_name, ns};
use jsloop_dom::{Dom, NodeId, STATES};

use super::invalidation::set_attribute;
use super::{Mirror, attribute};
use crate::boxes;
use crate::css::rewriting::{STATE, USUAL_STATES};
use blitz_dom::Node;
use parley::{FontStyle, FontWeight, StyleProperty};
use style::properties::ComputedValues;
use style::selector_parser::PseudoElement;
use style::servo_arc::Arc;
use style::values::computed::{self, TextAlign};

/// Whether the element must be built again when this attribute changes.
pub(super) fn is_built_from(dom: &Dom, node: NodeId, name: &QualName) -> bool {
    match name.local {
        local_name!("type") => dom.is_one_of(node, "input"),
        local_name!("value") => {
            dom.is_one_of(node, "input")
                && matches!(dom.input_type(node), "button" | "reset" | "submit")
        }
        local_name!("open") => dom.is_one_of(node, "details"),
        _ => false,
    }
}

fn states(dom: &Dom, node: NodeId) -> String {
    let is_plain = !dom.is_custom_control(node)
        && !dom.is_one_of(
            node,
            "button details dialog fieldset form input optgroup option progress select textarea",
        );
    let applies = |state: &&str| {
        !is_plain
            || matches!(
                *state,
                "defined" | "focus" | "focus-visible" | "focus-within" | "popover-open" | "target"
            )
            || (state.starts_with("read-") && dom.has_attribute(node, "contenteditable"))
    };
    let mark = |state| match (USUAL_STATES.contains(&state), dom.has_state(node, state)) {
        (true, false) => Some(format!("not-{state}")),
        (false, true) => Some(state.to_owned()),
        _ => None,
    };
    let custom =
        dom.control(node).custom_states.iter().filter(|state| !state.contains(char::is_whitespace));
    let custom = custom.map(|state| format!("custom-{state}"));
    STATES.into_iter().filter(applies).filter_map(mark).chain(custom).collect::<Vec<_>>().join(" ")
}

/// Those that the mirror has besides the element's own, or in their place.
pub(super) fn attributes(dom: &Dom, node: NodeId) -> Vec<Attribute> {
    let mut shown = Vec::from_iter(
        Some(states(dom, node)).filter(|it| !it.is_empty()).map(|it| attribute(STATE, it)),
    );
    if dom.is_one_of(node, "select") && dom.is_list_box(node) {
        shown.push(attribute("jsloop-list", ""));
    } else if dom.is_one_of(node, "input") && dom.has_attribute(node, "type") {
        // Blitz makes an editor only for the types that it knows.
        let is_unknown = dom.is_text_field(node)
            && !matches!(
                dom.input_type(node),
                "email" | "number" | "password" | "search" | "tel" | "url"
            );
        let kind = if is_unknown { "text" } else { dom.input_type(node) };
        // In capitals, selectors still match it but Blitz draws nothing, and leaves that to our CSS.
        shown.push(attribute(
            "type",
            if dom.is_checkable(node) { kind.to_ascii_uppercase() } else { kind.into() },
        ));
        match dom.input_type(node) {
            "submit" if !dom.has_attribute(node, "value") => {
                shown.push(attribute("value", "Submit"))
            }
            "reset" if !dom.has_attribute(node, "value") => shown.push(attribute("value", "Reset")),
            _ => {}
        }
    }
    shown
}

/// The custom properties from which `user_agent.css` draws the control.
pub(super) fn style(dom: &Dom, node: NodeId) -> Option<String> {
    let value = match dom.input_type(node) {
        "color" => return Some(format!("--jsloop-color:{}", dom.value(node))),
        "range" => dom.value(node).parse().ok()?,
        "" if dom.is_one_of(node, "progress meter") => {
            dom.number_attribute(node, "value").unwrap_or(0.0)
        }
        "" if dom.is_one_of(node, "textarea") => {
            return Some(format!("--jsloop-size:{}", dom.number_attribute(node, "cols")?));
        }
        "" => return None,
        _ => return Some(format!("--jsloop-size:{}", dom.number_attribute(node, "size")?)),
    };
    let (least, most) = dom.bounds(node);
    Some(format!(
        "--jsloop-fill:{}%",
        (100.0 * (value - least) / (most - least).max(f64::MIN_POSITIVE)).clamp(0.0, 100.0)
    ))
}

/// What a field shows, with the selection's ends as offsets in that.
fn shown_text(dom: &Dom, node: NodeId) -> (String, [usize; 2]) {
    if dom.has_state(node, "placeholder-shown") && dom.raw_value(node).is_empty() {
        return (dom.attribute(node, "placeholder").unwrap_or_default().into(), [0, 0]);
    }
    let mut text = dom.raw_value(node);
    if dom.input_type(node) == "password" {
        text = "•".repeat(text.encode_utf16().count());
    }
    let ends = byte_offsets(&text, dom.control(node).selection);
    (text, ends)
}

/// `None` unless the field shows its placeholder. The sheets have been rewritten to put it there.
pub(crate) fn placeholder_style(field: &Node) -> Option<Arc<ComputedValues>> {
    field.stylo_element_data().get()?.styles.pseudos.get(&PseudoElement::Selection).cloned()
}

/// The size, the weight, and whether it slants.
fn font_of(style: &ComputedValues) -> (f32, f32, bool) {
    let font = style.get_font();
    let slants = font.font_style != computed::FontStyle::NORMAL;
    (font.font_size.used_size.0.px(), font.font_weight.value(), slants)
}

fn has_other_font(field: &Node) -> Option<bool> {
    Some(font_of(&*placeholder_style(field)?) != font_of(&**field.primary_styles()?))
}

/// Blitz gives the editor the field's own font each time that it builds the field. Returns whether
/// the text now has another.
fn choose_font(mirror: &mut Mirror, id: BlitzId) -> Option<bool> {
    let field = mirror.blitz.get_node_mut(id)?;
    let own = font_of(&**field.primary_styles()?);
    let wanted @ (size, weight, slants) = placeholder_style(field).map_or(own, |it| font_of(&it));
    let styles = field.element_data_mut()?.text_input_data_mut()?.editor.edit_styles();
    styles.insert(StyleProperty::FontSize(size));
    styles.insert(StyleProperty::FontWeight(FontWeight::new(weight)));
    styles.insert(StyleProperty::FontStyle(if slants {
        FontStyle::Italic
    } else {
        FontStyle::Normal
    }));
    Some(wanted != own)
}

/// Takes two places in UTF-16 units.
fn byte_offsets(text: &str, places: (usize, usize)) -> [usize; 2] {
    <[usize; 2]>::from(places).map(|place| {
        let mut units = 0;
        let is_past = |it: char| {
            units += it.len_utf16();
            units > place
        };
        text.find(is_past).unwrap_or(text.len())
    })
}

/// Returns the node that is to hold the element's children.
pub(super) fn build_control(mirror: &mut Mirror, dom: &Dom, node: NodeId, id: BlitzId) -> BlitzId {
    mirror.stale_fields.extend(dom.is_text_field(node).then_some(node));
    if !dom.is_one_of(node, "select") {
        return id;
    }
    let part = |name: &str| QualName::new(None, ns!(html), name.into());
    if !dom.is_list_box(node) {
        let label = dom.selected_options(node).first().map(|&it| dom.option_text(it));
        mirror.add_part(id, part("jsloop-label"), &(label.unwrap_or_default() + "\u{200b}"));
    }
    mirror.add_part(id, part("jsloop-options"), "")
}

/// The list of the `<select>` that is open. Only the one with the focus can be.
pub(crate) fn open_list(mirror: &Mirror, dom: &Dom) -> Option<BlitzId> {
    let is_open = |&it: &NodeId| dom.is_one_of(it, "select") && dom.has_state(it, "open");
    let select = mirror.counterpart(dom.focused(mirror.document).filter(is_open)?)?;
    mirror.blitz.get_node(select)?.children.last().copied()
}

pub(super) fn show_state(mirror: &mut Mirror, dom: &Dom, node: NodeId) {
    let Some(id) = mirror.counterpart(node).filter(|_| dom.is_element(node)) else { return };
    let Attribute { name, value } = attribute(STATE, states(dom, node));
    if mirror.blitz.get_node(id).and_then(|it| it.attr(name.local.clone())).unwrap_or_default()
        != value
    {
        set_attribute(mirror, id, name, Some(&value));
    }
    mirror.stale_fields.extend(dom.is_text_field(node).then_some(node));
}

/// Called after layout, which makes the editors of fields that are rendered.
pub(crate) fn fill_fields(mirror: &mut Mirror, dom: &Dom, draft: Option<(NodeId, (usize, usize))>) {
    let mut fields = std::mem::take(&mut mirror.stale_fields);
    let is_restyled = |&it: &NodeId| mirror.shown(it).and_then(has_other_font) == Some(true);
    fields.extend(mirror.placeholders.iter().copied().filter(is_restyled));

    fields.sort_unstable();
    fields.dedup();
    fields.retain(|&node| {
        let (Some(id), mut is_stale) = (mirror.counterpart(node), true) else { return false };
        let mut has_caret_moved = false;
        if dom.has_state(node, "placeholder-shown") {
            mirror.placeholders.insert(node);
        }
        // Such a field is filled again, in case its placeholder goes back to the field's font.
        let stays_stale = choose_font(mirror, id) == Some(true);

        mirror.blitz.with_text_input(id, |mut driver| {
            let (text, [anchor, caret]) = shown_text(dom, node);
            has_caret_moved = driver.editor.raw_text() != text
                || driver.editor.raw_selection().focus().index() != caret;
            driver.editor.set_text(&text);
            driver.select_byte_range(anchor, caret);
            let range = draft.filter(|it| it.0 == node).map(|it| byte_offsets(&text, it.1));
            if let Some([start, end]) = range.filter(|[start, end]| start < end) {
                driver.select_byte_range(start, end);
                driver.set_compose(&text[start..end], Some((end - start, end - start)));
            }
            is_stale = stays_stale;
        });
        show_caret(mirror, node, has_caret_moved && dom.focused(mirror.document) == Some(node));
        is_stale
    });
    mirror.stale_fields = fields;
}

/// A field of one line has its editor's own offset. A textarea scrolls as any box does, and follows
/// only a caret that is in use.
fn show_caret(mirror: &mut Mirror, field: NodeId, is_in_use: bool) -> Option<()> {
    let node = mirror.blitz.get_node_mut(mirror.counterpart(field)?)?;
    let (content, scrolled) = (boxes::content_box(node), node.scroll_offset().y);
    let input = node.element_data_mut()?.text_input_data_mut()?;
    if input.is_multiline {
        input.scroll_offset = scrolled as f32;
    }
    if is_in_use || !input.is_multiline {
        input.clamp_scroll_offset(content.width() as f32, content.height() as f32);
    }
    if input.is_multiline {
        let most = input.max_scroll_offset(content.width() as f32, content.height() as f32);
        let position = std::mem::take(&mut input.scroll_offset).min(most).round();
        node.scroll_offset_mut().y = position.into();
        mirror.scrolled.extend((position > 0.0).then_some(field));
    }
    Some(())
}

/// How far `text-align` moves the text of a field with one line, whose editor has no width.
pub(crate) fn indent_of_field(node: &Node) -> f64 {
    let share = match node.primary_styles().map(|it| it.clone_text_align()) {
        Some(TextAlign::Center) => 0.5,
        Some(TextAlign::Right | TextAlign::End) => 1.0,
        _ => 0.0,
    };
    let layout = node.element_data().and_then(|it| it.text_input_data()?.editor.try_layout());
    let text = layout.map_or(0.0, |it| it.full_width() / it.scale());
    share * (boxes::content_box(node).width() - f64::from(text)).max(0.0)
}

/// Where in a field's value a point of its content box falls, in UTF-16 units.
pub(crate) fn caret_at(mirror: &mut Mirror, node: NodeId, x: f32, y: f32) -> Option<usize> {
    let (id, scale, mut caret) = (mirror.counterpart(node)?, mirror.blitz.viewport().scale(), None);
    let field = mirror.blitz.get_node(id)?;
    let input = field.element_data()?.text_input_data()?;
    let (x, y) = if input.is_multiline {
        (x, y + field.scroll_offset().y as f32)
    } else {
        (x + input.scroll_offset - indent_of_field(field) as f32, 1.0)
    };
    mirror.blitz.with_text_input(id, |mut driver| {
        driver.move_to_point(x * scale, y * scale);
        let before = driver.editor.raw_text().get(..driver.editor.raw_selection().focus().index());
        caret = before.map(|it| it.encode_utf16().count());
    });
    caret
}
