//! Builds the tree as html5ever directs, through the primitives that script uses.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use html5ever::interface::{ElemName, ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::{LocalName, Namespace, QualName, ns};

use super::{DEEPEST_MARKUP, HeldElement};
use crate::{Attribute, Dom, Effect, NodeData, NodeId, ScriptState};

/// How many nodes are inserted for each whose depth is measured.
const DEPTH_INTERVAL: u32 = 64;

pub(super) struct Sink {
    dom: Rc<RefCell<Dom>>,
    /// The document or the fragment that is being filled.
    root: NodeId,
    line: Cell<u32>,
    /// Lines that came from `document.write`, and so are not the file's.
    pub(super) written_lines: Cell<u32>,
    pub(super) holds_custom_elements: Cell<bool>,
    pub(super) held: Cell<Option<HeldElement>>,
    /// An element with a custom element's name, until it has a place.
    unplaced: Cell<Option<NodeId>>,
    pub(super) first_error: Rc<OnceCell<String>>,
    pub(super) open_svg_scripts: RefCell<Vec<NodeId>>,
    insertions: Cell<u32>,
    pub(super) is_too_deep: Cell<bool>,
}

#[derive(Debug)]
pub(super) struct Name(QualName);

impl ElemName for Name {
    fn ns(&self) -> &Namespace {
        &self.0.ns
    }

    fn local_name(&self) -> &LocalName {
        &self.0.local
    }
}

impl Sink {
    pub(super) fn new(dom: Rc<RefCell<Dom>>, root: NodeId) -> Self {
        Self {
            dom,
            root,
            line: Cell::new(1),
            written_lines: Cell::new(0),
            holds_custom_elements: Cell::new(false),
            held: Cell::new(None),
            unplaced: Cell::new(None),
            first_error: Rc::default(),
            open_svg_scripts: RefCell::default(),
            insertions: Cell::new(0),
            is_too_deep: Cell::new(false),
        }
    }

    fn create(&self, data: NodeData) -> NodeId {
        let mut dom = self.dom.borrow_mut();
        let document = dom[self.root].document;
        dom.create(document, data)
    }

    fn insert(&self, parent: NodeId, child: NodeOrText<NodeId>, next: Option<NodeId>) {
        let node = match child {
            NodeOrText::AppendNode(node) => node,
            NodeOrText::AppendText(text) => {
                let mut dom = self.dom.borrow_mut();
                let previous = next.map_or(dom[parent].last_child, |it| dom[it].previous_sibling);
                if let Some(previous) = previous.filter(|&it| dom.is_text(it)) {
                    // html5ever hands over one run of text in pieces; observers see it whole.
                    return dom.edit_data(previous, |data| data.push_str(&text));
                }
                drop(dom);
                self.create(NodeData::Text(text.into()))
            }
        };
        let mut dom = self.dom.borrow_mut();
        self.insertions.update(|count| (count + 1) % DEPTH_INTERVAL);
        if self.insertions.get() == 0
            && dom.host_including_ancestors(parent).nth(DEEPEST_MARKUP).is_some()
        {
            self.is_too_deep.set(true);
            dom.journal.effects.push(Effect::MarkupTooDeep);
        }
        // xml5ever takes the declaration for an instruction.
        if matches!(&dom[node].data, NodeData::ProcessingInstruction { target, .. } if target == "xml")
        {
            return;
        }
        if self.unplaced.take() == Some(node) && dom.is_page(dom[parent].document) {
            let mut attributes = Vec::new();
            dom.update_element(node, |it| attributes = std::mem::take(&mut it.attributes));
            return self.held.set(Some(HeldElement { node, attributes, parent, next }));
        }
        // Script may have moved open elements so that this would make a cycle. The standard then
        // drops the node.
        let _ = dom.pre_insert(node, parent, next);
    }
}

impl TreeSink for Sink {
    type Handle = NodeId;
    type Output = ();
    type ElemName<'a> = Name;

    fn finish(self) {}

    fn parse_error(&self, message: Cow<'static, str>) {
        self.first_error.get_or_init(|| message.into());
    }

    fn get_document(&self) -> NodeId {
        self.root
    }

    fn elem_name(&self, target: &NodeId) -> Name {
        let name = self.dom.borrow().element(*target).map(|element| element.name.clone());
        Name(name.unwrap_or_else(|| QualName::new(None, ns!(), LocalName::default())))
    }

    fn create_element(
        &self,
        name: QualName,
        attributes: Vec<html5ever::Attribute>,
        _: ElementFlags,
    ) -> NodeId {
        let convert =
            |it: html5ever::Attribute| Attribute { name: it.name, value: it.value.into() };
        let mut dom = self.dom.borrow_mut();
        let document = dom[self.root].document;
        let id = dom.create_element(document, name, attributes.into_iter().map(convert).collect());
        let in_page = dom.is_page(self.root);
        dom.update_element(id, |element| {
            let is_held = self.holds_custom_elements.get()
                && element.is_html()
                && element.name.local.contains('-');
            if element.name.ns == ns!(svg) && &*element.name.local == "script" {
                self.open_svg_scripts.borrow_mut().push(id);
            }
            self.unplaced.set(is_held.then_some(id));
            element.line =
                in_page.then(|| self.line.get().saturating_sub(self.written_lines.get()).max(1));
            element.script = ScriptState {
                already_started: !in_page,
                parser_inserted: true,
                force_async: false,
            };
        });
        id
    }

    fn create_comment(&self, text: StrTendril) -> NodeId {
        self.create(NodeData::Comment(text.into()))
    }

    fn create_pi(&self, target: StrTendril, data: StrTendril) -> NodeId {
        self.create(NodeData::ProcessingInstruction { target: (*target).into(), data: data.into() })
    }

    fn append(&self, parent: &NodeId, child: NodeOrText<NodeId>) {
        self.insert(*parent, child, None);
    }

    fn append_before_sibling(&self, sibling: &NodeId, child: NodeOrText<NodeId>) {
        let parent = self.dom.borrow()[*sibling].parent;
        if let Some(parent) = parent {
            self.insert(parent, child, Some(*sibling));
        }
    }

    fn append_based_on_parent_node(
        &self,
        table: &NodeId,
        above: &NodeId,
        child: NodeOrText<NodeId>,
    ) {
        if self.dom.borrow()[*table].parent.is_some() {
            self.append_before_sibling(table, child);
        } else {
            self.append(above, child);
        }
    }

    fn append_doctype_to_document(&self, name: StrTendril, public: StrTendril, system: StrTendril) {
        let ids = Box::new([public, system].map(String::from));
        let doctype = self.create(NodeData::Doctype { name: name.into(), ids });
        self.append(&self.root, NodeOrText::AppendNode(doctype));
    }

    fn mark_script_already_started(&self, script: &NodeId) {
        self.dom.borrow_mut().update_script(*script, |state| state.already_started = true);
    }

    fn get_template_contents(&self, template: &NodeId) -> NodeId {
        self.dom.borrow().markup_parent(*template)
    }

    fn same_node(&self, a: &NodeId, b: &NodeId) -> bool {
        a == b
    }

    fn set_quirks_mode(&self, mode: QuirksMode) {
        if let NodeData::Document { quirks, .. } =
            &mut self.dom.borrow_mut().node_mut(self.root).data
        {
            *quirks = mode == QuirksMode::Quirks;
        }
    }

    fn add_attrs_if_missing(&self, target: &NodeId, attributes: Vec<html5ever::Attribute>) {
        let mut dom = self.dom.borrow_mut();
        for html5ever::Attribute { name, value } in attributes {
            if dom.element(*target).is_some_and(|it| it.attribute_by_namespace(&name).is_none()) {
                dom.change_attribute(*target, name, Some(value.into()));
            }
        }
    }

    fn remove_from_parent(&self, target: &NodeId) {
        self.dom.borrow_mut().remove(*target);
    }

    fn reparent_children(&self, node: &NodeId, new_parent: &NodeId) {
        let children: Vec<_> = self.dom.borrow().children(*node).collect();
        for child in children {
            self.append(new_parent, NodeOrText::AppendNode(child));
        }
    }

    fn set_current_line(&self, line: u64) {
        self.line.set(u32::try_from(line).unwrap_or(u32::MAX));
    }

    fn allow_declarative_shadow_roots(&self, _: &NodeId) -> bool {
        false
    }
}
