//! The host's functions for layout, style and the rest of the page.

use boa_engine::builtins::proxy::Proxy;
use boa_engine::object::builtins::JsArrayBuffer;
use boa_engine::{JsResult, JsValue};
use jsloop_dom::serialize_selectors;
use jsloop_render::canvas::{BezPath, Color, along_path};
use jsloop_render::{AnimationKind, CssAnimation, InlineStyle, parse_transform, split_rules};

use crate::web::dom_rect;
use crate::webidl::{Member, ToJs, method};

pub(super) const MEMBERS: &[Member] = &[
    method("metrics", 1, |c| {
        let element = c.node_arg(0)?;
        let Some(it) = c.metrics(element) else { return Ok(JsValue::null()) };
        let depth = c.dom().composed_ancestors(element).count();
        let members = [
            ("bounds", dom_rect(it.bounds(), c)?),
            ("borderBox", dom_rect(it.offset, c)?),
            ("paddingBox", dom_rect(it.padding_box, c)?),
            ("contentBox", dom_rect(it.content_box, c)?),
            (
                "clip",
                it.clips
                    .then(|| dom_rect(it.transform.transform_rect_bbox(it.padding_box), c))
                    .transpose()?
                    .unwrap_or_default(),
            ),
            ("transform", it.transform.as_coeffs().to_vec().to_js(c)?),
            ("depth", depth.into()),
        ];
        Ok(c.record(members))
    }),
    method("flatParent", 1, |c| {
        let parent =
            c.dom().composed_ancestors(c.node_arg(0)?).skip(1).find(|&it| c.dom().is_element(it));
        c.ret(parent)
    }),
    method("viewport", 0, |c| dom_rect(c.viewport_size().to_rect(), c)),
    method("computedValue", 2, |c| {
        let (element, property) = (c.node_arg(0)?, c.string(1)?);
        let value = c.laid_out().resolved_value(element, "", &property);
        c.ret(value)
    }),
    method("setAnimatedStyle", 2, |c| {
        let (element, declarations) = (c.node_arg(0)?, c.string(1)?);
        c.dom_mut().set_animated_style(element, &declarations);
        c.ret(())
    }),
    method("evaluateMedia", 1, |c| {
        let query = c.string(0)?;
        let (media, matches) = c.laid_out().match_media(&query);
        let media = c.ret(media)?;
        Ok(c.record([("media", media), ("matches", matches.into())]))
    }),
    method("isValidStyle", 2, |c| {
        Ok(InlineStyle::default().set(&c.string(0)?, &c.string(1)?, false).into())
    }),
    method("mixColors", 3, |c| {
        let (from, to, progress) =
            (Color::parse(&c.string(0)?), Color::parse(&c.string(1)?), c.double(2)?);
        c.ret(from.zip(to).map(|(from, to)| from.mix(to, progress).to_string()))
    }),
    method("runningCssAnimations", 0, |c| {
        c.rendering().animation_listeners[0] = true;
        let running = c.laid_out().running_animations();
        let describe = |(it, serial): (CssAnimation, u32)| {
            let members = [
                ("serial", serial.into()),
                ("target", c.ret(it.target)?),
                ("isTransition", (it.kind == AnimationKind::Transition).into()),
                ("name", c.ret(it.name)?),
                ("pseudoElement", c.ret(it.pseudo_element)?),
            ];
            Ok(c.record(members))
        };
        running.into_iter().map(describe).collect::<JsResult<Vec<_>>>()?.to_js(c)
    }),
    method("parseTransform", 1, |c| {
        let numbers = parse_transform(&c.string(0)?).map(Vec::from);
        c.ret(numbers)
    }),
    method("alongPath", 2, |c| {
        let (path, distance) = (BezPath::from_svg(&c.string(0)?).unwrap_or_default(), c.double(1)?);
        let (point, length) = along_path(&path, distance);
        c.ret(vec![point.x, point.y, length])
    }),
    method("splitRules", 1, |c| {
        let css = c.string(0)?;
        c.ret(split_rules(&css))
    }),
    method("serializeSelectors", 2, |c| {
        let selectors = serialize_selectors(&c.string(0)?, c.boolean(1));
        c.ret(selectors)
    }),
    method("noteLack", 1, |c| {
        let what = c.string(0)?;
        c.note_lack(&what);
        c.ret(())
    }),
    method("sheetSource", 1, |c| {
        let Some((sheet, is_opaque)) = c.sheet_of(c.node_arg(0)?) else {
            return Ok(JsValue::null());
        };
        if is_opaque { c.ret(false) } else { c.ret(&*sheet.text) }
    }),
    method("editSheet", 2, |c| {
        let (owner, text) = (c.node_arg(0)?, c.string(1)?);
        match c.arg(1).is_null() {
            true => c.document().sheets.edited.remove(&owner),
            false => c.document().sheets.edited.insert(owner, text.into()),
        };
        c.restyle();
        c.ret(())
    }),
    method("adoptSheets", 2, |c| {
        let (root, texts) = (c.node_arg(0)?, c.arg(1));
        let texts = c.strings_of(&texts)?.into_iter().map(Into::into).collect();
        c.document().sheets.adopted.insert(root, texts);
        c.restyle();
        c.ret(())
    }),
    method("formEntries", 1, |c| {
        let entries = c.dom().form_entries(c.node_arg(0)?, c.nullable_node_arg(1)?);
        c.ret(Vec::from_iter(entries.into_iter().map(|(name, value)| vec![name, value])))
    }),
    method("randomBytes", 1, |c| {
        let mut bytes = vec![0; c.unsigned_long(0)? as usize];
        match c.host.options.predictable_crypto() {
            true => c.host.random.borrow_mut().fill(&mut bytes),
            false => getrandom::fill(&mut bytes).map_err(|it| c.error(&it.to_string()))?,
        }
        c.byte_array(&bytes)
    }),
    method("repeatableBytes", 1, |c| {
        let mut bytes = vec![0; c.unsigned_long(0)? as usize];
        c.host.random.borrow_mut().fill(&mut bytes);
        c.byte_array(&bytes)
    }),
    method("isProxy", 1, |c| Ok(c.arg(0).as_object().is_some_and(|it| it.is::<Proxy>()).into())),
    method("detach", 1, |c| {
        JsArrayBuffer::from_object(c.arg(0).to_object(c.js)?)?.detach(&JsValue::undefined())?;
        c.ret(())
    }),
    method("isOffline", 0, |c| Ok(c.host.loader.borrow().access.offline.into())),
];
