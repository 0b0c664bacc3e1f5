// A use of each web API that has JavaScript of ours behind it. It takes every global from what `tamper` saved.
function usesOfWebApis(saved) {
  const { Promise, Uint8Array, Map, Set, Date, RangeError, Event, URLSearchParams } = saved;
  const { getComputedStyle, requestAnimationFrame, setTimeout, structuredClone } = saved;
  const { AbortController, Blob, File, FileReader, FormData, Headers, ReadableStream, Request, Response } = saved;
  const { fetch, matchMedia, performance, postMessage, scheduler } = saved;
  const byId = (id) => document.getElementById(id);
  const next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
  const nameOfError = async (attempt) => {
    try {
      await attempt();
    } catch (error) {
      return error.name;
    }
  };
  const streamOf = (...chunks) =>
    new ReadableStream({
      start(controller) {
        for (const chunk of chunks) controller.enqueue(chunk);
        controller.close();
      },
    });
  const firstEntry = (Observer, start) =>
    new Promise((resolve) => {
      const observer = new Observer((entries) => {
        observer.disconnect();
        resolve(entries.getEntries?.()[0] ?? entries[0]);
      });
      start(observer);
    });

  return {
    async abort() {
      const controller = new AbortController();
      const either = saved.AbortSignal_any([controller.signal]);
      controller.abort();
      const timed = saved.AbortSignal_timeout(1);
      await next(timed, 'abort');
      return [either.aborted, either.reason.name, timed.reason.name, saved.AbortSignal_abort(7).reason];
    },
    async animation() {
      const frames = [{ opacity: 0 }, { opacity: 0.5, offset: 0.25 }, { opacity: 1 }];
      const animation = byId('box').animate(frames, { duration: 40, easing: 'cubic-bezier(0.1, 0.2, 0.3, 1)' });
      await animation.ready;
      const running = [document.getAnimations().length, animation.effect.getKeyframes()[1].computedOffset];
      await animation.finished;
      const other = byId('box').animate({ left: ['0px', '9px'] }, { duration: 900, easing: 'steps(2, end)' });
      const cancelled = nameOfError(() => other.finished);
      other.cancel();
      return [running, animation.playState, await cancelled];
    },
    async 'CSS animation'() {
      byId('box').className = 'fading';
      const [animation] = byId('box').getAnimations();
      await animation.finished;
      return [animation.animationName, animation.playState];
    },
    async blob() {
      const blob = new Blob(['ab', new Uint8Array([99]), new Blob(['d'])], { type: 'Text/Plain' });
      const { value } = await blob.stream().getReader().read();
      const buffer = await blob.arrayBuffer();
      return [blob.size, blob.type, await blob.slice(1, -1).text(), buffer.byteLength, value[0]];
    },
    async 'file reader'() {
      const [file, reader] = [new File(['hé'], 'a.txt', { type: 'text/plain', lastModified: 5 }), new FileReader()];
      reader.readAsDataURL(file);
      await next(reader, 'loadend');
      const url = reader.result;
      reader.readAsText(file);
      await next(reader, 'loadend');
      return [file.name, file.lastModified, url, reader.result];
    },
    async 'broadcast channel'() {
      const [sender, receiver] = [new saved.BroadcastChannel('news'), new saved.BroadcastChannel('news')];
      sender.postMessage({ list: [1, 2] });
      const { data } = await next(receiver, 'message');
      sender.close();
      receiver.close();
      return data;
    },
    async canvas() {
      const context = document.createElement('canvas').getContext('2d');
      context.putImageData(new saved.ImageData(new saved.Uint8ClampedArray([1, 2, 3, 255]), 1), 0, 0);
      context.translate(3, 4);
      const blob = await new Promise((resolve) => context.canvas.toBlob(resolve));
      return [[...context.getImageData(0, 0, 1, 1).data], context.getTransform().f, blob.type];
    },
    async cookie() {
      document.cookie = 'a=1; max-age=60';
      return document.cookie;
    },
    async cssom() {
      const [sheet] = document.styleSheets;
      sheet.insertRule('@media (min-width: 1px) { #text { margin-left: 3px } }', 0);
      const [rule] = sheet.cssRules[0].cssRules;
      rule.style.setProperty('margin-left', '4px');
      const made = new saved.CSSStyleSheet();
      await made.replace('p { color: red }');
      const facts = [saved.CSS_escape('1 a'), saved.CSS_supports('color', 'red'), made.cssRules[0].cssText];
      return [rule.selectorText, [...rule.style], getComputedStyle(byId('text')).marginLeft, facts];
    },
    async environment() {
      const { crypto, navigator, screen } = saved;
      const sizes = [crypto.getRandomValues(new Uint8Array(4)).length, crypto.randomUUID().length];
      return [sizes, typeof navigator.userAgent, screen.width > 0];
    },
    async fetch() {
      const response = await fetch('support/data.json');
      const [copy, controller] = [response.clone(), new AbortController()];
      const aborted = nameOfError(() => fetch('support/data.json', { signal: controller.signal }));
      controller.abort();
      return [response.status, await response.json(), (await copy.blob()).size, await aborted];
    },
    async 'request and response'() {
      const request = new Request('/a?b', { method: 'post', body: new URLSearchParams({ c: 'd e' }) });
      const form = await request.clone().formData();
      const streamed = await new Response(streamOf(new Uint8Array([104]), new Uint8Array([105]))).text();
      const json = await saved.Response_json({ a: [1] }).text();
      return [request.method, request.headers.get('content-type'), await request.text(), [...form], streamed, json];
    },
    async headers() {
      const headers = new Headers({ B: ' 2 ', a: '1' });
      headers.append('b', '3');
      const seen = {};
      headers.forEach((value, name) => (seen[name] = value));
      return [[...new Headers(headers)], [...headers.keys()], seen, await nameOfError(() => headers.set('a b', ''))];
    },
    async 'form data'() {
      const data = new FormData(document.forms[0]);
      data.append('file', new Blob(['x']), 'x.txt');
      data.set('first', 'changed');
      const parsed = await new Response(data).formData();
      return [[...data.keys()], data.getAll('first'), parsed.get('file').name];
    },
    async 'form controls'() {
      const { elements } = document.forms[0];
      return [elements.length, elements.namedItem('first').value, elements.choice.value];
    },
    async geometry() {
      const matrix = new saved.DOMMatrix('translate(1px, 2px) scale(2)').multiply(
        new saved.DOMMatrix().translate(1, 1),
      );
      const point = new saved.DOMPoint(1, 1).matrixTransform(matrix.inverse());
      return [`${matrix}`, point, new saved.DOMRect(1, 2, 3, 4), byId('box').getBoundingClientRect().width];
    },
    async 'intersection observer'() {
      const entry = await firstEntry(saved.IntersectionObserver, (observer) => observer.observe(byId('box')));
      const options = new saved.IntersectionObserver(() => {}, { rootMargin: '1px 2%', threshold: [1, 0.5] });
      return [entry.isIntersecting, entry.intersectionRatio, options.rootMargin, options.thresholds];
    },
    async 'resize observer'() {
      const entry = await firstEntry(saved.ResizeObserver, (observer) => observer.observe(byId('box')));
      return [entry.contentRect.width, entry.borderBoxSize[0].blockSize];
    },
    async 'media query'() {
      const list = matchMedia('(min-width: 1px)');
      list.addListener(() => {});
      await new Promise((resolve) => requestAnimationFrame(resolve));
      return [list.media, list.matches];
    },
    async 'message channel'() {
      const [{ port1, port2 }, { buffer }] = [new saved.MessageChannel(), new Uint8Array(3)];
      port2.start();
      port1.postMessage({ buffer }, [buffer]);
      const { data } = await next(port2, 'message');
      postMessage('to itself', '*');
      return [buffer.byteLength, data.buffer.byteLength, (await next(window, 'message')).data];
    },
    async performance() {
      const entry = await firstEntry(saved.PerformanceObserver, (observer) => {
        observer.observe({ entryTypes: ['measure'] });
        performance.mark('start', { startTime: 1, detail: { a: 1 } });
        performance.measure('span', { start: 'start', end: 3 });
      });
      return [entry.name, entry.duration, performance.getEntriesByName('start')[0].detail];
    },
    async range() {
      const range = document.createRange();
      range.setStart(byId('text').firstChild, 1);
      range.setEnd(byId('text').lastChild, 2);
      return [`${range}`, range.cloneContents().childNodes.length, range.comparePoint(byId('text'), 0)];
    },
    async scheduler() {
      const controller = new saved.TaskController({ priority: 'background' });
      let order = '';
      const first = scheduler.postTask(() => (order += 'a'), { signal: controller.signal });
      const second = scheduler.postTask(() => (order += 'b'));
      controller.setPriority('user-blocking');
      await first;
      await second;
      await scheduler.yield();
      return [order, first instanceof Promise];
    },
    async streams() {
      const [left, right] = streamOf('a', 'b').tee();
      let text = '';
      for await (const chunk of left) text += chunk;
      const pulled = new ReadableStream({ pull: (controller) => controller.enqueue(1) }).getReader();
      const results = [await right.getReader().read(), await pulled.read()];
      await pulled.cancel();
      return [text, results[0].value, results[1].value, await pulled.closed];
    },
    async 'structured clone'() {
      const value = {
        map: new Map(),
        set: new Set(),
        date: new Date(5),
        bytes: new Uint8Array([1, 2]),
        list: [1, , 3],
      };
      saved.Reflect_apply(saved.Map_prototype_set, value.map, ['key', value]);
      saved.Reflect_apply(saved.Set_prototype_add, value.set, [4]);
      const copy = structuredClone({ ...value, pattern: /a/g, error: new RangeError('far'), blob: new Blob(['x']) });
      const kinds = [copy.date instanceof Date, copy.error instanceof RangeError, copy.pattern instanceof saved.RegExp];
      const contents = [copy.map.size, [...copy.set], [...copy.bytes], copy.list, copy.error.message, copy.blob.size];
      return [kinds, contents, await nameOfError(() => structuredClone(() => {}))];
    },
    async svg() {
      const shape = byId('shape');
      shape.width.baseVal.valueAsString = '2in';
      const { matrix } = shape.transform.baseVal.consolidate();
      return [
        shape.width.baseVal.value,
        matrix.e,
        shape.className.baseVal,
        shape.ownerSVGElement.viewBox.baseVal.width,
      ];
    },
    async traversal() {
      const walker = document.createTreeWalker(byId('text'), 4, (node) => (node.data === 'two' ? 3 : 1));
      const iterator = document.createNodeIterator(byId('text'), 1);
      return [walker.nextNode().data, walker.nextNode().data, iterator.nextNode().id, iterator.nextNode().localName];
    },
    async worker() {
      const worker = new saved.Worker(
        saved.URL_createObjectURL(new Blob(['onmessage = (e) => postMessage([e.data])'])),
      );
      worker.postMessage({ a: 1 });
      const { data } = await next(worker, 'message');
      worker.terminate();
      return data;
    },
    async XMLHttpRequest() {
      const request = new saved.XMLHttpRequest();
      request.open('GET', 'support/data.json');
      request.setRequestHeader('X-Test', '1');
      request.responseType = 'json';
      request.send();
      const event = await next(request, 'loadend');
      return [request.status, request.response, event instanceof Event, typeof request.getAllResponseHeaders()];
    },
    async timer() {
      return await new Promise((resolve) => setTimeout(resolve, 1, 'rang'));
    },
  };
}
