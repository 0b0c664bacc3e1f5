//! A renderer that has followed random changes must agree with a new one.

use fastrand::Rng;
use jsloop_dom::{Dom, Focus, NodeData, NodeId};

use super::tests::{document, parse, picture, renderer, set_sheets};
use crate::{Renderer, Scope, Sheet};

fn mutate_at_random(rng: &mut Rng, dom: &mut Dom, nodes: &mut Vec<NodeId>) {
    let [node, other] = [0; 2].map(|_| nodes[rng.usize(..nodes.len())]);
    // The runtime would move these along with the tree.
    dom.set_focus(document(), None);
    dom.page_mut(document()).hovered = None;
    let is_movable = node != nodes[0] && dom.shadow_host(node).is_none();
    match rng.u8(..14) {
        0..=4 => {
            let new = match *rng
                .choice(&[
                    "", "", "span", "span", "div", "div", "div", "slot", "input", "details",
                    "button",
                ])
                .unwrap()
            {
                "" => dom.create(document(), NodeData::Text("some words ".into())),
                tag => dom.create_html_element(document(), tag.into()),
            };
            nodes.push(new);
            let _ = dom.pre_insert(new, node, dom[node].last_child.filter(|_| rng.bool()));
        }
        5 if is_movable => drop(dom.pre_insert(node, other, None)),
        6 if is_movable => dom.remove(node),
        7 if is_movable => nodes.extend(dom.attach_shadow(node, Default::default())),
        8 => {
            let name = *rng.choice(&["slot", "name", "open", "hidden", "disabled"]).unwrap();
            dom.set_attribute(node, name, rng.bool().then(|| "a".into()));
        }
        9 => dom.set_attribute(node, "class", rng.choice(["wide", "row", "flat"]).map(Into::into)),
        10 => {
            let style = format!("padding: {}px; color: #0{}0", rng.u8(..9), rng.u8(..9));
            dom.set_attribute(node, "style", rng.bool().then_some(style));
        }
        11 if dom.is_one_of(node, "input") => dom.set_attribute(
            node,
            "type",
            rng.choice(["text", "checkbox", "range"]).map(Into::into),
        ),
        _ if dom.is_checkable(node) => dom.set_checked(node, rng.bool()),
        _ if dom.is_one_of(node, "input") => dom.set_value(node, &rng.u8(..).to_string()),
        _ if dom.is_text(node) => dom.set_data(node, "x ".repeat(rng.usize(..30))),
        _ => {}
    }
}

/// Changes only what Stylo reads.
fn toggle_at_random(rng: &mut Rng, dom: &mut Dom, nodes: &[NodeId], class: &str) {
    let element = nodes[rng.usize(..nodes.len())];
    if !dom.is_element(element) || !dom[element].connected {
        return;
    }
    if rng.u8(..4) == 0 {
        dom.page_mut(document()).hovered = Some(element);
    }
    if rng.bool() {
        return dom.set_focus(document(), Some(Focus { element, is_visible: true }));
    }
    let old = dom.attribute(element, "class").unwrap_or_default();
    let new = if old.contains(class) { old.replace(class, "") } else { format!("{old} {class}") };
    dom.set_attribute(element, "data-mark", new.contains(class).then(|| new.len().to_string()));
    dom.set_attribute(element, "class", Some(new).filter(|it| !it.trim().is_empty()));
}

fn styles(renderer: &mut Renderer, dom: &mut Dom, nodes: &[NodeId]) -> Vec<[String; 3]> {
    renderer.update_style(dom).unwrap();
    let asked = [("", "order"), ("", "z-index"), ("before", "order")];
    let values = |&node| asked.map(|(pseudo, name)| renderer.resolved_value(node, pseudo, name));
    nodes.iter().map(values).collect()
}

#[test]
fn after_random_mutations_the_layout_and_the_picture_equal_fresh_ones() {
    let sheet = "div { border: 1px solid } .wide { margin-left: 9px } .wide + * { color: red }
        .row { display: flex } .flat { display: inline } :checked + * { font-size: 9px }
        :nth-child(2) { background: #ccf } div:empty { height: 3px }
        .pale { opacity: .5; background: #fcc } .pale > * { color: blue } .pale div { rotate: 3deg }
        .pale > span { position: relative; top: 2px } .pale:focus { translate: 300px }
        div[data-mark] { padding-left: attr(data-mark px) }";
    // The later seeds reach what Blitz would keep from an earlier layout.
    for seed in (0..40).chain([101, 164, 192, 221, 272, 311, 335, 395, 430, 526, 599]) {
        let [mut rng, mut toggles] = [seed; 2].map(Rng::with_seed);
        let mut dom = parse("<!doctype html><body>");
        let mut nodes = vec![dom.body(document()).unwrap()];
        let mut kept = renderer(1.0, &[sheet]);
        for round in 0..24 {
            let only_toggles = round % 2 == 1;
            for step in 0..8 {
                if only_toggles {
                    toggle_at_random(&mut toggles, &mut dom, &nodes, "pale");
                    continue;
                }
                mutate_at_random(&mut rng, &mut dom, &mut nodes);
                (step % 3 == seed % 4).then(|| kept.update_style(&mut dom).unwrap());
            }
            let [incremental, fresh] = [&mut kept, &mut renderer(1.0, &[sheet])].map(|renderer| {
                let bitmap = picture(renderer, &mut dom);
                let boxes = nodes.iter().map(|&it| {
                    (renderer.metrics(&dom, it).map(|it| it.client_rects), renderer.scroll_size(it))
                });
                let boxes: Vec<_> = boxes.collect();
                let hits =
                    [9.0, 20.0, 40.0, 80.0].map(|y| renderer.elements_at(&dom, (15.0, y).into()));
                ((boxes, hits), bitmap)
            });
            let context = format!("seed {seed}, round {round}: {}", dom.outer_html(nodes[0]));
            assert_eq!(incremental.0, fresh.0, "{context}");
            assert!(incremental.1 == fresh.1, "{context}");
        }
    }
}

/// Each rule is tried alone, since one that looks at siblings has them all restyled.
#[test]
fn after_random_mutations_the_styles_equal_fresh_ones() {
    let selectors = ".wide|.wide *|.row > span|.wide + *|.wide ~ div span|:first-child|:last-child span|:only-child|\
        :nth-child(2)|:nth-last-child(2) > *|span:last-of-type|:nth-child(1 of .wide)|:empty|[open] + *|:checked ~ *|\
        :disabled|:not(.row + *)|:has(.wide)|:has(> input) span|:has(+ .row)|:has(.flat) + *|div:not(:has(span))|\
        :focus-within > *|:focus span|div:hover span|:focus + *|:not(:focus-within) *|[class] *|[class$=wide] span|:not(.wide) > *|\
        .wide *::before|:is(.wide, .row) :where(span)|.wide .row *|.wide + * > *|[data-mark] *|[data-mark] + *|:has([data-mark])|:nth-child(1 of :focus-within) *";
    for (selector, seed) in selectors.split('|').flat_map(|it| (0..8).map(move |seed| (it, seed))) {
        let (mut rng, mut dom) = (Rng::with_seed(seed), parse("<!doctype html><body>"));
        let mut nodes = vec![dom.body(document()).unwrap()];
        let mut sheets = vec![format!("{selector} {{ order: 1; content: '' }}")];
        let (mut kept, mut first_mirror) = (renderer(1.0, &[]), None);
        for round in 0..40 {
            (0..3).for_each(|_| mutate_at_random(&mut rng, &mut dom, &mut nodes));
            (0..2).for_each(|_| toggle_at_random(&mut rng, &mut dom, &nodes, "wide"));
            match rng.u8(..8) {
                0 | 1 => {
                    sheets.insert(rng.usize(..=sheets.len()), format!("div {{ z-index: {round} }}"))
                }
                2 => sheets.retain(|it| it.contains("order") || rng.u8(..4) > 0),
                3 | 4 => kept.lay_out(&mut dom).unwrap(),
                _ => {}
            }
            set_sheets(&mut kept, &sheets.iter().map(String::as_str).collect::<Vec<_>>());
            kept.update_style(&mut dom).unwrap();
            let mirror = kept.ask(|cache| Some(cache.mirror.blitz.id()));
            assert_eq!(
                *first_mirror.get_or_insert(mirror),
                mirror,
                "{selector}: Blitz has panicked"
            );
            let [incremental, fresh] = [&mut kept, &mut renderer(1.0, &[])].map(|renderer| {
                set_sheets(renderer, &sheets.iter().map(String::as_str).collect::<Vec<_>>());
                // Only layout makes pseudo-elements.
                selector.contains("::").then(|| renderer.lay_out(&mut dom).unwrap());
                styles(renderer, &mut dom, &nodes)
            });
            assert_eq!(
                incremental,
                fresh,
                "{selector}, seed {seed}, round {round}: {}",
                dom.outer_html(nodes[0])
            );
        }
    }
}

#[test]
fn shadow_trees_that_share_their_sheets_are_styled_as_if_each_had_its_own() {
    let texts = [
        ":host(.wide) * { order: 1 }",
        "div span, ::slotted(*) { z-index: 2 }",
        ":host { z-index: 3 }",
    ];
    for seed in 0..60 {
        let (mut rng, mut dom) = (Rng::with_seed(seed), parse("<!doctype html><body>"));
        let mut nodes = vec![dom.body(document()).unwrap()];
        let (mut kept, mut trees) = (renderer(1.0, &[]), Vec::new());
        for round in 0..50 {
            (0..4).for_each(|_| mutate_at_random(&mut rng, &mut dom, &mut nodes));
            let root = dom.attach_shadow(nodes[rng.usize(..nodes.len())], Default::default());
            nodes.extend(root);
            let sheets = |trees: &[(NodeId, usize)], is_shared: bool| {
                let list = |&(root, which): &(NodeId, usize)| {
                    let own = if is_shared { 0 } else { root.number() };
                    let text = format!("{} /* {own} */", texts[..=which].concat()).into();
                    let base = "file:///".parse().unwrap();
                    (root, vec![Sheet { text, base, scope: Scope::Everything }])
                };
                trees.iter().map(list).collect()
            };
            if rng.bool() {
                trees.retain(|_| rng.u8(..9) > 0);
                let is_bare = |it: &NodeId| trees.iter().all(|tree: &(_, _)| tree.0 != *it);
                let roots = nodes.iter().copied().filter(|&it| dom.shadow_host(it).is_some());
                let bare: Vec<_> = roots.filter(is_bare).collect();
                trees.extend(bare.into_iter().map(|it| (it, rng.usize(1..3))));
                kept.set_shadow_sheets(sheets(&trees, true));
            }
            let mut fresh = renderer(1.0, &[]);
            fresh.set_shadow_sheets(sheets(&trees, false));
            let [shared, own] = [&mut kept, &mut fresh].map(|it| styles(it, &mut dom, &nodes));
            assert_eq!(shared, own, "seed {seed}, round {round}");
        }
    }
}
