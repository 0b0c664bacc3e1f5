//! Shadow roots, and walks that go through them.
//!
//! <https://dom.spec.whatwg.org/#shadow-trees>

use std::iter::successors;

use crate::{CustomState, Dom, DomError, NodeData, NodeId, is_valid_custom_element_name};

const HOSTS: &str =
    "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span";

/// <https://dom.spec.whatwg.org/#dictdef-shadowrootinit>
#[derive(Clone, Copy, Debug, Default)]
pub struct ShadowRootInit {
    pub is_open: bool,
    pub is_clonable: bool,
    pub is_serializable: bool,
    pub delegates_focus: bool,
    /// Whether script assigns nodes to its slots, which otherwise goes by name.
    pub is_manual: bool,
    /// Whether it comes from a `<template>` in markup, and script has yet to claim it.
    pub is_declarative: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct ShadowRoot {
    pub root: NodeId,
    pub init: ShadowRootInit,
    /// <https://dom.spec.whatwg.org/#shadowroot-available-to-element-internals>
    pub is_available_to_internals: bool,
}

fn not_supported<T>(message: &str) -> Result<T, DomError> {
    Err(DomError::new("NotSupportedError", message))
}

impl Dom {
    /// <https://dom.spec.whatwg.org/#concept-attach-a-shadow-root>
    pub fn attach_shadow(
        &mut self,
        host: NodeId,
        init: ShadowRootInit,
    ) -> Result<NodeId, DomError> {
        let element = self.element(host).filter(|element| {
            element.is_one_of(HOSTS)
                || (element.is_html() && is_valid_custom_element_name(&element.name.local))
        });
        let Some(element) = element else {
            return not_supported("This element does not support attachShadow");
        };
        let defined = self.defined_for(self[host].document, element);
        if defined.is_some_and(|defined| defined.disables_shadow) {
            return not_supported("attachShadow() is disabled by disabledFeatures static field.");
        }
        if let Some(existing) = element.shadow_root {
            return self.claim_declarative_shadow(host, existing, init);
        }
        let is_available_to_internals = init.is_declarative
            || matches!(
                element.custom_state,
                CustomState::Precustomized(_) | CustomState::Custom(_)
            );
        let root = self.create(self[host].document, NodeData::Fragment { host: Some(host) });
        self.node_mut(root).connected = self[host].connected;
        self.update_element(host, |element| {
            element.shadow_root = Some(ShadowRoot { root, init, is_available_to_internals })
        });
        self.has_shadow_trees = true;
        // The renderer builds the host afresh.
        self.touch(host, |changes| changes.removed.insert(host));
        for shown_in in self[host].parent.into_iter().chain(self.assigned_slot(host)) {
            self.touch(host, |changes| changes.children.insert(shown_in));
        }
        Ok(root)
    }

    fn claim_declarative_shadow(
        &mut self,
        host: NodeId,
        mut shadow: ShadowRoot,
        init: ShadowRootInit,
    ) -> Result<NodeId, DomError> {
        if init.is_declarative || !shadow.init.is_declarative {
            return not_supported(
                "Shadow root cannot be created on a host which already hosts a shadow tree.",
            );
        } else if shadow.init.is_open != init.is_open {
            return not_supported(
                "The requested mode does not match the existing declarative shadow root's mode",
            );
        }
        self.replace_all(None, shadow.root);
        shadow.init.is_declarative = false;
        self.update_element(host, |element| element.shadow_root = Some(shadow));
        Ok(shadow.root)
    }

    pub fn has_shadow_trees(&self) -> bool {
        self.has_shadow_trees
    }

    /// `None` unless `root` is a shadow root.
    pub fn shadow_init(&self, root: NodeId) -> Option<ShadowRootInit> {
        Some(self.element(self.shadow_host(root)?)?.shadow_root?.init)
    }

    pub fn shadow_root(&self, host: NodeId) -> Option<NodeId> {
        Some(self.element(host)?.shadow_root?.root)
    }

    /// `None` unless `root` is a shadow root.
    pub fn shadow_host(&self, root: NodeId) -> Option<NodeId> {
        let NodeData::Fragment { host } = self[root].data else { return None };
        host.filter(|&host| self.shadow_root(host) == Some(root))
    }

    /// How many closed shadow trees hold each node. It is empty where there are no shadow trees.
    pub fn closed_depths(&self, path: &[NodeId]) -> Vec<usize> {
        if !self.has_shadow_trees {
            return Vec::new();
        }
        let is_closed_root = |node| self.shadow_init(node).is_some_and(|init| !init.is_open);
        let depth_of = |&node: &NodeId| {
            self.shadow_including_ancestors(node).filter(|&above| is_closed_root(above)).count()
        };
        path.iter().map(depth_of).collect()
    }

    pub fn is_in_shadow_tree(&self, node: NodeId) -> bool {
        self.has_shadow_trees && self.shadow_host(self.root(node)).is_some()
    }

    /// Inclusive, nearest first.
    pub fn shadow_including_ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        successors(Some(node), |&node| self[node].parent.or_else(|| self.shadow_host(node)))
    }

    /// Inclusive, in [shadow-including tree order](https://dom.spec.whatwg.org/#concept-shadow-including-tree-order).
    pub fn shadow_including_descendants(&self, root: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        successors(Some(root), move |&node| self.following_into_shadows(node, root))
    }

    pub(crate) fn following_into_shadows(&self, node: NodeId, root: NodeId) -> Option<NodeId> {
        self.shadow_root(node).or(self[node].first_child).or_else(|| {
            let mut ancestors = self.shadow_including_ancestors(node).take_while(|&it| it != root);
            ancestors.find_map(|it| {
                self[it].next_sibling.or_else(|| self[self.shadow_host(it)?].first_child)
            })
        })
    }

    /// What `node` looks like from `viewer`; `None` views from the window.
    ///
    /// <https://dom.spec.whatwg.org/#retarget>
    pub fn retarget(&self, mut node: NodeId, viewer: Option<NodeId>) -> NodeId {
        while self.has_shadow_trees
            && let root = self.root(node)
            && let Some(host) = self.shadow_host(root)
            && !viewer
                .is_some_and(|viewer| self.shadow_including_ancestors(viewer).any(|it| it == root))
        {
            node = host;
        }
        node
    }
}
