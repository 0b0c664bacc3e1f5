const fs = require('fs');
const path = require('path');
const { createRequire } = require('module');

const root = fs.realpathSync(fs.mkdtempSync(`${process.env.TMPDIR || '/tmp'}/resolution-`));
function write(name, content) {
  fs.mkdirSync(path.dirname(`${root}/${name}`), { recursive: true });
  fs.writeFileSync(`${root}/${name}`, typeof content === 'string' ? content : JSON.stringify(content));
}
const module_ = (name) => write(name, name.endsWith('.mjs') ? `export default '${name}'` : `module.exports = '${name}'`);

write('package.json', { name: 'own', exports: { './me': './a.js' }, imports: { '#a': './a.js', '#dep': 'plain', '#all/*': './lib/*.js' } });
write('node_modules/plain/package.json', { main: 'lib/start' });
write('node_modules/@scope/mapped/package.json', {
  exports: {
    '.': { browser: './no.js', node: { import: './i.mjs', require: './r.js' } },
    './x/*': './x/*.js',
    './x/hidden': null,
    './out': '../out.js',
    './list': ['bad', './r.js'],
  },
});
write('data.json', '"data.json"');
write('importer.mjs', 'export default (name) => import(name)');
['a.js', 'lib/b.js', 'folder/index.js', 'both.js', 'both/index.js', 'c#/d.js', 'node_modules/plain/lib/start.js', 'node_modules/plain/sub.js',
  'node_modules/bare/index.js', 'node_modules/single.js'].forEach(module_);
['i.mjs', 'r.js', 'x/one.js', 'x/hidden.js'].forEach((name) => module_(`node_modules/@scope/mapped/${name}`));

const packages = ['own/me', 'own/other', '#a', '#dep', '#all/b', '#none', 'plain', 'plain/sub', 'plain/sub.js', 'bare', 'absent', '@scope/mapped',
  '@scope/mapped/x/one', '@scope/mapped/x/hidden', '@scope/mapped/x/absent', '@scope/mapped/r.js', '@scope/mapped/out', '@scope/mapped/list'];
const load = createRequire(`${root}/main.js`);
function tryRequire(name) {
  try {
    console.log('require', name, load(name));
  } catch (error) {
    console.log('require', name, error.code);
  }
}
['./a', './a.js?x', './data', './folder', './both', './both/', './c#/d', './lib/../a', 'single', './late', ...packages].forEach(tryRequire);
module_('late.js');
tryRequire('./late');

(async () => {
  const { default: importThere } = await import(`${root}/importer.mjs`);
  for (const name of ['./a', './a.js?x', ...packages]) {
    console.log('import', name, await importThere(name).then((it) => it.default, (error) => error.code));
  }
  fs.rmSync(root, { recursive: true });
  console.log('done');
})();
