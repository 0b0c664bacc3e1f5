//! Which interface each element has.

use jsloop_dom::{Dom, Element, is_valid_custom_element_name, ns};

use super::custom_elements::construction::construct_element;
use super::html_element::HTML_ELEMENT;
use super::iframe::IFRAME;
use super::images::IMAGE_MEMBERS;
use super::invokers::{COMMAND_INVOKER, POPOVER_INVOKER};
use super::reflect::{boolean, keyword, nullable, number, string, strings, tokens, url};
use super::tables::{CELL, ROW, ROWS, TABLE};
use crate::agent::Scope;
use crate::dom::element::ELEMENT;
use crate::dom::shadow_root::SLOT;
use crate::html::forms::activation::hyperlink_of;
use crate::html::forms::{
    BUTTON, CONSTRAINTS, CONTROL, DATA_LIST, DIALOG, FIELDSET, FORM, INPUT, LABEL, LEGEND, LISTED,
    METER, OPTION, OUTPUT, PROGRESS, SELECT, SUBMITTER, TEXT_AREA, TEXT_FIELD,
};
use crate::html::hooks::Hooks;
use crate::html::scripting::event_handlers::WINDOW_EVENT_HANDLERS;
use crate::outside::url_parts::{set_url_part, url_part};
use crate::realm::webidl::{
    Call, Interface, Member, Outcome, attribute, getter, iterate_like_an_array, method,
};

const TEXT: Member = attribute(
    "text",
    |c| c.read(Dom::child_text),
    |c| {
        let text = c.string(0)?;
        c.write(|dom, node| dom.set_text_content(node, text))
    },
);

const REFERRER_POLICY: Member = keyword!(
    "referrerPolicy",
    "no-referrer no-referrer-when-downgrade same-origin origin strict-origin origin-when-cross-origin \
        strict-origin-when-cross-origin unsafe-url",
    ""
);
const FETCH_PRIORITY: Member = keyword!("fetchPriority", "high low", "auto");

const LINK: &[Member] = &[
    url("href"),
    string("rel"),
    tokens("relList"),
    string("target"),
    string("type"),
    REFERRER_POLICY,
];

/// Of `<link>` and `<script>`.
const SUBRESOURCE: &[Member] = &[
    tokens("blocking"),
    string("charset"),
    nullable("crossOrigin"),
    string("integrity"),
    FETCH_PRIORITY,
];

const ALIGN: &[Member] = strings!(align);
const CELL_ALIGNMENT: &[Member] = strings!(align ch chOff vAlign);
const COMPACT: &[Member] = &[boolean("compact")];
const FRAME: &[Member] = strings!(frameBorder marginHeight marginWidth scrolling);
const SIZE: &[Member] = &[number::<0>("width"), number::<0>("height")];
const SPACING: &[Member] = &[number::<0>("hspace"), number::<0>("vspace"), string("border")];

fn get_url_part(c: &mut Call) -> Outcome {
    c.ret(hyperlink_of(c, c.node()?).map(|url| url_part(&url, c.member)).unwrap_or_default())
}

const fn url_part_of_link(name: &'static str) -> Member {
    attribute(name, get_url_part, |c| {
        let (value, url, name) = (c.string(0)?, hyperlink_of(c, c.node()?), c.member);
        c.write(|dom, node| {
            url.map(|mut url| {
                set_url_part(&mut url, name, &value);
                dom.set_attribute(node, "href", Some(url.into()));
            })
        })
    })
}

const HYPERLINK: &[Member] = &[
    getter("origin", get_url_part),
    url_part_of_link("protocol"),
    url_part_of_link("username"),
    url_part_of_link("password"),
    url_part_of_link("host"),
    url_part_of_link("hostname"),
    url_part_of_link("port"),
    url_part_of_link("pathname"),
    url_part_of_link("search"),
    url_part_of_link("hash"),
    string("coords"),
    string("download"),
    string("ping"),
    string("shape"),
    method("toString", 0, |c| {
        c.ret(hyperlink_of(c, c.node()?).map(String::from).unwrap_or_default())
    }),
];
const MEDIA_QUERY: &[Member] = &[string("media")];
const SCRIPT: &[Member] = &[
    url("src"),
    string("type"),
    boolean("defer"),
    boolean("noModule"),
    REFERRER_POLICY,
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

/// For an element that has items by index.
const fn iterable((tags, interface): (&'static str, Interface)) -> (&'static str, Interface) {
    (tags, interface.finish(|scope, prototype| iterate_like_an_array(scope, prototype, &[])))
}

pub(crate) static UNKNOWN: Interface =
    Interface::new("HTMLUnknownElement", &[]).extends(&HTML_ELEMENT);

/// Only its attributes: nothing plays.
static MEDIA: Interface = Interface::new(
    "HTMLMediaElement",
    &[&[
        url("src"),
        boolean("autoplay"),
        boolean("controls"),
        nullable("crossOrigin"),
        boolean("defaultMuted"),
        boolean("loop"),
        string("preload"),
    ]],
)
.extends(&HTML_ELEMENT);

const EMBEDDED: &[Member] = strings!(align name width height);

static BY_TAG: &[(&str, Interface)] = &[
    tags(
        "a",
        "HTMLAnchorElement",
        &[LINK, HYPERLINK, &[TEXT], strings!(charset hreflang name rev)],
    ),
    tags("area", "HTMLAreaElement", &[LINK, HYPERLINK, &[string("alt"), boolean("noHref")]]),
    (
        "audio",
        Interface::new("HTMLAudioElement", &[]).extends(&MEDIA).constructor(0, construct_element),
    ),
    tags("base", "HTMLBaseElement", &[&[url("href"), string("target")]]),
    tags("blockquote q", "HTMLQuoteElement", &[&[url("cite")]]),
    tags(
        "body",
        "HTMLBodyElement",
        &[WINDOW_EVENT_HANDLERS, strings!(aLink background bgColor link text vLink)],
    ),
    tags("br", "HTMLBRElement", &[strings!(clear)]),
    tags(
        "button",
        "HTMLButtonElement",
        &[LISTED, CONSTRAINTS, CONTROL, SUBMITTER, BUTTON, COMMAND_INVOKER, POPOVER_INVOKER],
    ),
    tags("canvas", "HTMLCanvasElement", &[]),
    tags("caption", "HTMLTableCaptionElement", &[ALIGN]),
    tags(
        "col colgroup",
        "HTMLTableColElement",
        &[CELL_ALIGNMENT, &[number::<1>("span"), string("width")]],
    ),
    tags("data", "HTMLDataElement", &[&[string("value")]]),
    tags("datalist", "HTMLDataListElement", &[DATA_LIST]),
    tags("del ins", "HTMLModElement", &[&[url("cite"), string("dateTime")]]),
    tags("details", "HTMLDetailsElement", &[&[boolean("open"), string("name")]]),
    tags("dialog", "HTMLDialogElement", &[DIALOG]),
    tags("dir", "HTMLDirectoryElement", &[COMPACT]),
    tags("div", "HTMLDivElement", &[ALIGN]),
    tags("dl", "HTMLDListElement", &[COMPACT]),
    tags("embed", "HTMLEmbedElement", &[EMBEDDED, &[url("src"), string("type")]]),
    tags("fieldset", "HTMLFieldSetElement", &[LISTED, CONSTRAINTS, FIELDSET]),
    tags("font", "HTMLFontElement", &[&[string("color"), string("face"), string("size")]]),
    iterable(tags("form", "HTMLFormElement", &[FORM])),
    tags("frame", "HTMLFrameElement", &[FRAME, &[url("src"), string("name"), boolean("noResize")]]),
    tags("frameset", "HTMLFrameSetElement", &[WINDOW_EVENT_HANDLERS, strings!(cols rows)]),
    tags("h1 h2 h3 h4 h5 h6", "HTMLHeadingElement", &[ALIGN]),
    tags("head", "HTMLHeadElement", &[]),
    tags("hr", "HTMLHRElement", &[strings!(align color size width), &[boolean("noShade")]]),
    tags("html", "HTMLHtmlElement", &[strings!(version)]),
    tags(
        "iframe",
        "HTMLIFrameElement",
        &[
            EMBEDDED,
            FRAME,
            IFRAME,
            strings!(allow srcdoc),
            &[keyword!("loading", "eager lazy", "auto")],
            &[url("src"), boolean("allowFullscreen"), tokens("sandbox"), REFERRER_POLICY],
        ],
    ),
    tags(
        "img",
        "HTMLImageElement",
        &[
            IMAGE_MEMBERS,
            SPACING,
            strings!(align name sizes srcset useMap),
            &[boolean("isMap"), FETCH_PRIORITY, REFERRER_POLICY],
        ],
    ),
    tags(
        "input",
        "HTMLInputElement",
        &[
            LISTED,
            CONSTRAINTS,
            CONTROL,
            SUBMITTER,
            TEXT_FIELD,
            INPUT,
            POPOVER_INVOKER,
            strings!(align useMap),
        ],
    ),
    tags("label", "HTMLLabelElement", &[LABEL]),
    tags("legend", "HTMLLegendElement", &[ALIGN, LEGEND]),
    tags("li", "HTMLLIElement", &[&[number::<0>("value"), string("type")]]),
    tags(
        "link",
        "HTMLLinkElement",
        &[
            LINK,
            MEDIA_QUERY,
            SUBRESOURCE,
            strings!(hreflang imageSizes imageSrcset rev),
            &[
                boolean("disabled"),
                keyword!("as", "fetch font image script style track", ""),
                tokens("sizes"),
            ],
        ],
    ),
    tags("map", "HTMLMapElement", &[&[string("name")]]),
    tags("menu", "HTMLMenuElement", &[COMPACT]),
    tags("meta", "HTMLMetaElement", &[strings!(content httpEquiv media name scheme)]),
    tags("meter", "HTMLMeterElement", &[METER]),
    tags(
        "object",
        "HTMLObjectElement",
        &[LISTED, CONSTRAINTS, EMBEDDED, SPACING, &[url("data"), string("type"), string("useMap")]],
    ),
    tags(
        "ol",
        "HTMLOListElement",
        &[COMPACT, &[boolean("reversed"), number::<1>("start"), string("type")]],
    ),
    tags("optgroup", "HTMLOptGroupElement", &[&[boolean("disabled"), string("label")]]),
    tags("option", "HTMLOptionElement", &[OPTION]),
    tags("output", "HTMLOutputElement", &[LISTED, CONSTRAINTS, OUTPUT, &[tokens("htmlFor")]]),
    tags("p", "HTMLParagraphElement", &[ALIGN]),
    tags("param", "HTMLParamElement", &[strings!(name type value valueType)]),
    tags("picture", "HTMLPictureElement", &[]),
    tags("pre listing xmp", "HTMLPreElement", &[&[number::<0>("width")]]),
    tags("progress", "HTMLProgressElement", &[PROGRESS]),
    tags("script", "HTMLScriptElement", &[SCRIPT, SUBRESOURCE]),
    iterable(tags("select", "HTMLSelectElement", &[LISTED, CONSTRAINTS, CONTROL, SELECT])),
    tags("slot", "HTMLSlotElement", &[SLOT]),
    tags("source", "HTMLSourceElement", &[SIZE, &[url("src")], strings!(media sizes srcset type)]),
    tags("span", "HTMLSpanElement", &[]),
    tags("style", "HTMLStyleElement", &[MEDIA_QUERY, &[string("type"), tokens("blocking")]]),
    tags(
        "table",
        "HTMLTableElement",
        &[
            TABLE,
            ROWS,
            strings!(align bgColor border cellPadding cellSpacing frame rules summary width),
        ],
    ),
    tags("tbody tfoot thead", "HTMLTableSectionElement", &[ROWS, CELL_ALIGNMENT]),
    tags(
        "td th",
        "HTMLTableCellElement",
        &[
            CELL,
            CELL_ALIGNMENT,
            strings!(abbr axis bgColor headers height width),
            &[boolean("noWrap"), keyword!("scope", "row col rowgroup colgroup", "")],
        ],
    ),
    tags(
        "template",
        "HTMLTemplateElement",
        &[&[
            getter("content", |c| c.read(Dom::markup_parent)),
            keyword!("shadowRootMode", "open closed", ""),
            keyword!("shadowRootSlotAssignment", "manual", "named"),
            boolean("shadowRootClonable"),
            boolean("shadowRootDelegatesFocus"),
            boolean("shadowRootSerializable"),
        ]],
    ),
    tags("textarea", "HTMLTextAreaElement", &[LISTED, CONSTRAINTS, CONTROL, TEXT_FIELD, TEXT_AREA]),
    tags("time", "HTMLTimeElement", &[&[string("dateTime")]]),
    tags("title", "HTMLTitleElement", &[&[TEXT]]),
    tags("tr", "HTMLTableRowElement", &[ROW, CELL_ALIGNMENT, strings!(bgColor)]),
    tags(
        "track",
        "HTMLTrackElement",
        &[&[url("src"), boolean("default")], strings!(kind label srclang)],
    ),
    tags("ul", "HTMLUListElement", &[COMPACT, strings!(type)]),
    (
        "video",
        Interface::new("HTMLVideoElement", &[SIZE, &[url("poster"), boolean("playsInline")]])
            .extends(&MEDIA)
            .constructor(0, construct_element),
    ),
];

/// Known elements with no interface of their own.
const PLAIN: &str = "abbr acronym address article aside b basefont bdi bdo big center cite code dd \
    dfn dt em figcaption figure footer header hgroup i kbd main mark nav nobr noembed noframes noscript \
    plaintext rb rp rt rtc ruby s samp search section small strike strong sub summary sup tt u var wbr";

pub(crate) fn html_element_interfaces() -> impl Iterator<Item = &'static Interface> {
    BY_TAG.iter().map(|(_, interface)| interface).chain([&MEDIA, &UNKNOWN])
}

/// <https://html.spec.whatwg.org/multipage/dom.html#elements-in-the-dom:element-interface>
pub(crate) fn html_interface(name: &str) -> &'static Interface {
    let lists = |tags: &str| tags.split(' ').any(|tag| tag == name);
    if is_valid_custom_element_name(name) || lists(PLAIN) {
        return &HTML_ELEMENT;
    }
    BY_TAG.iter().find(|it| lists(it.0)).map_or(&UNKNOWN, |it| &it.1)
}

pub(crate) fn element_interface(scope: &Scope, element: &Element) -> &'static Interface {
    let name = &*element.name.local;
    match element.name.ns {
        ns!(html) => html_interface(name),
        ns!(svg) => Hooks::of(scope).svg_interface.map_or(&ELEMENT, |find| find(name)),
        _ => &ELEMENT,
    }
}
