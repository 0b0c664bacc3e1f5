postMessage('large picture');
