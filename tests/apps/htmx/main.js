import htmx from 'htmx.org';

for (const type of ['configRequest', 'beforeRequest', 'beforeSwap', 'oobAfterSwap', 'afterSwap', 'afterRequest'])
  htmx.on(`htmx:${type}`, (event) => console.log(type, event.target.localName, event.detail.pathInfo?.finalRequestPath ?? ''));
htmx.on('htmx:afterSettle', (event) => event.target.id === 'rows' && console.log('settled', rows.innerText, count.textContent));
