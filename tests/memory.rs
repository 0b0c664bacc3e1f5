//! What a page drops is freed.

use crate::support::page;

#[test]
fn dropped_nodes_go_with_their_listeners_and_observers() {
    let folder = page(
        "<body><script>
        const references = [], shared = new ResizeObserver(() => {});
        const uses = [
          it => it.addEventListener('click', () => it),
          it => it.self = [it.style, it.classList, it.childNodes, it.querySelectorAll('*')],
          it => new MutationObserver(() => it).observe(it, { attributes: true }),
          it => new IntersectionObserver(() => it).observe(it),
          it => shared.observe(it),
          it => it.appendChild(document.createElement('canvas')).getContext('2d').fillRect(0, 0, 9, 9),
        ];
        function make(use) {
          const it = document.body.appendChild(document.createElement('p'));
          references.push(new WeakRef(it));
          use(it);
        }
        let frame = 0;
        requestAnimationFrame(function step() {
          document.body.innerHTML = '<i></i>'.repeat(200);
          if (frame < 3) uses.forEach(make);
          if (++frame < 60) requestAnimationFrame(step);
          else console.log(references.length, references.flatMap((it, index) => it.deref() ? [index % uses.length] : []));
        });
        </script>",
    );
    assert_eq!(folder.run_page(&["--screenshot", "a.png"]).clean(), "18 []\n");
}

#[test]
fn dropped_ports_go_with_their_listeners() {
    let folder = page(
        "<script>
        const references = [];
        const moved = port => structuredClone(port, { transfer: [port] });
        const uses = [
          (near, far) => far,
          (near, far) => (far.onmessage = () => [near, far], near.postMessage(1), far),
          (near, far) => (near.postMessage({ unread: true }), far),
          (near, far) => (near.postMessage(0, [far]), near),
          (near, far) => moved(far),
          (near, far) => (near.onmessage = () => near, moved(far), near.close(), near),
          (near, far) => (far.onmessage = () => far, moved(far), far),
        ];
        for (const use of uses) {
          const { port1, port2 } = new MessageChannel();
          references.push(new WeakRef(use(port1, port2)));
        }
        let round = 0;
        setTimeout(function churn() {
          Array.from({ length: 5000 }, () => ({}));
          if (++round < 40) setTimeout(churn);
          else console.log(references.flatMap((it, index) => it.deref() ? [index] : []));
        });
        </script>",
    );
    assert_eq!(folder.run_page(&[]).clean(), "[]\n");
}

#[test]
fn an_array_that_is_spliced_keeps_no_copies() {
    // They would come to 1.6 GB, and to far too few objects for the collector to run.
    let folder = page(
        "<script>
        const row = Array.from({ length: 200000 }, (_, i) => i);
        for (let i = 0; i < 500; i++) row.unshift(row.splice(1, 1)[0]);
        console.log(row.length, row.slice(0, 3).join());
        </script>",
    );
    assert_eq!(folder.run_page(&["--memory-limit", "200"]).clean(), "200000 0,1,2\n");
}
