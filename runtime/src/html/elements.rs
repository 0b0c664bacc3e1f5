//! Which interface each element has.

use jsloop_dom::{Dom, Element, ns};

use super::canvas::CANVAS_MEMBERS;
use super::event_handlers::WINDOW_EVENT_HANDLERS;
use super::html_element::{HTML_ELEMENT, SVG_ELEMENT};
use super::images::IMAGE_MEMBERS;
use super::reflect::{boolean, string, url};
use crate::dom::{ELEMENT, token_list};
use crate::webidl::{Interface, Member, attribute, getter};

const TEXT: Member = attribute(
    "text",
    |c| c.read(Dom::child_text),
    |c| {
        let text = c.string(0)?;
        c.write(|dom, node| dom.set_text_content(node, text))
    },
);

const LINK: &[Member] =
    &[url("href"), string("rel"), getter("relList", |c| token_list(c, "rel")), string("type")];

const CONTROL: &[Member] = &[boolean("disabled"), string("name")];

const TEXT_FIELD: &[Member] = &[string("placeholder"), boolean("readOnly"), boolean("required")];

const SCRIPT: &[Member] = &[
    url("src"),
    string("type"),
    boolean("defer"),
    boolean("noModule"),
    TEXT,
    attribute(
        "async",
        |c| c.read_element(|it| it.script.force_async || it.attribute("async").is_some()),
        |c| {
            let value = c.boolean(0).then(String::new);
            c.write(|dom, node| {
                dom.update_script(node, |state| state.force_async = false);
                dom.set_attribute(node, "async", value);
            })
        },
    ),
];

/// The tags, separated by spaces, and their interface.
const fn tags(
    tags: &'static str,
    name: &'static str,
    members: &'static [&'static [Member]],
) -> (&'static str, Interface) {
    (tags, Interface::new(name, members).extends(&HTML_ELEMENT))
}

static UNKNOWN: Interface = Interface::new("HTMLUnknownElement", &[]).extends(&HTML_ELEMENT);

static BY_TAG: &[(&str, Interface)] = &[
    tags("a", "HTMLAnchorElement", &[LINK, &[string("target"), string("download")]]),
    tags("area", "HTMLAreaElement", &[LINK]),
    tags("audio", "HTMLAudioElement", &[]),
    tags("base", "HTMLBaseElement", &[&[url("href")]]),
    tags("blockquote q", "HTMLQuoteElement", &[&[url("cite")]]),
    tags("body", "HTMLBodyElement", &[WINDOW_EVENT_HANDLERS]),
    tags("br", "HTMLBRElement", &[]),
    tags("button", "HTMLButtonElement", &[CONTROL, &[string("value")]]),
    tags("canvas", "HTMLCanvasElement", &[CANVAS_MEMBERS]),
    tags("caption", "HTMLTableCaptionElement", &[]),
    tags("col colgroup", "HTMLTableColElement", &[]),
    tags("data", "HTMLDataElement", &[&[string("value")]]),
    tags("datalist", "HTMLDataListElement", &[]),
    tags("del ins", "HTMLModElement", &[&[url("cite"), string("dateTime")]]),
    tags("details", "HTMLDetailsElement", &[&[boolean("open")]]),
    tags("dialog", "HTMLDialogElement", &[&[boolean("open")]]),
    tags("div", "HTMLDivElement", &[]),
    tags("dl", "HTMLDListElement", &[]),
    tags("embed", "HTMLEmbedElement", &[]),
    tags("fieldset", "HTMLFieldSetElement", &[CONTROL]),
    tags("form", "HTMLFormElement", &[&[string("name")]]),
    tags("h1 h2 h3 h4 h5 h6", "HTMLHeadingElement", &[]),
    tags("head", "HTMLHeadElement", &[]),
    tags("hr", "HTMLHRElement", &[]),
    tags("html", "HTMLHtmlElement", &[]),
    tags("iframe", "HTMLIFrameElement", &[]),
    tags("img", "HTMLImageElement", &[IMAGE_MEMBERS]),
    tags("input", "HTMLInputElement", &[CONTROL, TEXT_FIELD]),
    tags("label", "HTMLLabelElement", &[&[string("htmlFor")]]),
    tags("legend", "HTMLLegendElement", &[]),
    tags("li", "HTMLLIElement", &[]),
    tags("link", "HTMLLinkElement", &[LINK, &[string("media"), boolean("disabled")]]),
    tags("map", "HTMLMapElement", &[]),
    tags("menu", "HTMLMenuElement", &[]),
    tags("meta", "HTMLMetaElement", &[&[string("name"), string("content"), string("httpEquiv")]]),
    tags("meter", "HTMLMeterElement", &[]),
    tags("object", "HTMLObjectElement", &[]),
    tags("ol", "HTMLOListElement", &[&[boolean("reversed")]]),
    tags("optgroup", "HTMLOptGroupElement", &[&[boolean("disabled"), string("label")]]),
    tags("option", "HTMLOptionElement", &[&[boolean("disabled")]]),
    tags("output", "HTMLOutputElement", &[]),
    tags("p", "HTMLParagraphElement", &[]),
    tags("picture", "HTMLPictureElement", &[]),
    tags("pre listing xmp", "HTMLPreElement", &[]),
    tags("progress", "HTMLProgressElement", &[]),
    tags("script", "HTMLScriptElement", &[SCRIPT]),
    tags("select", "HTMLSelectElement", &[CONTROL]),
    tags("slot", "HTMLSlotElement", &[]),
    tags("source", "HTMLSourceElement", &[]),
    tags("span", "HTMLSpanElement", &[]),
    tags("style", "HTMLStyleElement", &[&[string("media"), string("type")]]),
    tags("table", "HTMLTableElement", &[]),
    tags("tbody tfoot thead", "HTMLTableSectionElement", &[]),
    tags("td th", "HTMLTableCellElement", &[]),
    tags(
        "template",
        "HTMLTemplateElement",
        &[&[getter("content", |c| c.read(Dom::markup_parent))]],
    ),
    tags("textarea", "HTMLTextAreaElement", &[CONTROL, TEXT_FIELD]),
    tags("time", "HTMLTimeElement", &[&[string("dateTime")]]),
    tags("title", "HTMLTitleElement", &[&[TEXT]]),
    tags("tr", "HTMLTableRowElement", &[]),
    tags("track", "HTMLTrackElement", &[]),
    tags("ul", "HTMLUListElement", &[]),
    tags("video", "HTMLVideoElement", &[]),
];

/// Known elements with no interface of their own.
const PLAIN: &str = "abbr acronym address article aside b bdi bdo big center cite code dd dfn dt em \
    figcaption figure footer header hgroup i kbd main mark nav nobr noscript rp rt ruby s samp search \
    section small strike strong sub summary sup tt u var wbr";

pub(super) fn html_element_interfaces() -> impl Iterator<Item = &'static Interface> {
    BY_TAG.iter().map(|(_, interface)| interface).chain([&UNKNOWN])
}

/// <https://html.spec.whatwg.org/multipage/dom.html#elements-in-the-dom:element-interface>
pub(crate) fn element_interface(element: &Element) -> &'static Interface {
    let name = &*element.name.local;
    let lists = |tags: &str| tags.split(' ').any(|tag| tag == name);
    match element.name.ns {
        ns!(html) if lists(PLAIN) || name.contains('-') => &HTML_ELEMENT,
        ns!(html) => BY_TAG.iter().find(|it| lists(it.0)).map_or(&UNKNOWN, |it| &it.1),
        ns!(svg) => &SVG_ELEMENT,
        _ => &ELEMENT,
    }
}
