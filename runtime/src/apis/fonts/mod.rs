//! <https://drafts.csswg.org/css-font-loading/>

use boa_engine::JsValue;
use jsloop_render::canvas::Font;
use jsloop_render::{Fonts, Resource, is_font};
use url::Url;

use crate::dom::event::{EVENT, event_interface, field};
use crate::html::documents::document::Document;
use crate::html::rendering::sheet_resources::sheet_resources;
use crate::html::rendering::style_sheets::{restyle, sheets_of_document};
use crate::html::rendering::update::{Rendering, resolved_value};
use crate::html::scripting::steps::run_steps;
use crate::outside::fetch::{Destination, FetchOptions, Mode, Response};
use crate::realm::api::{Api, Script};
use crate::realm::fetching::fetch_with;
use crate::realm::scripted;
use crate::realm::scripts::call_export;
use crate::realm::webidl::{Call, Interface, Member, Outcome, ToJs, getter, method};

pub(crate) static API: Api = Api {
    interfaces: &[&LOAD_EVENT],
    partials: &[("Document", &[scripted::getter("fonts")])],
    scripts: &[
        Script { text: include_str!("font_face.js"), globals: "FontFace", internal: "faceOfRule" },
        Script {
            text: include_str!("font_face_set.js"),
            globals: "FontFaceSet",
            internal: "fonts",
        },
    ],
    host: &[HOST],
    ..Api::NONE
};

pub(crate) static IN_WORKERS: Api =
    Api { members: &[&[getter("fonts", |c| call_export(c, "fonts", &[]))]], ..Api::NONE };

static LOAD_EVENT: Interface = event_interface(
    "FontFaceSetLoadEvent",
    &EVENT,
    &[&[field("fontfaces", |scope, given| {
        given.map_or(Ok(Vec::new()), |it| scope.sequence_of(&it))?.to_js(scope)
    })]],
);

const HOST: &[Member] = &[
    method("isFont", 1, |c| Ok(is_font(&c.bytes(0)?).into())),
    method("fetchFont", 2, |c| {
        let (address, steps) = (c.string(0)?, c.function(1)?);
        let options = FetchOptions::new(Destination::Font, Mode::Module);
        fetch_with(
            c,
            &address,
            options,
            |response: Response| Ok(response.body),
            move |scope, bytes| {
                let bytes = bytes.and_then(|it| scope.byte_array(&it).ok());
                run_steps(scope, steps, vec![bytes.unwrap_or_default()]);
            },
        );
        c.ret(())
    }),
    method("familiesIn", 1, |c| {
        let font = Font::parse(&c.string(0)?);
        c.ret(font.map(|it| it.families))
    }),
    method("addFont", 5, add_font),
    method("sheetTexts", 0, |c| {
        let sheets = sheets_of_document(c).into_iter().filter(|it| it.text.contains('@'));
        c.ret(Vec::from_iter(sheets.map(|it| vec![it.text.to_string(), it.base.into()])))
    }),
    method("familiesInUse", 0, |c| {
        let dom = c.dom();
        let texts = dom.shadow_including_descendants(c.document()).filter(|&it| dom.is_text(it));
        let holders = Vec::from_iter(
            texts
                .filter(|&it| dom.data(it).is_some_and(|it| !it.trim().is_empty()))
                .filter_map(|it| dom.parent_element(it)),
        );
        drop(dom);
        let mut families =
            Vec::from_iter(holders.into_iter().map(|it| resolved_value(c, it, "", "font-family")));
        families.dedup();
        c.ret(families.join(","))
    }),
];

/// Takes bytes or a URL, a family, a weight, a style, and the same three as descriptors. A document
/// gets it by way of a sheet, so that all its text is laid out again.
fn add_font(c: &mut Call) -> Outcome {
    let (source, [family, weight, style]) = (c.arg(0), [c.string(1)?, c.string(2)?, c.string(3)?]);
    let bytes = source.is_object().then(|| c.bytes_of(&source)).transpose()?;
    if c.realm.document().is_none() {
        bytes.into_iter().for_each(|it| c.state::<Fonts>().add(&it, &family, &weight, &style));
        return Ok(JsValue::undefined());
    }
    let own_address = format!("font:{}", Document::of(c).sheets.font_rules.len());
    let (address, descriptors) =
        (if bytes.is_some() { own_address } else { c.string(0)? }, c.string(4)?);
    if let Some((url, bytes)) = Url::parse(&address).ok().zip(bytes) {
        sheet_resources(c).store(url, Some(Resource::Bytes(bytes)));
    }
    Document::of(c)
        .sheets
        .font_rules
        .push(format!("@font-face{{{descriptors};src:url({address:?})}}").into());
    Rendering::of(c).renderer.reload_sheets();
    restyle(c);
    c.ret(())
}
