//! Builds the tree as html5ever directs, through the primitives that script uses.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use html5ever::interface::{ElemName, ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::{LocalName, Namespace, QualName, local_name, ns};
use rustc_hash::FxHashMap;

use super::{DEEPEST_MARKUP, HeldElement, ShadowTemplates};
use crate::{
    Attribute, CustomState, Dom, Effect, Element, NodeData, NodeId, ScriptState, ShadowRootInit,
};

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
    /// The element that was created last, until it has a place.
    unplaced: Cell<Option<NodeId>>,
    /// html5ever goes on naming a held element, whatever its constructor has returned.
    substitutes: RefCell<FxHashMap<NodeId, NodeId>>,
    templates: ShadowTemplates,
    pub(super) first_error: Rc<OnceCell<String>>,
    pub(super) open_svg_scripts: RefCell<Vec<NodeId>>,
    insertions: Cell<u32>,
    pub(super) is_too_deep: Cell<bool>,
    pub(super) has_made_iframe: Cell<bool>,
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
    pub(super) fn new(dom: Rc<RefCell<Dom>>, root: NodeId, templates: ShadowTemplates) -> Self {
        Self {
            dom,
            root,
            line: Cell::new(1),
            written_lines: Cell::new(0),
            holds_custom_elements: Cell::new(false),
            held: Cell::new(None),
            unplaced: Cell::new(None),
            substitutes: RefCell::default(),
            templates,
            first_error: Rc::default(),
            open_svg_scripts: RefCell::default(),
            insertions: Cell::new(0),
            is_too_deep: Cell::new(false),
            has_made_iframe: Cell::new(false),
        }
    }

    pub(super) fn has_definitions(&self) -> bool {
        self.dom.borrow().has_definitions(self.root)
    }

    pub(super) fn substitute(&self, held: NodeId, constructed: NodeId) {
        if held != constructed {
            let mut dom = self.dom.borrow_mut();
            let line = dom.element(held).and_then(|element| element.line);
            dom.update_element(constructed, |element| element.line = line);
            self.substitutes.borrow_mut().insert(held, constructed);
        }
    }

    fn node_for(&self, handle: NodeId) -> NodeId {
        self.substitutes.borrow().get(&handle).copied().unwrap_or(handle)
    }

    /// html5ever cannot stop within a token. So if it goes on after an element that is held, as when
    /// it reopens a formatting element, that one is inserted as it is, and upgrades afterwards.
    pub(super) fn release_held_element(&self) {
        if let Some(mut held) = self.held.take() {
            let dom = &mut self.dom.borrow_mut();
            held.append_attributes(dom);
            held.insert(dom);
        }
    }

    /// Gives a new element its first place.
    fn place(&self, dom: &mut Dom, node: NodeId, parent: NodeId, next: Option<NodeId>) {
        let Some(element) = dom.element(node) else { return };
        let is_undefined = element.custom_state == CustomState::Undefined;
        if is_undefined
            && self.holds_custom_elements.get()
            && dom.defined_for(dom[parent].document, element).is_some()
        {
            let mut attributes = Vec::new();
            dom.update_element(node, |it| attributes = std::mem::take(&mut it.attributes));
            return self.held.set(Some(HeldElement { node, attributes, parent, next }));
        }
        if self.templates == ShadowTemplates::Attach
            && let Some(init) = declared_shadow_root(element)
            && let Ok(root) = dom.attach_shadow(parent, init)
        {
            return dom.update_element(node, |template| template.template_contents = Some(root));
        }
        let _ = dom.pre_insert(node, parent, next);
        if is_undefined && !dom[node].connected {
            dom.try_to_upgrade(node);
        }
    }

    fn create(&self, data: NodeData) -> NodeId {
        let mut dom = self.dom.borrow_mut();
        let document = dom[self.root].document;
        dom.create(document, data)
    }

    fn insert(&self, parent: NodeId, child: NodeOrText<NodeId>, next: Option<NodeId>) {
        self.release_held_element();
        let parent = self.node_for(parent);
        let node = match child {
            NodeOrText::AppendNode(node) => self.node_for(node),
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
        if self.unplaced.take() == Some(node) {
            return self.place(&mut dom, node, parent, next);
        }
        // Script may have moved open elements so that this would make a cycle. The standard then
        // drops the node.
        let _ = dom.pre_insert(node, parent, next);
    }
}

pub(super) fn parsed_script(in_page: bool) -> ScriptState {
    ScriptState { already_started: !in_page, parser_inserted: true, force_async: false }
}

/// <https://html.spec.whatwg.org/multipage/scripting.html#attr-template-shadowrootmode>
fn declared_shadow_root(element: &Element) -> Option<ShadowRootInit> {
    let says = |name, word| element.attribute(name).is_some_and(|it| it.eq_ignore_ascii_case(word));
    let declares = element.is(&local_name!("template"))
        && (says("shadowrootmode", "open") || says("shadowrootmode", "closed"));
    declares.then(|| ShadowRootInit {
        is_open: says("shadowrootmode", "open"),
        is_clonable: element.has("shadowrootclonable"),
        is_serializable: element.has("shadowrootserializable"),
        delegates_focus: element.has("shadowrootdelegatesfocus"),
        is_manual: says("shadowrootslotassignment", "manual"),
        is_declarative: true,
    })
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
        // Collecting would keep the parser's room for more.
        let mut converted = Vec::with_capacity(attributes.len());
        converted.extend(attributes.into_iter().map(convert));
        let mut dom = self.dom.borrow_mut();
        let document = dom[self.root].document;
        let id = dom.create_element(document, name, converted);
        if let Some(is_value) = dom.attribute(id, "is").map(LocalName::from) {
            dom.set_is_value(id, is_value);
        }
        self.unplaced.set(Some(id));
        let in_page = dom.is_page(self.root);
        self.has_made_iframe.update(|has| has || (in_page && dom.is(id, &local_name!("iframe"))));
        dom.update_element(id, |element| {
            if element.name.ns == ns!(svg) && &*element.name.local == "script" {
                self.open_svg_scripts.borrow_mut().push(id);
            }
            element.line =
                in_page.then(|| self.line.get().saturating_sub(self.written_lines.get()).max(1));
            element.script = parsed_script(in_page);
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

    fn associate_with_form(
        &self,
        control: &NodeId,
        form: &NodeId,
        place: (&NodeId, Option<&NodeId>),
    ) {
        self.dom.borrow_mut().associate_by_parser(*control, *form, *place.0);
    }

    fn remove_from_parent(&self, target: &NodeId) {
        self.release_held_element();
        self.dom.borrow_mut().remove(self.node_for(*target));
    }

    fn reparent_children(&self, node: &NodeId, new_parent: &NodeId) {
        let children: Vec<_> = self.dom.borrow().children(self.node_for(*node)).collect();
        for child in children {
            self.append(new_parent, NodeOrText::AppendNode(child));
        }
    }

    fn set_current_line(&self, line: u64) {
        self.line.set(u32::try_from(line).unwrap_or(u32::MAX));
    }

    /// [`place`](Self::place) attaches them, since html5ever takes the mode in lower case only.
    fn allow_declarative_shadow_roots(&self, _: &NodeId) -> bool {
        false
    }
}
