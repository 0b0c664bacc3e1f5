//! Keeps the editor of each text field as the tree has it: its text, selection, font and scrolling.

use blitz_dom::{Node, NodeId as BlitzId};
use jsloop_dom::{Dom, NodeId};
use parley::{FontStyle, FontWeight, StyleProperty};
use style::properties::ComputedValues;
use style::selector_parser::PseudoElement;
use style::servo_arc::Arc;
use style::values::computed::{self, TextAlign};

use super::Mirror;
use crate::boxes;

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
