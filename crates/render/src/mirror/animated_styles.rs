//! Puts the values of animations into Blitz's cascade, and keeps each element's style without them.
//!
//! Blitz lets nobody else fill the cascade's levels for animations and transitions. The end of the
//! mirror's `style` attribute ranks the same: a normal declaration there loses only to important
//! ones, as an animation does, and an important one beats those too, as a transition does. A
//! pseudo-element has no such attribute, so it gets a rule of its own, which is edited in place.

use blitz_dom::{Node, NodeId as BlitzId, QualName, RestyleHint, local_name, ns};
use jsloop_dom::NodeId;
use rustc_hash::FxHashMap;
use style::properties::animated_properties::AnimationValue;
use style::properties::declaration_block::Importance;
use style::properties::{ComputedValues, PropertyDeclaration, PropertyDeclarationBlock};
use style::selector_parser::PseudoElement;
use style::servo_arc::Arc;
use style::shared_lock::Locked;
use style::stylesheets::{CssRule, Origin, StylesheetInDocument};

use super::{Mirror, attribute};
use crate::css::rewriting::STARTING;

/// The time that Blitz is told. It is so late that adding a duration changes nothing, so each
/// transition that Stylo starts by itself is over at the next styling.
pub(crate) const END_OF_TIME: f64 = 1e300;
/// An inherited value may start one of Stylo's transitions at each level of the tree in turn.
const MOST_STYLINGS: usize = 1024;
/// It gives a selector more specificity than a page's is likely to have.
const OUTRANKING: &str = ":is(*,#a#a#a#a#a#a#a#a#a#a#a#a#a#a#a#a)";

type Block = Arc<Locked<PropertyDeclarationBlock>>;
type Style = Arc<ComputedValues>;

/// In composite order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Pseudo {
    None,
    Before,
    /// One that is not rendered, with its selector.
    Other(&'static str),
    After,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target {
    pub element: NodeId,
    pub pseudo: Pseudo,
}

#[derive(PartialEq)]
pub(crate) struct AnimatedValue {
    pub(crate) value: AnimationValue,
    pub(crate) source: Source,
}

/// What made the topmost animation of a property.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Transition,
    CssAnimation,
    Script,
}

/// A rule for the `::before` and one for the `::after` of the element that has an attribute.
struct PseudoRules {
    blocks: [Block; 2],
    attribute: String,
}

#[derive(Default)]
pub(crate) struct AnimatedStyles {
    /// For each of [`Pseudo::STYLED`] that was rendered at the last change of style.
    base: FxHashMap<NodeId, [Option<Style>; 3]>,
    pub(crate) has_base_styles: bool,
    /// It changes with the sheets and the viewport.
    pub(crate) generation: u32,
    shown: FxHashMap<Target, Vec<AnimatedValue>>,
    /// The `style` attributes that have been replaced.
    originals: FxHashMap<NodeId, Option<Block>>,
    pseudo_rules: FxHashMap<NodeId, PseudoRules>,
    spare_rules: Vec<PseudoRules>,
}

impl Pseudo {
    pub(crate) const STYLED: [Self; 3] = [Self::None, Self::Before, Self::After];

    /// It is empty for the element itself.
    pub fn selector(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Before => "::before",
            Self::After => "::after",
            Self::Other(selector) => selector,
        }
    }

    fn index(self) -> Option<usize> {
        Self::STYLED.iter().position(|&it| it == self)
    }
}

impl AnimatedStyles {
    /// With no animations in it. `None` unless the target is rendered.
    pub(crate) fn rendered_style(&self, target: Target) -> Option<&Style> {
        self.base.get(&target.element)?[target.pseudo.index()?].as_ref()
    }

    /// Takes the base styles of the mirror that this one replaces.
    pub(super) fn follow_on(&mut self, old: Self) {
        (self.base, self.generation) = (old.base, old.generation);
    }

    pub(super) fn is_animated(&self, element: NodeId) -> bool {
        self.originals.contains_key(&element)
    }

    /// For an element that has left the mirror, after the values were [withdrawn](withdraw_values).
    pub(super) fn forget(&mut self, element: NodeId) {
        if self.has_base_styles {
            self.base.remove(&element);
            self.spare_rules.extend(self.pseudo_rules.remove(&element));
        }
    }
}

/// Styles the mirror, and lets none of Stylo's own transitions last.
pub(crate) fn resolve_styles(mirror: &mut Mirror) {
    for _ in 0..MOST_STYLINGS {
        mirror.blitz.resolve_stylist(END_OF_TIME);
        if !mirror.blitz.is_animating() {
            break;
        }
    }
}

fn is_displayed(style: &&Style) -> bool {
    !style.clone_display().is_none()
}

/// For each of [`Pseudo::STYLED`], the style that it has if it is rendered. An element that is not
/// displayed is rendered still if it `lingers`.
fn read_styles<T>(
    node: &Node,
    lingers: impl FnOnce(&ComputedValues) -> bool,
    read: impl FnOnce([Option<&Style>; 3]) -> T,
) -> T {
    let data = node.stylo_element_data().get();
    let styles = data.as_ref().map(|it| &it.styles);
    let own = styles.and_then(|it| it.get_primary()).filter(|it| is_displayed(it) || lingers(it));
    let pseudo = |which| {
        let style = own.and(styles)?.pseudos.get(&which).filter(is_displayed);
        style.filter(|it| !it.ineffective_content_property())
    };
    read([own, pseudo(PseudoElement::Before), pseudo(PseudoElement::After)])
}

/// Takes a mirror that is styled with no animations. `is_wanted` is asked about each rendered target,
/// and is told whether it has been styled anew. Returns those wanted, with their former styles.
/// `lingers` is given the former and the new style of an element that is not displayed.
pub(crate) fn record_base_styles(
    mirror: &mut Mirror,
    lingers: impl Fn(NodeId, &ComputedValues, &ComputedValues) -> bool,
    is_wanted: impl Fn(Target, &ComputedValues, bool) -> bool,
) -> Vec<(Target, Option<Style>)> {
    let mut wanted = Vec::new();
    mirror.animated.has_base_styles = true;
    for (&element, &id) in &mirror.to_blitz {
        let Some(node) = mirror.blitz.get_node(id).filter(|it| it.is_element()) else { continue };
        let known = mirror.animated.base.entry(element).or_default();
        let before = known[0].clone();
        let lingers =
            |after: &ComputedValues| before.is_some_and(|it| lingers(element, &it, after));
        read_styles(node, lingers, |styles| {
            for ((pseudo, style), known) in Pseudo::STYLED.into_iter().zip(styles).zip(known) {
                let target = Target { element, pseudo };
                let is_same = style.zip(known.as_ref()).is_some_and(|(a, b)| Arc::ptr_eq(a, b));
                if style.is_some_and(|style| is_wanted(target, style, !is_same)) {
                    wanted.push((target, known.clone()));
                }
                if !is_same {
                    *known = style.cloned();
                }
            }
        });
    }
    wanted
}

/// For a rendered element whose change of style starts nothing.
pub(super) fn record_base_style(mirror: &mut Mirror, element: NodeId) {
    let style = mirror.shown(element).and_then(|it| Some(it.primary_styles()?.clone()));
    if let Some([known @ Some(_), ..]) = mirror.animated.base.get_mut(&element) {
        *known = style;
    }
}

/// Takes a mirror that is styled with no animations.
///
/// <https://drafts.csswg.org/css-transitions-2/#defining-before-change-style>
pub(crate) fn starting_styles(mirror: &mut Mirror, targets: &[Target]) -> FxHashMap<Target, Style> {
    let ids: Vec<_> = targets.iter().filter_map(|it| mirror.counterpart(it.element)).collect();
    let name = attribute(STARTING, "").name;
    ids.iter().for_each(|&id| mirror.blitz.mutate().set_attribute(id, name.clone(), ""));
    resolve_styles(mirror);
    let style_of = |&target: &Target| {
        let index = target.pseudo.index()?;
        Some((
            target,
            read_styles(mirror.shown(target.element)?, |_| true, |styles| styles[index].cloned())?,
        ))
    };
    let styles = targets.iter().filter_map(style_of).collect();
    ids.iter().for_each(|&id| mirror.blitz.mutate().clear_attribute(id, name.clone()));
    resolve_styles(mirror);
    styles
}

/// The style with no animations, even of an element that is not displayed.
pub(crate) fn base_style(mirror: &mut Mirror, target: Target) -> Option<Style> {
    match mirror.animated.rendered_style(target) {
        Some(style) => Some(style.clone()),
        None if target.pseudo == Pseudo::None => style_with(mirror, target, &[]),
        None => None,
    }
}

/// The style that a target would have with these declarations in the place of its animations.
pub(crate) fn style_with(
    mirror: &mut Mirror,
    target: Target,
    declarations: &[PropertyDeclaration],
) -> Option<Style> {
    let id = mirror.counterpart(target.element)?;
    let declarations = declarations.iter().map(|it| (it.clone(), Importance::Important));
    if target.pseudo == Pseudo::None {
        let block = style_attribute_with(mirror, target.element, declarations)?;
        let shown = replace_style_attribute(mirror, id, Some(block))?;
        let style = mirror.blitz.resolve_undisplayed_style(id);
        replace_style_attribute(mirror, id, shown);
        return style;
    }
    // Blitz styles a pseudo-element only along with the whole page.
    let index = target.pseudo.index()?;
    set_declarations(mirror, target, declarations);
    resolve_styles(mirror);
    let style = read_styles(mirror.blitz.get_node(id)?, |_| false, |styles| styles[index].cloned());
    let shown =
        mirror.animated.shown.get(&target).map(|it| declarations_of(it)).unwrap_or_default();
    set_declarations(mirror, target, shown);
    style
}

fn declarations_of(values: &[AnimatedValue]) -> Vec<(PropertyDeclaration, Importance)> {
    let declaration = |it: &AnimatedValue| {
        let importance = if it.source == Source::Transition {
            Importance::Important
        } else {
            Importance::Normal
        };
        (it.value.uncompute(), importance)
    };
    values.iter().map(declaration).collect()
}

/// Targets that are not among these lose their values.
pub(crate) fn show_values(mirror: &mut Mirror, values: FxHashMap<Target, Vec<AnimatedValue>>) {
    let mut old = std::mem::take(&mut mirror.animated.shown);
    for (&target, values) in &values {
        if old.remove(&target).as_ref() != Some(values) {
            set_declarations(mirror, target, declarations_of(values));
        }
    }
    old.into_keys().for_each(|target| withdraw(mirror, target));
    mirror.animated.shown = values;
}

pub(crate) fn withdraw_values(mirror: &mut Mirror) {
    show_values(mirror, FxHashMap::default());
}

fn withdraw(mirror: &mut Mirror, target: Target) {
    if target.pseudo != Pseudo::None {
        set_declarations(mirror, target, []);
    } else if let Some(original) = mirror.animated.originals.remove(&target.element)
        && let Some(id) = mirror.counterpart(target.element)
    {
        replace_style_attribute(mirror, id, original);
        restyle(mirror, id, RestyleHint::RESTYLE_STYLE_ATTRIBUTE);
    }
}

fn restyle(mirror: &mut Mirror, id: BlitzId, hint: RestyleHint) {
    mirror.blitz.get_node_mut(id).into_iter().for_each(|node| node.set_restyle_hint(hint));
}

/// Returns the one that it had.
fn replace_style_attribute(
    mirror: &mut Mirror,
    id: BlitzId,
    block: Option<Block>,
) -> Option<Option<Block>> {
    let element = mirror.blitz.get_node_mut(id)?.element_data_mut()?;
    Some(std::mem::replace(&mut element.style_attribute, block))
}

fn style_attribute_with(
    mirror: &Mirror,
    element: NodeId,
    declarations: impl IntoIterator<Item = (PropertyDeclaration, Importance)>,
) -> Option<Block> {
    let shown = &mirror.shown(element)?.element_data()?.style_attribute;
    let original = mirror.animated.originals.get(&element).unwrap_or(shown);
    let lock = mirror.blitz.guard();
    let mut block =
        original.as_ref().map(|it| it.read_with(&lock.read()).clone()).unwrap_or_default();
    for (declaration, importance) in declarations {
        block.push(declaration, importance);
    }
    Some(Arc::new(lock.wrap(block)))
}

fn set_declarations(
    mirror: &mut Mirror,
    Target { element, pseudo }: Target,
    declarations: impl IntoIterator<Item = (PropertyDeclaration, Importance)>,
) -> Option<()> {
    let id = mirror.counterpart(element)?;
    if pseudo == Pseudo::None {
        let block = style_attribute_with(mirror, element, declarations)?;
        let previous = replace_style_attribute(mirror, id, Some(block))?;
        mirror.animated.originals.entry(element).or_insert(previous);
        restyle(mirror, id, RestyleHint::RESTYLE_STYLE_ATTRIBUTE);
        return Some(());
    }
    let rule = pseudo_rules(mirror, element)?.blocks[usize::from(pseudo == Pseudo::After)].clone();
    let lock = mirror.blitz.guard().clone();
    let mut guard = lock.write();
    let block = rule.write_with(&mut guard);
    block.clear();
    for (declaration, importance) in declarations {
        block.push(declaration, importance);
    }
    restyle(mirror, id, RestyleHint::RESTYLE_SELF);
    Some(())
}

fn pseudo_rules(mirror: &mut Mirror, element: NodeId) -> Option<&PseudoRules> {
    if !mirror.animated.pseudo_rules.contains_key(&element) {
        if mirror.animated.spare_rules.is_empty() {
            add_spare_rules(mirror);
        }
        let id = mirror.counterpart(element)?;
        let rules = mirror.animated.spare_rules.pop()?;
        let attributes = &mut mirror.blitz.get_node_mut(id)?.element_data_mut()?.attrs;
        attributes.set(attribute(&rules.attribute, "").name, "");
        mirror.animated.pseudo_rules.insert(element, rules);
    }
    mirror.animated.pseudo_rules.get(&element)
}

/// A new sheet is costly, so each has as many rules as all before it.
fn add_spare_rules(mirror: &mut Mirror) {
    let made = mirror.animated.pseudo_rules.len();
    let attributes: Vec<_> =
        (made..2 * made + 4).map(|it| format!("jsloop-animated-{it}")).collect();
    let rule = |name, pseudo| format!("{OUTRANKING}[{name}]::{pseudo}{{}}");
    let css: String = attributes.iter().map(|it| rule(it, "before") + &rule(it, "after")).collect();
    let sheet = mirror.blitz.make_stylesheet(css, Origin::Author);
    let lock = mirror.blitz.guard().clone();
    let guard = lock.read();
    let block_of = |rule: &CssRule| match rule {
        CssRule::Style(rule) => Some(rule.read_with(&guard).block.clone()),
        _ => None,
    };
    let blocks: Vec<_> = sheet.contents(&guard).rules(&guard).iter().filter_map(block_of).collect();
    drop(guard);
    for (attribute, pair) in attributes.into_iter().zip(blocks.chunks_exact(2)) {
        let blocks = [pair[0].clone(), pair[1].clone()];
        mirror.animated.spare_rules.push(PseudoRules { blocks, attribute });
    }
    let name = QualName::new(None, ns!(html), local_name!("div"));
    let holder = mirror.blitz.mutate().create_element(name, Vec::new());
    mirror.blitz.add_stylesheet_for_node(sheet, holder);
}
