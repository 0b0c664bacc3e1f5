//! Which interface each element has.

use jsloop_dom::{Dom, Element, ns};

use super::canvas::CANVAS_MEMBERS;
use super::custom_elements::construct_element;
use super::event_handlers::WINDOW_EVENT_HANDLERS;
use super::forms::{
    BUTTON, CONTROL, DIALOG, FIELDSET, FORM, GAUGE, INPUT, LABEL, METER, OPTION, OUTPUT, SELECT,
    SUBMITTER, TEXT_AREA, TEXT_FIELD,
};
use super::html_element::HTML_ELEMENT;
use super::images::IMAGE_MEMBERS;
use super::reflect::{boolean, nullable, number, string, url};
use super::tables::{CELL, ROW, ROWS, TABLE};
use crate::dom::{ELEMENT, Query, SLOT, html_collection, token_list};
use crate::script_apis::scripted;
use crate::web::{set_url_part, svg_interface, url_part};
use crate::webidl::{Interface, Member, attribute, getter, method};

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

const fn url_part_of_link(name: &'static str) -> Member {
    attribute(
        name,
        |c| {
            c.ret(c.hyperlink_of(c.node()?).map(|url| url_part(&url, c.member)).unwrap_or_default())
        },
        |c| {
            let (value, url, name) = (c.string(0)?, c.hyperlink_of(c.node()?), c.member);
            c.write(|dom, node| {
                url.map(|mut url| {
                    set_url_part(&mut url, name, &value);
                    dom.set_attribute(node, "href", Some(url.into()));
                })
            })
        },
    )
}

const HYPERLINK: &[Member] = &[
    url_part_of_link("origin"),
    url_part_of_link("protocol"),
    url_part_of_link("host"),
    url_part_of_link("hostname"),
    url_part_of_link("port"),
    url_part_of_link("pathname"),
    url_part_of_link("search"),
    url_part_of_link("hash"),
    string("target"),
    string("download"),
    method("toString", 0, |c| {
        c.ret(c.hyperlink_of(c.node()?).map(String::from).unwrap_or_default())
    }),
];
const SHEET: &[Member] = &[string("media"), scripted::getter("sheet")];
const SCRIPT: &[Member] = &[
    url("src"),
    string("type"),
    boolean("defer"),
    boolean("noModule"),
    nullable("crossOrigin"),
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
    (tags, Interface::new(name, members).extends(&HTML_ELEMENT).constructor(0, construct_element))
}

pub(super) static UNKNOWN: Interface =
    Interface::new("HTMLUnknownElement", &[]).extends(&HTML_ELEMENT);

/// Only its attributes: nothing plays.
static MEDIA: Interface = Interface::new(
    "HTMLMediaElement",
    &[&[url("src"), boolean("autoplay"), boolean("controls"), boolean("loop"), string("preload")]],
)
.extends(&HTML_ELEMENT);

const EMBEDDED: &[Member] = &[url("src"), string("name"), string("width"), string("height")];

static BY_TAG: &[(&str, Interface)] = &[
    tags("a", "HTMLAnchorElement", &[LINK, HYPERLINK, &[TEXT]]),
    tags("area", "HTMLAreaElement", &[LINK, HYPERLINK]),
    ("audio", Interface::new("HTMLAudioElement", &[]).extends(&MEDIA)),
    tags("base", "HTMLBaseElement", &[&[url("href")]]),
    tags("blockquote q", "HTMLQuoteElement", &[&[url("cite")]]),
    tags("body", "HTMLBodyElement", &[WINDOW_EVENT_HANDLERS]),
    tags("br", "HTMLBRElement", &[]),
    tags("button", "HTMLButtonElement", &[CONTROL, SUBMITTER, BUTTON]),
    tags("canvas", "HTMLCanvasElement", &[CANVAS_MEMBERS]),
    tags("caption", "HTMLTableCaptionElement", &[]),
    tags("col colgroup", "HTMLTableColElement", &[&[number::<1>("span")]]),
    tags("data", "HTMLDataElement", &[&[string("value")]]),
    tags(
        "datalist",
        "HTMLDataListElement",
        &[&[getter("options", |c| {
            html_collection(Query::Where(c.node()?, |it| it.is_one_of("option")), c)
        })]],
    ),
    tags("del ins", "HTMLModElement", &[&[url("cite"), string("dateTime")]]),
    tags("details", "HTMLDetailsElement", &[&[boolean("open")]]),
    tags("dialog", "HTMLDialogElement", &[DIALOG]),
    tags("dir", "HTMLDirectoryElement", &[]),
    tags("div", "HTMLDivElement", &[]),
    tags("dl", "HTMLDListElement", &[]),
    tags("embed", "HTMLEmbedElement", &[EMBEDDED]),
    tags("fieldset", "HTMLFieldSetElement", &[CONTROL, FIELDSET]),
    tags("font", "HTMLFontElement", &[&[string("color"), string("face"), string("size")]]),
    tags("form", "HTMLFormElement", &[FORM]),
    tags("frame", "HTMLFrameElement", &[]),
    tags("frameset", "HTMLFrameSetElement", &[WINDOW_EVENT_HANDLERS]),
    tags("h1 h2 h3 h4 h5 h6", "HTMLHeadingElement", &[]),
    tags("head", "HTMLHeadElement", &[]),
    tags("hr", "HTMLHRElement", &[]),
    tags("html", "HTMLHtmlElement", &[]),
    tags("iframe", "HTMLIFrameElement", &[EMBEDDED]),
    tags("img", "HTMLImageElement", &[IMAGE_MEMBERS]),
    tags("input", "HTMLInputElement", &[CONTROL, SUBMITTER, TEXT_FIELD, INPUT]),
    tags("label", "HTMLLabelElement", &[LABEL]),
    tags("legend", "HTMLLegendElement", &[]),
    tags("li", "HTMLLIElement", &[&[number::<0>("value")]]),
    tags(
        "link",
        "HTMLLinkElement",
        &[LINK, SHEET, &[boolean("disabled"), string("as"), nullable("crossOrigin")]],
    ),
    tags("map", "HTMLMapElement", &[&[string("name")]]),
    tags("menu", "HTMLMenuElement", &[]),
    tags("meta", "HTMLMetaElement", &[&[string("name"), string("content"), string("httpEquiv")]]),
    tags("meter", "HTMLMeterElement", &[GAUGE, METER]),
    tags("object", "HTMLObjectElement", &[]),
    tags("ol", "HTMLOListElement", &[&[boolean("reversed"), number::<1>("start"), string("type")]]),
    tags("optgroup", "HTMLOptGroupElement", &[&[boolean("disabled"), string("label")]]),
    tags("option", "HTMLOptionElement", &[OPTION]),
    tags("output", "HTMLOutputElement", &[CONTROL, OUTPUT]),
    tags("p", "HTMLParagraphElement", &[]),
    tags("param", "HTMLParamElement", &[&[string("name"), string("value")]]),
    tags("picture", "HTMLPictureElement", &[]),
    tags("pre listing xmp", "HTMLPreElement", &[]),
    tags("progress", "HTMLProgressElement", &[GAUGE]),
    tags("script", "HTMLScriptElement", &[SCRIPT]),
    tags("select", "HTMLSelectElement", &[CONTROL, SELECT]),
    tags("slot", "HTMLSlotElement", &[SLOT]),
    tags(
        "source",
        "HTMLSourceElement",
        &[&[url("src"), string("srcset"), string("media"), string("type")]],
    ),
    tags("span", "HTMLSpanElement", &[]),
    tags("style", "HTMLStyleElement", &[SHEET, &[string("type")]]),
    tags("table", "HTMLTableElement", &[TABLE, ROWS]),
    tags("tbody tfoot thead", "HTMLTableSectionElement", &[ROWS]),
    tags("td th", "HTMLTableCellElement", &[CELL]),
    tags(
        "template",
        "HTMLTemplateElement",
        &[&[getter("content", |c| c.read(Dom::markup_parent))]],
    ),
    tags("textarea", "HTMLTextAreaElement", &[CONTROL, TEXT_FIELD, TEXT_AREA]),
    tags("time", "HTMLTimeElement", &[&[string("dateTime")]]),
    tags("title", "HTMLTitleElement", &[&[TEXT]]),
    tags("tr", "HTMLTableRowElement", &[ROW]),
    tags("track", "HTMLTrackElement", &[]),
    tags("ul", "HTMLUListElement", &[]),
    (
        "video",
        Interface::new(
            "HTMLVideoElement",
            &[&[url("poster"), number::<0>("width"), number::<0>("height")]],
        )
        .extends(&MEDIA),
    ),
];

/// Known elements with no interface of their own.
const PLAIN: &str = "abbr acronym address article aside b bdi bdo big center cite code dd dfn dt em \
    figcaption figure footer header hgroup i kbd main mark nav nobr noscript rp rt ruby s samp search \
    section small strike strong sub summary sup tt u var wbr";

pub(super) fn html_element_interfaces() -> impl Iterator<Item = &'static Interface> {
    BY_TAG.iter().map(|(_, interface)| interface).chain([&MEDIA, &UNKNOWN])
}

/// <https://html.spec.whatwg.org/multipage/dom.html#elements-in-the-dom:element-interface>
pub(crate) fn element_interface(element: &Element) -> &'static Interface {
    let name = &*element.name.local;
    let lists = |tags: &str| tags.split(' ').any(|tag| tag == name);
    match element.name.ns {
        ns!(html) if lists(PLAIN) || name.contains('-') => &HTML_ELEMENT,
        ns!(html) => BY_TAG.iter().find(|it| lists(it.0)).map_or(&UNKNOWN, |it| &it.1),
        ns!(svg) => svg_interface(name),
        _ => &ELEMENT,
    }
}
