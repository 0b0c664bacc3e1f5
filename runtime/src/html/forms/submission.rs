//! Validating, submitting and resetting a form.
//!
//! <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#form-submission-2>

use boa_engine::JsResult;
use jsloop_dom::NodeId;

use super::Items;
use super::controls::check_validity;
use crate::Level;
use crate::dom::{EVENT, Flags, construct_event, field, fields};
use crate::host::Scope;
use crate::html::reflect::{self, boolean, keyword, string};
use crate::webidl::{Interface, Member, ToJs, attribute, getter, iterate_like_an_array, method};

pub(in crate::html) static SUBMIT_EVENT: Interface =
    Interface::new("SubmitEvent", &[&[field("submitter", fields::NULLABLE)]])
        .extends(&EVENT)
        .constructor(1, construct_event);

static CONTROLS_COLLECTION: Interface = Interface::new(
    "HTMLFormControlsCollection",
    &[&[
        getter("length", |c| c.legacy_length::<Items>()),
        method("item", 1, |c| c.legacy_item::<Items>()),
        method("namedItem", 1, |c| {
            let (items, name) = (c.legacy::<Items>()?, c.string(0)?);
            crate::webidl::LegacyObject::named_item(&*items, c, &name).to_js(c)
        }),
    ]],
)
.finish(|scope, it| iterate_like_an_array(scope, it, &[]));

pub(in crate::html) const FORM: &[Member] = &[
    string("name"),
    string("target"),
    string("autocomplete"),
    boolean("noValidate"),
    string("acceptCharset"),
    string("rel"),
    reflect::tokens("relList"),
    keyword!("enctype", "multipart/form-data text/plain", "application/x-www-form-urlencoded"),
    keyword!("encoding", "multipart/form-data text/plain", "application/x-www-form-urlencoded"),
    attribute(
        "action",
        |c| {
            let url = c.resolve_url(c.dom().attribute(c.node()?, "action").unwrap_or_default());
            c.ret(url.map(String::from).unwrap_or_default())
        },
        reflect::set_string,
    ),
    keyword!("method", "post dialog", "get"),
    getter("elements", |c| {
        c.same_object(|c| {
            c.node()
                .and_then(|it| c.create_legacy(&CONTROLS_COLLECTION, Items::of_form(it, false)))
                .map(Into::into)
        })
    }),
    getter("length", |c| c.read(|dom, node| dom.listed_elements(node).len())),
    method("checkValidity", 0, check_validity),
    method("reportValidity", 0, check_validity),
    method("reset", 0, |c| c.node().map(|form| c.reset_form(form)).and_then(|()| c.ret(()))),
    method("submit", 0, |c| c.node().map(|form| c.send_form(form, None)).and_then(|()| c.ret(()))),
    method("requestSubmit", 0, |c| {
        let (form, submitter) = (c.node()?, c.nullable_node_arg(0)?);
        if submitter
            .is_some_and(|it| !c.dom().is_submit_button(it) || c.dom().form_owner(it) != Some(form))
        {
            return Err(c.error("the element is not one of the form's submit buttons"));
        }
        c.submit_form(form, submitter);
        c.ret(())
    }),
];

impl Scope<'_> {
    /// Takes a form or a control. In place of a browser's bubble, a report is a line on the console.
    ///
    /// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#interactively-validate-the-constraints>
    pub(super) fn validate(&mut self, node: NodeId, reports: bool) -> bool {
        let mut invalid = if self.dom().is_one_of(node, "form") {
            self.dom().listed_elements(node)
        } else {
            vec![node]
        };
        invalid
            .retain(|&it| self.dom().will_validate(it) && self.dom().is_valid(it) == Some(false));
        let is_valid = invalid.is_empty();
        invalid.retain(|&it| self.fire_with(it, &EVENT, "invalid", Flags::CANCELABLE, []));
        if let Some(&first) = invalid.first().filter(|_| reports) {
            self.focus(Some(first), true);
            let problem = self.dom().invalidities(first).into_iter().next();
            problem.into_iter().for_each(|it| {
                self.print(Level::Notice, &format!("the form says: {}", it.message))
            });
        }
        is_valid
    }

    pub(crate) fn submit_form(&mut self, form: NodeId, submitter: Option<NodeId>) {
        if !self.dom().is_in_page(form) || self.input().busy.contains(&form) {
            return;
        }
        let skips_validation = self.dom().has_attribute(form, "novalidate")
            || submitter.is_some_and(|it| self.dom().has_attribute(it, "formnovalidate"));
        let fields = [("submitter", submitter.to_js(self).unwrap_or_default())];
        self.input().busy.push(form);
        let proceeds = (skips_validation || self.validate(form, true))
            && self.fire_with(form, &SUBMIT_EVENT, "submit", Flags::BUBBLES_AND_CANCELABLE, fields);
        self.input().busy.pop();
        if proceeds {
            self.send_form(form, submitter);
        }
    }

    /// With what `formdata` listeners have made of it.
    ///
    /// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#constructing-the-form-data-set>
    fn entry_list(
        &mut self,
        form: NodeId,
        submitter: Option<NodeId>,
    ) -> JsResult<Vec<(String, String)>> {
        let args = [form.to_js(self)?, submitter.to_js(self)?];
        let pairs = self.call_export("submittedPairs", &args)?;
        Ok(self
            .strings_of(&pairs)?
            .as_chunks()
            .0
            .iter()
            .map(|pair: &[String; 2]| pair.clone().into())
            .collect())
    }

    fn send_form(&mut self, form: NodeId, submitter: Option<NodeId>) {
        // It fails only within a `formdata` listener, where the standard drops the submission.
        let Ok(entries) = self.entry_list(form, submitter) else { return };
        let setting = |name: &str| {
            let dom = self.dom();
            submitter
                .and_then(|it| dom.attribute(it, &format!("form{name}")))
                .or(dom.attribute(form, name))
                .unwrap_or_default()
                .to_owned()
        };
        let (method, action) = (setting("method").to_ascii_lowercase(), setting("action"));
        let url = if action.is_empty() {
            Ok(self.document().url.clone())
        } else {
            self.resolve_url(&action)
        };
        match (method.as_str(), url) {
            ("dialog", _) => {
                let dialog = self
                    .dom()
                    .inclusive_ancestors(form)
                    .find(|&it| self.dom().is_one_of(it, "dialog"));
                let result = submitter.map(|it| self.dom().value(it));
                dialog.into_iter().for_each(|it| self.close_dialog(it, result.clone()));
            }
            ("post", Ok(url)) => self.print(
                Level::Notice,
                &format!("did not post the form to {url}: jsloop stays on one page"),
            ),
            (_, Ok(mut url)) => {
                url.query_pairs_mut().clear().extend_pairs(entries);
                self.navigate(url, false);
            }
            (_, Err(_)) => {}
        }
    }

    /// <https://html.spec.whatwg.org/multipage/forms.html#implicit-submission>
    pub(crate) fn submit_implicitly(&mut self, field: NodeId) {
        let Some(form) = self.dom().form_owner(field) else { return };
        let controls = self.dom().listed_elements(form);
        let fields = controls
            .iter()
            .filter(|&&it| self.dom().is_one_of(it, "input") && self.dom().is_text_field(it))
            .count();
        match controls.into_iter().find(|&it| self.dom().is_submit_button(it)) {
            Some(button) => self.synthetic_click(button, true),
            None if fields <= 1 => self.submit_form(form, None),
            None => {}
        }
    }

    pub(super) fn reset_form(&mut self, form: NodeId) {
        if self.fire_with(form, &EVENT, "reset", Flags::BUBBLES_AND_CANCELABLE, []) {
            self.mutate(|dom| dom.reset_controls(form));
        }
    }
}
