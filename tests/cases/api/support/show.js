// Prints each function's source with its result, or with the name of what it throws.
function show(...checks) {
  const text = (value) => {
    if (value instanceof Node) return value.outerHTML ?? `${value.nodeName}:${value.nodeValue}`;
    if (typeof value === 'string') return JSON.stringify(value);
    if (value?.[Symbol.iterator]) return `[${Array.from(value, text)}]`;
    return String(value);
  };
  for (const check of checks) {
    let result;
    try {
      result = text(check());
    } catch (error) {
      result = `throws ${error.name}`;
    }
    console.log(`${String(check).replace(/^\(\) => /, '').replace(/\s+/g, ' ').slice(0, 70)} -> ${result}`);
  }
}

function make(markup) {
  const holder = document.createElement('div');
  holder.innerHTML = markup;
  return holder;
}
