postMessage('small picture');
