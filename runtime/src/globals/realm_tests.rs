//! What a realm holds, and when it is freed.

use std::cell::RefCell;
use std::rc::Rc;
use std::thread;

use crate::agent::{Realm, Scope};
use crate::apis::workers::StartWorker;
use crate::dom::freeing::free_nodes;
use crate::html::rendering::update::Rendering;
use crate::{Ending, Level, Options, Page, Platform, STACK_SIZE, Source};

const WINDOWS: &str = "function openWindow() {
        return document.documentElement.appendChild(document.createElement('iframe')).contentWindow;
    }
    function closeWindow(other) { other.frameElement.remove() }";

type Lines = Rc<RefCell<String>>;

fn page_with_windows(source: Source) -> (Page, Lines) {
    let lines = Lines::default();
    let printed = lines.clone();
    let output = move |_: Level, line: &str| *printed.borrow_mut() += &format!("{line}\n");
    let mut page = Page::new(source, Options::default(), output).unwrap();
    page.evaluate(WINDOWS);
    (page, lines)
}

fn on_a_page_s_thread(test: impl FnOnce() + Send + 'static) {
    thread::Builder::new().stack_size(STACK_SIZE).spawn(test).unwrap().join().unwrap();
}

/// Each line leaves some state in the second window's APIs.
const USES_OF_A_WINDOW: &str = r#"
    p.insertAdjacentHTML('afterend', '<b onclick=1></b><input autofocus>'); p.nextSibling.click()
    p.innerHTML += '<style>p { animation: a 9s } @keyframes a { to { opacity: 0 } }</style>'; p.offsetWidth
    p.innerHTML += '<x-y></x-y>'; customElements.define('x-y', class extends HTMLElement {})
    p.innerHTML += '<style>p {}</style>'; document.styleSheets[0].cssRules[0].style; p.style.color; getComputedStyle(p).color
    p.innerHTML += '<svg><rect x=1 /></svg>'; p.querySelector('rect').x.baseVal.value
    p.innerHTML += '<form><input name=a></form>'; new FormData(document.forms[0]); document.forms[0].elements
    p.appendChild(document.createElement('canvas')).getContext('2d').fillRect(0, 0, 1, 1)
    p.getBoundingClientRect(); p.classList; p.dataset; p.children; p.attributes[0]
    p.animate({ opacity: [0, 1] }, 9000)
    document.createRange().selectNode(p); document.createTreeWalker(p).nextNode(); document.createNodeIterator(p)
    new MutationObserver(() => {}).observe(p, { attributes: true })
    new ResizeObserver(() => {}).observe(p)
    new IntersectionObserver(() => {}).observe(p)
    new PerformanceObserver(() => {}).observe({ type: 'mark' }); performance.mark('a')
    matchMedia('print').onchange = () => {}
    new MessageChannel().port1.onmessage = () => {}
    new BroadcastChannel('b').onmessage = () => {}
    new Worker('data:text/javascript,setInterval(() => postMessage(1), 10)').onmessage = () => {}
    addEventListener('resize', () => {}); history.pushState({}, ''); localStorage.a; navigator.language
    AbortSignal.timeout(9000).onabort = () => {}
    scheduler.postTask(() => {}, { delay: 9000 })
    setInterval(() => {}, 10); requestAnimationFrame(function again() { requestAnimationFrame(again) })
    fetch('data:,a').then(response => response.body.getReader().read()); URL.createObjectURL(new Blob(['a']))
    (async () => { await new Blob(['a']).text(); try { null.a } catch {} await new Promise(() => {}) })()
    /(a)/.test((1000).toLocaleString('en') + structuredClone([1]).values().map(String).toArray())
    Promise.reject(p); onunhandledrejection = () => false
    import('data:text/javascript,await window')
    p.innerHTML += '<iframe srcdoc=a></iframe>'; frames[0].parent.postMessage(1); onstorage = () => {}
    CSS.paintWorklet.addModule('data:text/javascript,registerPaint(\\'a\\', class { paint() {} })'); p.style.background = 'paint(a)'
"#;

fn collect_garbage(page: &mut Page) {
    free_nodes(&mut page.scope());
    boa_gc::force_collect();
}

/// Whether the realm and its nodes are gone once nothing refers to them.
fn is_freed_after(code: &str) -> bool {
    let (mut page, lines) = page_with_windows(Source::from_markup("a.html", b"").unwrap());
    page.run();
    let nodes_before = page.scope().dom().node_count();
    page.evaluate(&format!(
        "var other = openWindow();
        setTimeout(() => {{ other.document.body.innerHTML = '<p id=p>text</p>'; other.eval(`{code}`) }}, 10);
        setTimeout(() => {{ kept = other.p; closeWindow(other); other = null }}, 100)"
    ));
    let first = page.scope().realm.clone();
    let is_second = |realm: &Realm| realm.owner != first.owner;
    let second = Rc::downgrade(&page.scope().agent.find_realm(is_second).unwrap());
    assert_eq!(page.run(), Ending::NothingPending, "{code}");

    collect_garbage(&mut page);
    assert_eq!(page.evaluate("kept.firstChild.data").as_deref(), Some("text"), "{code}");
    assert!(second.upgrade().is_some(), "{code}");

    page.evaluate("kept = null; setTimeout(() => {})");
    page.run();
    collect_garbage(&mut page);
    assert_eq!(*lines.borrow(), "", "{code}");
    page.scope().dom().node_count() == nodes_before && second.upgrade().is_none()
}

#[test]
fn a_closed_realm_is_freed_once_script_lets_go_of_it() {
    on_a_page_s_thread(|| {
        let leaks: Vec<_> = USES_OF_A_WINDOW.lines().filter(|code| !is_freed_after(code)).collect();
        assert!(leaks.is_empty(), "{leaks:#?}");
    });
}

#[test]
fn closed_windows_do_not_pile_up() {
    on_a_page_s_thread(|| {
        let (mut page, lines) = page_with_windows(Source::from_markup("a.html", b"").unwrap());
        page.run();
        let first = page.scope().realm.owner;
        let mut realms = Vec::new();
        for _ in 0..40 {
            page.evaluate("var other = openWindow(); setTimeout(() => closeWindow(other), 10)");
            let second = page.scope().agent.find_realm(|realm| realm.owner != first);
            realms.extend(second.map(|realm| Rc::downgrade(&realm)));
            page.run();
        }
        let kept = realms.iter().filter(|realm| realm.strong_count() > 0).count();
        assert_eq!((realms.len(), lines.borrow().as_str()), (40, ""));
        assert!(kept <= 10, "{kept} are kept");
    });
}

#[test]
fn node_s_realm_has_no_document() {
    on_a_page_s_thread(|| {
        let source =
            Source::from_script("a.js", b"new EventTarget().dispatchEvent(new Event('a'))");
        let options = Options { platform: Platform::Node, ..Options::default() };
        let mut page = Page::new(source.unwrap(), options, |_: Level, _: &str| {}).unwrap();
        assert_eq!(page.run(), Ending::Exited(0));
        assert_no_document(&page.scope());
    });
}

fn assert_no_document(scope: &Scope) {
    assert_eq!((scope.realm.document(), scope.dom().node_count()), (None, 0));
    assert!(scope.realm.slots.find::<Rendering>().is_none());
}

#[test]
fn a_worker_s_realm_has_no_document() {
    on_a_page_s_thread(|| {
        let code = b"new Worker('data:text/javascript,postMessage(1)').onmessage = () => console.log('heard')";
        let (mut page, lines) = page_with_windows(Source::from_script("a.js", code).unwrap());
        page.scope().realm.slots.insert(StartWorker(|settings, start| {
            let mut engine = super::worker::Worker::start(settings, start)?;
            assert_no_document(&engine.scope());
            Ok(engine)
        }));
        page.run();
        assert_eq!(*lines.borrow(), "heard\n");
    });
}
