console.log('external', document.querySelectorAll('p').length, document.readyState); document.write('<p>by the external script</p>'); queueMicrotask(() => console.log('its microtask'));
