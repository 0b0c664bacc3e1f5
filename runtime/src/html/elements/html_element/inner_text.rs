//! `innerText` and `outerText`: an element's text as it is rendered.
//!
//! <https://html.spec.whatwg.org/multipage/dom.html#the-innertext-idl-attribute>

use std::borrow::Cow;

use jsloop_dom::{Dom, DomError, NodeData, NodeId, Point, local_name, ns};
use jsloop_render::Renderer;

use crate::agent::Scope;
use crate::html::input::aiming::for_input;
use crate::html::input::focus::holding_focus_events;
use crate::html::input::focus_fixup::{blur_before_emptying, blur_before_removal};
use crate::html::rendering::update::laid_out;
use crate::realm::webidl::{Call, Outcome};

/// Their children have no boxes.
const REPLACED: &str = "audio canvas embed iframe img input meter progress textarea video";
const SVG_SHOWN: &str = "a foreignObject g svg switch text textPath tspan";

#[derive(Clone)]
struct TextStyle {
    is_visible: bool,
    /// The values of `white-space-collapse` and `text-transform`.
    white_space: String,
    transform: String,
}

/// What an element's box does to the text around it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Inline,
    /// It has lines of its own, and stands in a line.
    Atomic,
    /// With the number of line breaks that it needs on either side.
    Block(usize),
    /// With what separates it from the next of its kind, if there is one.
    TablePart(Option<char>),
}

enum Step {
    Enter(NodeId, TextStyle),
    Leave(Layout),
}

#[derive(Default)]
struct Lines {
    text: String,
    /// Line breaks that are due before any more text.
    breaks: usize,
    /// Whether anything stands in the line, so that a space after it counts.
    has_content: bool,
    /// A space that is dropped if the line ends here, and whether it is visible.
    space: Option<bool>,
}

impl Lines {
    fn push(&mut self, character: char) {
        let breaks = std::mem::take(&mut self.breaks);
        if !self.text.is_empty() {
            self.text.extend(std::iter::repeat_n('\n', breaks));
        }
        self.text.push(character);
    }

    fn keep_space(&mut self) {
        if self.space.take() == Some(true) {
            self.push(' ');
        }
    }

    fn end_line(&mut self) {
        (self.space, self.has_content) = (None, false);
    }

    fn add_character(&mut self, character: char, style: &TextStyle) {
        let is_collapsed = match (character, style.white_space.as_str()) {
            (_, "preserve" | "break-spaces") | ('\n', "preserve-breaks") => false,
            _ => matches!(character, ' ' | '\t' | '\n' | '\r'),
        };
        if is_collapsed {
            self.space = self.space.or(self.has_content.then_some(style.is_visible));
            return;
        }
        if character == '\n' {
            self.end_line();
        } else {
            self.keep_space();
        }
        let is_in_word = |it: char| it.is_alphanumeric() || matches!(it, '\'' | '’' | '_');
        let starts_word = !self.has_content || !self.text.ends_with(is_in_word);
        self.has_content = character != '\n';
        match style.transform.as_str() {
            _ if !style.is_visible => {}
            "capitalize" if starts_word => character.to_uppercase().for_each(|it| self.push(it)),
            _ => self.push(character),
        }
    }

    fn add_text(&mut self, data: &str, style: &TextStyle) {
        let data = match style.transform.as_str() {
            "uppercase" => data.to_uppercase(),
            "lowercase" => data.to_lowercase(),
            _ => data.to_owned(),
        };
        data.chars().for_each(|character| self.add_character(character, style));
    }

    fn enter(&mut self, layout: Layout) {
        match layout {
            Layout::Inline => return,
            Layout::Atomic => self.keep_space(),
            Layout::Block(breaks) => self.breaks = self.breaks.max(breaks),
            Layout::TablePart(_) => {}
        }
        self.end_line();
    }

    fn leave(&mut self, layout: Layout) {
        match layout {
            Layout::Inline => return,
            Layout::Atomic | Layout::TablePart(None) => {}
            Layout::Block(breaks) => self.breaks = self.breaks.max(breaks),
            Layout::TablePart(Some(separator)) => self.push(separator),
        }
        (self.space, self.has_content) = (None, layout == Layout::Atomic);
    }
}

struct Reader<'a> {
    dom: &'a Dom,
    renderer: &'a mut Renderer,
    /// The part that is wanted, if not all is.
    ends: Option<[Point; 2]>,
}

impl Reader<'_> {
    /// The renderer draws a list in its own way, so the styles of its options say nothing.
    fn is_option(&self, element: NodeId) -> bool {
        let is_in_list = |it| self.dom.is(it, &local_name!("select"));
        self.dom.is_one_of(element, "optgroup option")
            && self.dom.inclusive_ancestors(element).any(is_in_list)
    }

    fn display(&mut self, element: NodeId) -> String {
        match self.dom.element(element) {
            _ if self.is_option(element) => "block".into(),
            Some(it) if it.name.ns == ns!(svg) && &*it.name.local == "text" => "block".into(),
            Some(it)
                if it.name.ns == ns!(svg)
                    && !SVG_SHOWN.split(' ').any(|tag| *tag == *it.name.local) =>
            {
                "none".into()
            }
            _ => self.renderer.resolved_value(element, "", "display"),
        }
    }

    fn is_rendered(&mut self, element: NodeId) -> bool {
        let dom = self.dom;
        let mut elements = dom.composed_ancestors(element).filter(|&it| dom.is_element(it));
        elements.all(|it| !matches!(self.display(it).as_str(), "" | "none"))
    }

    fn text_style(&mut self, element: NodeId) -> TextStyle {
        let is_option = self.is_option(element) || !self.dom.is_element(element);
        let mut value = |property| self.renderer.resolved_value(element, "", property);
        TextStyle {
            is_visible: is_option || value("visibility") == "visible",
            white_space: value("white-space-collapse"),
            transform: value("text-transform"),
        }
    }

    fn has_next_cell(&mut self, cell: NodeId) -> bool {
        let dom = self.dom;
        dom.following_siblings(cell)
            .any(|it| dom.is_element(it) && self.display(it) == "table-cell")
    }

    fn has_next_row(&mut self, row: NodeId) -> bool {
        let dom = self.dom;
        let group = dom[row].parent.filter(|&it| self.display(it).ends_with("-group"));
        let later_groups = group.into_iter().flat_map(|it| dom.following_siblings(it));
        let mut later =
            dom.following_siblings(row).chain(later_groups.flat_map(|it| dom.children(it)));
        later
            .any(|it| dom.is_element(it) && self.display(it) == "table-row" && self.is_rendered(it))
    }

    /// `None` if the element has no box, and nor has anything in it.
    fn layout(&mut self, element: NodeId, is_visible: bool) -> Option<Layout> {
        let breaks = |count| Layout::Block(if is_visible { count } else { 0 });
        Some(match self.display(element).as_str() {
            "" | "none" => return None,
            "contents" => Layout::Inline,
            _ if self.dom.is(element, &local_name!("p")) => breaks(2),
            "table-cell" => {
                Layout::TablePart((is_visible && self.has_next_cell(element)).then_some('\t'))
            }
            "table-row" => {
                Layout::TablePart((is_visible && self.has_next_row(element)).then_some('\n'))
            }
            "inline" if self.dom.is_one_of(element, REPLACED) => Layout::Atomic,
            "inline" if self.dom.element(element)?.name.local == local_name!("svg") => {
                Layout::Atomic
            }
            "inline" | "ruby" | "ruby-text" => Layout::Inline,
            display if display.starts_with("inline") => Layout::Atomic,
            display if display.ends_with("-group") => Layout::TablePart(None),
            _ => breaks(1),
        })
    }

    fn is_wanted(&self, node: NodeId) -> bool {
        let dom = self.dom;
        self.ends.is_none_or(|[start, end]| {
            dom.compare_points((node, dom.length_of(node)), start).is_ge()
                && dom.compare_points((node, 0), end).is_le()
        })
    }

    fn wanted_text(&self, node: NodeId) -> Cow<'_, str> {
        let all = self.dom.data(node).unwrap_or_default();
        let [from, to] = [0, 1]
            .map(|side| self.ends.map(|it| it[side]).filter(|it| it.0 == node).map(|it| it.1));
        if from.or(to).is_none() {
            return all.into();
        }
        let from = from.unwrap_or(0);
        self.dom
            .substring_data(node, from, to.unwrap_or(u32::MAX) - from)
            .unwrap_or_default()
            .into()
    }

    /// The steps for an element's children, the first last.
    fn children(&self, element: NodeId, style: &TextStyle) -> Vec<Step> {
        let dom = self.dom;
        let hides_text = dom.is_one_of(element, "optgroup select")
            || (dom.is(element, &local_name!("details")) && !dom.has_attribute(element, "open"));
        let is_shown = |&child: &NodeId| {
            let is_slotted =
                dom.shadow_root(element).is_none() || dom.assigned_slot(child).is_some();
            is_slotted
                && self.is_wanted(child)
                && !dom.is_one_of(element, REPLACED)
                && !(hides_text && dom.is_text(child))
        };
        let shown: Vec<_> = dom.children(element).filter(is_shown).collect();
        shown.into_iter().rev().map(|child| Step::Enter(child, style.clone())).collect()
    }

    /// `None` if the element is not being rendered. An option in a closed list is not. What a closed
    /// `<details>` holds is, but shows no text.
    fn rendered_text(&mut self, element: NodeId) -> Option<String> {
        let dom = self.dom;
        let folded_into = |node: NodeId| {
            let is_closed =
                |&it: &NodeId| dom.is_one_of(it, "details") && !dom.has_attribute(it, "open");
            dom[node].parent.filter(is_closed).filter(|_| !dom.is_one_of(node, "summary"))
        };
        match dom.inclusive_ancestors(element).filter_map(folded_into).last() {
            Some(details) => self.is_rendered(details).then(String::new),
            None if self.is_option(element) => None,
            None => self.is_rendered(element).then(|| self.collect(element)),
        }
    }

    /// <https://html.spec.whatwg.org/multipage/dom.html#rendered-text-collection-steps>
    fn collect(&mut self, root: NodeId) -> String {
        let (dom, root_style) = (self.dom, self.text_style(root));
        let (mut lines, mut steps) = (Lines::default(), self.children(root, &root_style));
        // A space at either end of a part counts, if text stands beyond it.
        let [has_before, has_after] = [0, 1].map(|side| {
            let (node, offset) = self.ends?[side];
            let (from, count) = if side == 0 { (0, offset) } else { (offset, u32::MAX - offset) };
            dom.is_text(node)
                .then(|| dom.substring_data(node, from, count).ok())?
                .filter(|it| !it.trim_ascii().is_empty())
        });
        lines.has_content = has_before.is_some();
        while let Some(step) = steps.pop() {
            if has_after.is_some()
                && matches!(step, Step::Leave(_))
                && steps.iter().all(|it| matches!(it, Step::Leave(_)))
            {
                break;
            }
            match step {
                Step::Leave(layout) => lines.leave(layout),
                Step::Enter(node, style) if dom.is_text(node) => {
                    lines.add_text(&self.wanted_text(node), &style)
                }
                Step::Enter(node, _) if dom.is_element(node) => {
                    let style = self.text_style(node);
                    let Some(layout) = self.layout(node, style.is_visible) else { continue };
                    if dom.is(node, &local_name!("br")) {
                        lines
                            .add_text("\n", &TextStyle { white_space: "preserve".into(), ..style });
                        continue;
                    }
                    lines.enter(layout);
                    steps.push(Step::Leave(layout));
                    steps.extend(self.children(node, &style));
                }
                Step::Enter(..) => {}
            }
        }
        if has_after.is_some() {
            lines.keep_space();
        }
        lines.text
    }
}

/// What is shown between two points.
pub(crate) fn text_between(scope: &Scope, [start, end]: [Point; 2]) -> String {
    for_input(scope, || {
        let (mut renderer, dom) = (laid_out(scope), scope.dom());
        let around = dom
            .inclusive_ancestors(start.0)
            .find(|&it| dom.data(it).is_none() && dom.contains(it, end.0))?;
        let mut reader = Reader { dom: &dom, renderer: &mut renderer, ends: Some([start, end]) };
        match dom.is_element(around) {
            true => reader.rendered_text(around),
            false => Some(reader.collect(around)),
        }
    })
    .unwrap_or_default()
}

/// <https://html.spec.whatwg.org/multipage/dom.html#get-the-text-steps>
pub(crate) fn get(c: &mut Call) -> Outcome {
    let element = c.node()?;
    let is_in_page = c.dom().is_in_page(element);
    let rendered = is_in_page.then(|| {
        let (mut renderer, dom) = (laid_out(c), c.dom());
        let mut reader = Reader { dom: &dom, renderer: &mut renderer, ends: None };
        reader.rendered_text(element)
    });
    let text = rendered.flatten().or_else(|| c.dom().text_content(element));
    c.ret(text)
}

/// <https://html.spec.whatwg.org/multipage/dom.html#rendered-text-fragment>
fn rendered_text_fragment(dom: &mut Dom, document: NodeId, text: &str) -> NodeId {
    let fragment = dom.create_fragment(document);
    for (index, line) in text.replace("\r\n", "\n").split(['\r', '\n']).enumerate() {
        let line_break = (index > 0).then(|| dom.create_html_element(document, local_name!("br")));
        let line = (!line.is_empty()).then(|| dom.create(document, NodeData::Text(line.into())));
        line_break.into_iter().chain(line).for_each(|node| dom.insert(node, fragment, None));
    }
    fragment
}

pub(crate) fn set_inner(c: &mut Call) -> Outcome {
    holding_focus_events(c, replace_contents)
}

fn replace_contents(c: &mut Call) -> Outcome {
    let (element, text) = (c.node()?, c.string_or_null(0)?);
    blur_before_emptying(c, element);
    c.write(|dom, element| {
        let fragment = rendered_text_fragment(dom, dom[element].document, &text);
        dom.replace_all(Some(fragment), element);
    })
}

/// <https://html.spec.whatwg.org/multipage/dom.html#dom-outertext>
pub(crate) fn set_outer(c: &mut Call) -> Outcome {
    let (element, text) = (c.node()?, c.string_or_null(0)?);
    blur_before_removal(c, element)?;
    c.write(|dom, element| {
        let no_parent =
            || DomError::new("NoModificationAllowedError", "The element has no parent.");
        let (parent, document) =
            (dom[element].parent.ok_or_else(no_parent)?, dom[element].document);
        let (previous, next) = (dom[element].previous_sibling, dom[element].next_sibling);
        let new = match text.is_empty() {
            true => dom.create(document, NodeData::Text(text)),
            false => rendered_text_fragment(dom, document, &text),
        };
        dom.replace(element, new, parent)?;
        let last = next.and_then(|it| dom[it].previous_sibling);
        last.into_iter().chain(previous).for_each(|node| merge_with_next_text(dom, node));
        Ok::<_, DomError>(())
    })
}

fn merge_with_next_text(dom: &mut Dom, node: NodeId) {
    if let Some(next) = dom[node].next_sibling.filter(|&it| dom.is_text(node) && dom.is_text(it)) {
        let more = dom.data(next).unwrap_or_default().to_owned();
        dom.append_data(node, &more);
        dom.remove(next);
    }
}
