//! Looks behind computed values, at the rules that gave them.

use style::properties::{ComputedValues, PropertyDeclarationBlock, PropertyDeclarationId};
use style::rule_tree::CascadeOrigin;
use style::shared_lock::SharedRwLockReadGuard;

/// The strongest first.
fn blocks<'a>(
    style: &'a ComputedValues,
    guard: &'a SharedRwLockReadGuard,
) -> impl Iterator<Item = (CascadeOrigin, &'a PropertyDeclarationBlock)> {
    let rules = style.rules.iter().flat_map(|rules| rules.self_and_ancestors());
    rules.filter_map(|rule| Some((rule.cascade_level().origin(), rule.style_source()?.read(guard))))
}

pub(crate) fn block_from<'a>(
    origin: CascadeOrigin,
    style: &'a ComputedValues,
    guard: &'a SharedRwLockReadGuard,
) -> Option<&'a PropertyDeclarationBlock> {
    blocks(style, guard).find(|it| it.0 == origin).map(|it| it.1)
}

/// The value that the page's own CSS gives a property, animations aside.
pub(crate) fn declared(
    style: &ComputedValues,
    guard: &SharedRwLockReadGuard,
    property: PropertyDeclarationId,
) -> Option<String> {
    let mut own = blocks(style, guard).filter(|it| it.0 == CascadeOrigin::Author);
    let mut text = String::new();
    own.find_map(|(_, block)| block.get(property))?.0.to_css(&mut text).ok()?;
    Some(text)
}
