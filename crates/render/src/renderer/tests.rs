use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyrender::{PaintScene, Scene};
use fastrand::Rng;
use jsloop_dom::{DocumentParser, Dom, NodeId};
use url::Url;
use vello_cpu::kurbo::{Affine, Rect};
use vello_cpu::peniko::{Blob, Color, Fill, ImageAlphaType, ImageBrush, ImageData, ImageFormat};

use super::layout_cache::LayoutCache;
use crate::compositor::picture::{Content, Item, Layer, SpaceId};
use crate::{Bitmap, Compositor, Handover, Rasterizer, Renderer, Scope, Sheet, Viewport};

/// The first node of any arena, and so of each that `parse` makes.
pub(super) fn document() -> NodeId {
    Dom::default().open_page()
}

pub(super) fn parse(markup: &str) -> Dom {
    let dom = Rc::<RefCell<Dom>>::default();
    let document = dom.borrow_mut().open_page();
    let parser = DocumentParser::new(dom.clone(), document, markup, Dom::HTML, true);
    while parser.resume().is_some() {}
    parser.finish();
    dom.take()
}

pub(super) fn renderer(scale: f64, sheets: &[&str]) -> Renderer {
    let base = Url::parse("file:///page.html").unwrap();
    let viewport = Viewport { width: 200, height: 300, scale };
    let mut renderer = Renderer::new(document(), viewport, base.clone(), Arc::new(|_| None));
    set_sheets(&mut renderer, sheets);
    renderer
}

pub(super) fn set_sheets(renderer: &mut Renderer, sheets: &[&str]) {
    let base = Url::parse("file:///page.html").unwrap();
    let sheet =
        |text: &&str| Sheet { text: (*text).into(), base: base.clone(), scope: Scope::Everything };
    renderer.set_sheets(base.clone(), sheets.iter().map(sheet).collect());
}

pub(super) fn picture(renderer: &mut Renderer, dom: &mut Dom) -> Bitmap {
    Rasterizer::default().rasterize(renderer.paint(dom, false).unwrap()).unwrap()
}

fn pixel(bitmap: &Bitmap, x: u32, y: u32) -> &[u8] {
    &bitmap.rgba[(y * bitmap.width + x) as usize * 4..][..3]
}

#[test]
fn the_later_sheet_wins_however_the_list_has_changed() {
    let (red, blue) = ("body { background: red }", "body { background: blue }");
    let mut dom = parse("<body>");
    let mut renderer = renderer(1.0, &[]);
    for (sheets, colour) in [
        (&[red][..], [255, 0, 0]),
        (&[blue, red], [255, 0, 0]),
        (&[red, "", blue], [0, 0, 255]),
        (&[], [255, 255, 255]),
    ] {
        set_sheets(&mut renderer, sheets);
        assert_eq!(pixel(&picture(&mut renderer, &mut dom), 5, 5), colour, "{sheets:?}");
    }
}

#[test]
fn a_css_pixel_covers_scale_device_pixels_and_hits_are_in_css_pixels() {
    let mut dom = parse(
        "<body style='margin: 0'><p id=p style='margin: 0; width: 20px; height: 20px; background: red'>",
    );
    let mut renderer = renderer(2.0, &[]);
    let bitmap = picture(&mut renderer, &mut dom);
    assert_eq!([pixel(&bitmap, 39, 39), pixel(&bitmap, 40, 40)], [[255, 0, 0], [255, 255, 255]]);
    let p = dom.element_by_id(document(), "p");
    assert_eq!(renderer.node_at(&dom, (19.0, 19.0).into()), p);
    assert_ne!(renderer.node_at(&dom, (21.0, 19.0).into()), p);
}

#[test]
fn a_field_can_take_the_focus_after_the_box_around_it_has_gone() {
    let mut dom = parse("<div id=old><input id=field><p></p></div>");
    let [old, field] = ["old", "field"].map(|id| dom.element_by_id(document(), id).unwrap());
    let mut renderer = renderer(1.0, &[".gone { display: none }"]);
    let mut mirror_after = |change: &dyn Fn(&mut Dom)| {
        change(&mut dom);
        renderer.lay_out(&mut dom).unwrap();
        renderer.ask(|cache| Some(cache.mirror.blitz.id()))
    };
    let first = mirror_after(&|_| ());
    mirror_after(&|dom| {
        dom.set_attribute(field, "class", Some("gone".into()));
        dom.remove(dom[old].last_child.unwrap());
    });
    let focus = jsloop_dom::Focus { element: field, is_visible: true };
    let last = mirror_after(&|dom| {
        dom.set_attribute(field, "class", None);
        dom.set_focus(document(), Some(focus));
    });
    assert_eq!(first, last, "Blitz has panicked");
}

#[test]
fn boxes_that_only_move_look_and_are_hit_as_they_would_be_after_a_layout() {
    let sheet = "div { width: 40px; height: 30px; border: 2px solid; background: #38f8 } #b { position: absolute; z-index: 1 }
        #c { transform-origin: 0 9px; overflow: hidden } #d { transform: scale(2) !important } #e { rotate: 9deg }
        #far { margin-left: 900px }";
    let markup = "<div id=a>a<div id=b>b</div></div><div id=c>c</div><div id=d></div><div id=e></div><div id=far>x<div id=f></div></div>";
    let values = [
        "translate(5px, 8px)",
        "translateX(-860px)",
        "scale(0)",
        "scale(-1, 2)",
        "translate3d(3px, 4px, 0)",
        "translateX(50%)",
        "none",
        "translate(0)",
    ];
    let mut moves = 0;
    for seed in 0..20 {
        let (mut rng, mut dom, mut kept) =
            (Rng::with_seed(seed), parse(markup), renderer(2.0, &[sheet]));
        for round in 0..40 {
            let node = dom
                .element_by_id(document(), rng.choice(["a", "b", "c", "d", "e", "f"]).unwrap())
                .unwrap();
            let style = format!(
                "color: #00{}; transform: {};",
                rng.u8(..12) / 11 * 9,
                rng.choice(values).unwrap()
            );
            dom.set_attribute(node, "style", Some(style));
            let mut copy = parse(&dom.inner_html(document()));
            let moved = picture(&mut kept, &mut dom);
            let mut new = renderer(2.0, &[sheet]);
            let fresh = picture(&mut new, &mut copy);
            let hits = |renderer: &mut Renderer, dom: &Dom| {
                let id_at = |step: u8| {
                    let point =
                        (f64::from(step % 6) * 13.0 + 0.3, f64::from(step / 6) * 17.0 + 0.3);
                    Some(dom.attribute(renderer.node_at(dom, point.into())?, "id")?.to_owned())
                };
                (0..48).map(id_at).collect::<Vec<_>>()
            };
            assert_eq!(hits(&mut kept, &dom), hits(&mut new, &copy), "seed {seed}, round {round}");
            // A smoothed edge may be rounded the other way.
            let is_alike = moved.rgba.iter().zip(&fresh.rgba).all(|(a, b)| a.abs_diff(*b) <= 1);
            assert!(is_alike, "seed {seed}, round {round}");
            moves += usize::from(kept.styled != Some(dom.version()));
        }
    }
    assert!(moves > 80, "{moves}");
}

#[test]
fn a_panic_in_blitz_costs_only_the_mirror() {
    let (mut dom, mut renderer) = (parse("<body style='background: red'>"), renderer(1.0, &[]));
    let before = picture(&mut renderer, &mut dom);
    let ask_for_missing_root = |cache: &mut LayoutCache| {
        let mirror = &mut cache.mirror;
        let root = mirror.blitz.root_element().id;
        mirror.blitz.mutate().remove_and_drop_node(root);
        Some(mirror.blitz.root_element().id)
    };
    assert_eq!(renderer.ask(ask_for_missing_root), None);
    assert!(picture(&mut renderer, &mut dom) == before);
}

#[test]
fn a_frame_that_changes_only_a_transform_or_an_opacity_rasterises_nothing() {
    for (change, is_kept) in [
        ("transform: rotate(90deg)", true),
        ("opacity: 0", true),
        ("scale: 2", true),
        ("width: 9px", false),
    ] {
        let sheet = format!(
            "p {{ width: 99px; background: red; animation: k 1s linear }} @keyframes k {{ to {{ {change} }} }}"
        );
        let (mut dom, mut renderer, mut rasterizer) =
            (parse("above<p>words</p>below"), renderer(1.0, &[&sheet]), Rasterizer::default());
        let [first, second] = [0.0, 500.0].map(|time| {
            renderer.animations().advance_to(time);
            let bitmap = rasterizer.rasterize(renderer.paint(&mut dom, false).unwrap()).unwrap();
            renderer.animations().run_pending_tasks();
            (bitmap, rasterizer.layers_rasterized())
        });
        assert!(first.0 != second.0, "{change}");
        assert_eq!(first.1 == second.1, is_kept, "{change}");
    }
}

#[test]
fn the_compositor_scrolls_by_a_turn_until_the_page_has_had_it_unless_a_listener_may_object() {
    let (mut dom, mut renderer) = (
        parse("<p style='margin: 0; height: 50px; background: red'><p style='height: 999px'>"),
        renderer(1.0, &[]),
    );
    for (turns_handled, blocks_wheel, colour) in
        [(0, false, [255; 3]), (0, true, [255, 0, 0]), (1, false, [255, 0, 0])]
    {
        let (mut compositor, mut picture, time) =
            (Compositor::default(), renderer.paint(&mut dom, true).unwrap(), Instant::now());
        picture.hand_over(Handover { time, run_time: Duration::ZERO, turns_handled, blocks_wheel });
        compositor.turn_wheel((50.0, 50.0), (0.0, 100.0));
        compositor.show(picture);
        assert_eq!(pixel(&compositor.draw(Some(time)).unwrap().unwrap(), 20, 20), colour);
    }
}

#[test]
fn a_mirror_that_has_dropped_many_nodes_is_replaced_and_that_does_not_show() {
    for (sheet, scroll) in [("", 0.0), ("", 10.0), ("body { transition: 1s; color: red }", 0.0)] {
        let mut dom = parse("<body style='height: 999px'>words<p id=p hidden>");
        let (p, mut renderer) =
            (dom.element_by_id(document(), "p").unwrap(), renderer(1.0, &[sheet]));
        renderer.lay_out(&mut dom).unwrap();
        renderer.scroll_to(dom.document_element(document()).unwrap(), (0.0, scroll).into());
        let before = picture(&mut renderer, &mut dom);
        let mut documents = std::collections::BTreeSet::new();
        for _ in 0..25 {
            dom.replace_all(None, p);
            for _ in 0..1000 {
                let child = dom.create_html_element(document(), "b".into());
                dom.insert(child, p, None);
            }
            assert!(picture(&mut renderer, &mut dom) == before);
            documents.insert(renderer.ask(|cache| Some(cache.mirror.blitz.id())));
        }
        assert_eq!(documents.len(), 2, "{sheet} {scroll}");
    }
}

#[test]
fn what_makes_the_rasteriser_panic_is_left_out_and_told_of_once() {
    let (mut dom, mut renderer) = (parse("<body style='background: red'>"), renderer(1.0, &[]));
    let too_wide = ImageBrush::new(ImageData {
        data: Blob::new(Arc::new(vec![255; 4 * 70_000])),
        format: ImageFormat::Rgba8,
        alpha_type: ImageAlphaType::Alpha,
        width: 70_000,
        height: 1,
    });
    let notices = [0; 2].map(|_| {
        let mut picture = renderer.paint(&mut dom, false).unwrap();
        let (mut scene, corner) = (Scene::new(), Rect::new(0.0, 0.0, 10.0, 10.0));
        scene.draw_image(too_wide.as_ref(), Affine::IDENTITY);
        scene.push_clip_layer(Fill::NonZero, Affine::IDENTITY, &corner);
        scene.draw_image(too_wide.as_ref(), Affine::IDENTITY);
        scene.fill(Fill::NonZero, Affine::IDENTITY, Color::BLACK, None, &corner.inflate(9.0, 9.0));
        scene.pop_layer();
        let content = Content::Commands(scene.commands.into());
        let layer = Layer { key: 0, space: SpaceId(0), clip: None, content, filters: Vec::new() };
        Arc::get_mut(&mut picture.frame).unwrap().items.push(Item::Layer(layer));
        let mut rasterizer = Rasterizer::default();
        let bitmap = rasterizer.rasterize(picture).unwrap();
        assert_eq!([pixel(&bitmap, 5, 0), pixel(&bitmap, 15, 0)], [[0, 0, 0], [255, 0, 0]]);
        rasterizer.take_notice().is_some()
    });
    assert_eq!(notices, [true, false]);
}

#[test]
fn hit_regions_last_until_a_scroll_or_a_change() {
    let mut dom = parse("<body style='height: 999px'><p id=p style='height: 20px'>");
    let (p, root) = (dom.element_by_id(document(), "p"), dom.document_element(document()));
    let mut renderer = renderer(1.0, &[]);
    let is_kept = |renderer: &mut Renderer, dom: &mut Dom| {
        renderer.lay_out(dom).unwrap();
        renderer.ask(|cache| cache.hit_regions.get().map(|_| ())).is_some()
    };
    assert!(!is_kept(&mut renderer, &mut dom));
    assert_eq!(renderer.node_at(&dom, (20.0, 20.0).into()), p);
    assert!(is_kept(&mut renderer, &mut dom));
    renderer.scroll_to(root.unwrap(), (0.0, 100.0).into());
    assert_ne!(renderer.node_at(&dom, (20.0, 20.0).into()), p);
    dom.remove(p.unwrap());
    assert!(!is_kept(&mut renderer, &mut dom));
}
