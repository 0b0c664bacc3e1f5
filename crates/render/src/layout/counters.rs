//! Blitz makes generated content of strings alone. While it lays out, a pseudo-element that has counters
//! or quotes is lent a style in which they are strings.
//!
//! <https://drafts.csswg.org/css-lists/#auto-numbering>

use blitz_dom::{Node, NodeId as BlitzId, local_name};
use style::properties::ComputedValues;
use style::selector_parser::{PseudoElement, RestyleDamage};
use style::servo_arc::Arc;
use style::values::computed::{Content, ContentItem};
use style_traits::ToCss;

use crate::boxes::tag_of;
use crate::css::kept;
use crate::mirror::Mirror;

const QUOTES: [[&str; 2]; 2] = [["“", "”"], ["‘", "’"]];

type Loan = (BlitzId, PseudoElement, Arc<ComputedValues>);

struct Counter {
    name: String,
    value: i32,
    /// That of the element that made it. It lasts to the end of that one's parent.
    level: usize,
}

#[derive(Default)]
struct Walk {
    counters: Vec<Counter>,
    quote_depth: usize,
    loans: Vec<Loan>,
}

/// <https://drafts.csswg.org/css-counter-styles/#predefined-counters>
pub(crate) fn counter_text(value: i32, style: &str) -> String {
    const ROMAN: [(i32, &str); 13] = [
        (1000, "m"),
        (900, "cm"),
        (500, "d"),
        (400, "cd"),
        (100, "c"),
        (90, "xc"),
        (50, "l"),
        (40, "xl"),
        (10, "x"),
        (9, "ix"),
        (5, "v"),
        (4, "iv"),
        (1, "i"),
    ];
    let alphabetic = |letters: &str| {
        let letters: Vec<_> = letters.chars().collect();
        let rests = std::iter::successors(Some(value as usize - 1), |it| {
            (it / letters.len()).checked_sub(1)
        });
        rests.map(|it| letters[it % letters.len()]).collect::<Vec<_>>().iter().rev().collect()
    };
    match (style, value) {
        ("none", _) => String::new(),
        ("disc", _) => "•".into(),
        ("circle", _) => "◦".into(),
        ("square", _) => "▪".into(),
        ("decimal-leading-zero", _) => format!("{value:02}"),
        ("lower-alpha" | "lower-latin", 1..) => alphabetic("abcdefghijklmnopqrstuvwxyz"),
        ("lower-greek", 1..) => alphabetic("αβγδεζηθικλμνξοπρστυφχψω"),
        ("lower-roman", 1..4000) => {
            let numerals = ROMAN.iter().scan(value, |rest, (worth, signs)| {
                Some(signs.repeat((std::mem::replace(rest, *rest % worth) / worth) as usize))
            });
            numerals.collect()
        }
        ("upper-alpha" | "upper-latin" | "upper-roman", _) => {
            counter_text(value, &style.replace("upper", "lower")).to_uppercase()
        }
        _ => value.to_string(),
    }
}

impl Walk {
    fn reset(&mut self, name: &str, value: i32, level: usize) {
        self.counters.retain(|it| it.level != level || it.name != name);
        self.counters.push(Counter { name: name.into(), value, level });
    }

    fn innermost(&mut self, name: &str, level: usize) -> &mut i32 {
        let place = self.counters.iter().rposition(|it| it.name == name).unwrap_or_else(|| {
            self.reset(name, 0, level);
            self.counters.len() - 1
        });
        &mut self.counters[place].value
    }

    fn follow_style(&mut self, style: &ComputedValues, level: usize) {
        let own = style.get_counters();
        own.counter_reset.iter().for_each(|it| self.reset(&it.name.0, it.value, level));
        let counts_item = style.clone_display().is_list_item()
            && own.counter_increment.iter().all(|it| &*it.name.0 != "list-item");
        let increments = own.counter_increment.iter().map(|it| (&*it.name.0, it.value));
        for (name, step) in increments.chain(counts_item.then_some(("list-item", 1))) {
            let value = self.innermost(name, level);
            *value = value.saturating_add(step);
        }
        let settings = kept::declared(style, "counter-set").unwrap_or_default();
        let mut words = settings.split_whitespace().filter(|it| *it != "none").peekable();
        while let Some(name) = words.next() {
            *self.innermost(name, level) = words
                .next_if(|it| it.parse::<i32>().is_ok())
                .and_then(|it| it.parse().ok())
                .unwrap_or(0);
        }
    }

    /// `None` if it is a string already, or cannot be one.
    fn text_of(&mut self, item: &ContentItem, level: usize) -> Option<String> {
        let quote = |depth: usize, side: usize| QUOTES[depth.min(1)][side].to_owned();
        Some(match item {
            ContentItem::Counter(name, style) => {
                counter_text(*self.innermost(&name.0, level), &style.to_css_string())
            }
            ContentItem::Counters(name, joint, style) => {
                self.innermost(&name.0, level);
                let all = self.counters.iter().filter(|it| *it.name == *name.0);
                all.map(|it| counter_text(it.value, &style.to_css_string()))
                    .collect::<Vec<_>>()
                    .join(joint)
            }
            ContentItem::OpenQuote => {
                self.quote_depth += 1;
                quote(self.quote_depth - 1, 0)
            }
            ContentItem::CloseQuote => {
                self.quote_depth = self.quote_depth.saturating_sub(1);
                quote(self.quote_depth, 1)
            }
            _ => return None,
        })
    }

    fn visit_pseudo(&mut self, node: &Node, which: PseudoElement, level: usize) -> Option<()> {
        let style = node.stylo_element_data().get()?.styles.pseudos.get(&which)?.clone();
        let Content::Items(mut content) = style.get_counters().content.clone() else { return None };
        (!style.clone_display().is_none()).then(|| self.follow_style(&style, level))?;
        let mut has_changed = false;
        for item in content.items.iter_mut() {
            if let Some(text) = self.text_of(item, level) {
                (*item, has_changed) = (ContentItem::String(text.into()), true);
            }
        }
        let mut lent = has_changed.then(|| ComputedValues::clone(&style))?;
        lent.mutate_counters().content = Content::Items(content);
        self.loans.push((node.id, which, lent.into()));
        Some(())
    }

    fn visit(&mut self, node: &Node, level: usize) -> Option<()> {
        let style = node.primary_styles().filter(|it| !it.clone_display().is_none())?;
        if matches!(tag_of(node), "ol" | "ul" | "menu") {
            let start =
                node.attr(local_name!("start")).and_then(|it| it.trim().parse::<i32>().ok());
            self.reset("list-item", start.unwrap_or(1).saturating_sub(1), level);
        }
        self.follow_style(&style, level);
        self.visit_pseudo(node, PseudoElement::Before, level + 1);
        node.children.iter().for_each(|&id| _ = self.visit(node.with(id), level + 1));
        self.visit_pseudo(node, PseudoElement::After, level + 1);
        self.counters.retain(|it| it.level <= level);
        Some(())
    }
}

/// Returns the styles that the pseudo-elements had.
fn lend(mirror: &mut Mirror, loans: Vec<Loan>) -> Vec<Loan> {
    let swap = |(id, which, style): Loan| {
        let mut data = mirror.blitz.get_node_mut(id)?.try_stylo_element_data_mut()?.get_mut()?;
        let own = data.styles.pseudos.get(&which)?.clone();
        data.styles.pseudos.set(&which, style);
        Some((id, which, own))
    };
    loans.into_iter().filter_map(swap).collect()
}

pub(super) fn with_counters(mirror: &mut Mirror, lay_out: impl FnOnce(&mut Mirror)) {
    let mut walk = Walk::default();
    mirror.blitz.try_root_element().and_then(|root| walk.visit(root, 0));
    for (id, which, style) in &walk.loans {
        let Some(node) = mirror.blitz.get_node_mut(*id) else { continue };
        let shown = if *which == PseudoElement::Before { node.before() } else { node.after() };
        let text = |item: &ContentItem| {
            if let ContentItem::String(it) = item { it.to_string() } else { String::new() }
        };
        let Content::Items(content) = &style.get_counters().content else { continue };
        if shown.map(|it| node.with(it).text_content())
            != Some(content.items.iter().map(text).collect())
        {
            node.insert_damage(RestyleDamage::from_bits_retain(!0));
        }
    }
    let own = lend(mirror, walk.loans);
    lay_out(mirror);
    lend(mirror, own);
}
