//! Custom elements that are form controls.
//!
//! <https://html.spec.whatwg.org/multipage/custom-elements.html#form-associated-custom-element>

use super::Flaw;
use crate::{Dom, NodeId};

#[derive(Clone, Debug, Default)]
pub(crate) struct CustomControl {
    pub(super) flaws: Vec<Flaw>,
}

impl Dom {
    pub fn is_custom_control(&self, node: NodeId) -> bool {
        self.control(node).custom.is_some()
    }
}
