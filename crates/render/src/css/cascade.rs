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

/// The value that CSS gives a property, but for what our own sheet forces.
pub(crate) fn declared(
    style: &ComputedValues,
    guard: &SharedRwLockReadGuard,
    property: PropertyDeclarationId,
) -> Option<String> {
    let mut declarations =
        blocks(style, guard).filter_map(|(origin, block)| Some((origin, block.get(property)?)));
    let (_, (declaration, _)) = declarations.find(|(origin, (_, importance))| {
        *origin != CascadeOrigin::UA || !importance.important()
    })?;
    let mut text = String::new();
    declaration.to_css(&mut text).ok().map(|()| text)
}
