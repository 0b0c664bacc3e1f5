// Writes each example's inline scripts to extracted/, on the same lines, for the linter and tsc.

import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';

const examples = new URL('../examples/', import.meta.url);
const extracted = new URL('extracted/', import.meta.url);
rmSync(extracted, { recursive: true, force: true });
mkdirSync(extracted);

const names = readdirSync(examples, { encoding: 'utf8', recursive: true });

for (const name of names.filter((it) => it.endsWith('.html') && !it.includes('node_modules'))) {
  const page = readFileSync(new URL(name, examples), 'utf8');
  const code = page
    .split(/<script[^>]*>|<\/script>/)
    .map((part, index) => (index % 2 ? part : part.replace(/[^\n]/g, '')))
    .join('');
  // The window exposes each element that has an id.
  const elements = [...page.matchAll(/<(\w+)[^<>]* id="(\w+)"/g)].map(
    ([, tag, id]) => `export var ${id} = document.createElement('${tag}');`,
  );
  if (code.trim())
    writeFileSync(new URL(`${name.replace(/[/\\]/g, '-')}.mjs`, extracted), [code, ...elements].join('\n'));
}
