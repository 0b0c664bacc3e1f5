use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use jsloop_dom::{DocumentParser, Dom, NodeData, NodeId, local_name};
use url::Url;

use crate::{Bitmap, Rasterizer, Renderer, Scope, Sheet, Viewport};

fn parse(markup: &str) -> Dom {
    let dom = Rc::<RefCell<Dom>>::default();
    let parser = DocumentParser::new(dom.clone(), markup);
    while parser.resume(false).is_some() {}
    parser.finish();
    dom.take()
}

fn renderer(scale: f64, sheets: &[&str]) -> Renderer {
    let base = Url::parse("file:///page.html").unwrap();
    let viewport = Viewport { width: 200, height: 300, scale };
    let mut renderer = Renderer::new(viewport, base.clone(), Arc::new(|_| None));
    set_sheets(&mut renderer, sheets);
    renderer
}

fn set_sheets(renderer: &mut Renderer, sheets: &[&str]) {
    let base = Url::parse("file:///page.html").unwrap();
    let sheet = |text: &&str| Sheet {
        text: (*text).into(),
        base: base.clone(),
        media: None,
        scope: Scope::Everything,
    };
    renderer.set_sheets(base.clone(), sheets.iter().map(sheet).collect());
}

fn picture(renderer: &mut Renderer, dom: &mut Dom) -> Bitmap {
    Rasterizer::default().rasterize(renderer.paint(dom, Duration::ZERO).unwrap()).unwrap()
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
    let p = dom.element_by_id(Dom::DOCUMENT, "p");
    assert_eq!(renderer.element_at(&dom, (19.0, 19.0).into()), p);
    assert_ne!(renderer.element_at(&dom, (21.0, 19.0).into()), p);
}

fn mutate_at_random(rng: &mut Rng, dom: &mut Dom, nodes: &mut Vec<NodeId>) {
    let [node, other] = [0; 2].map(|_| nodes[rng.usize(..nodes.len())]);
    match rng.u8(..8) {
        0..=2 => {
            let new = match rng.u8(..3) {
                0 => dom.create(Dom::DOCUMENT, NodeData::Text("some words ".into())),
                1 => dom.create_html_element(Dom::DOCUMENT, local_name!("span")),
                _ => dom.create_html_element(Dom::DOCUMENT, local_name!("div")),
            };
            nodes.push(new);
            let _ = dom.pre_insert(new, node, dom[node].last_child.filter(|_| rng.bool()));
        }
        3 if node != nodes[0] => drop(dom.pre_insert(node, other, None)),
        4 if node != nodes[0] => dom.remove(node),
        5 => dom.set_attribute(node, "class", rng.bool().then(|| "wide".into())),
        6 => {
            let style = format!("padding: {}px; color: #0{}0", rng.u8(..9), rng.u8(..9));
            dom.set_attribute(node, "style", rng.bool().then_some(style));
        }
        _ if dom.is_text(node) => dom.set_data(node, "x ".repeat(rng.usize(..9))),
        _ => {}
    }
}

#[test]
fn after_random_mutations_the_picture_equals_a_fresh_one() {
    let sheet = "div { border: 1px solid } .wide { margin-left: 9px } .wide + * { color: red }
        :nth-child(2) { background: #ccf } div:empty { height: 3px }";
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let mut dom = parse("<!doctype html><body>");
        let mut nodes = vec![dom.body(Dom::DOCUMENT).unwrap()];
        let mut kept = renderer(1.0, &[sheet]);
        for round in 0..12 {
            (0..6).for_each(|_| mutate_at_random(&mut rng, &mut dom, &mut nodes));
            let incremental = picture(&mut kept, &mut dom);
            let fresh = picture(&mut renderer(1.0, &[sheet]), &mut dom);
            assert!(
                incremental == fresh,
                "seed {seed}, round {round}: {}",
                dom.outer_html(nodes[0])
            );
        }
    }
}
