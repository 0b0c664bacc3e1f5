//! Gives boxes other styles than their own, for a time.

use blitz_dom::{BaseDocument, Node, NodeId as BlitzId};
use style::properties::ComputedValues;
use style::servo_arc::Arc;

pub(super) type Styles = Vec<(BlitzId, Arc<ComputedValues>)>;

/// Returns the styles that the boxes had.
pub(super) fn swap(blitz: &mut BaseDocument, styles: Styles) -> Styles {
    let swap_one = |(id, style)| {
        let mut data = blitz.get_node_mut(id)?.try_stylo_element_data_mut()?.get_mut()?;
        Some((id, data.styles.primary.replace(style)?))
    };
    styles.into_iter().filter_map(swap_one).collect()
}

pub(super) fn changed_style(
    node: &Node,
    change: impl FnOnce(&mut ComputedValues),
) -> Option<(BlitzId, Arc<ComputedValues>)> {
    let mut style = ComputedValues::clone(&*node.primary_styles()?);
    change(&mut style);
    Some((node.id, Arc::new(style)))
}
