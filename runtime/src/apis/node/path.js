// https://nodejs.org/docs/latest-v20.x/api/path.html, in its POSIX form.

/** @param {NodeApi} api */
(api) => {
  'use strict';

  /** @param {unknown} path */
  function checked(path) {
    if (typeof path !== 'string') throw api.nodeErrors.wrongType('path', 'string', path);
    return path;
  }

  const isAbsolute = (/** @type {string} */ path) => checked(path).startsWith('/');
  const trimmed = (/** @type {string} */ path) => checked(path).replace(/\/+$/, '') || path.slice(0, 1);

  /** With `.` and `..` worked out. @param {string} path */
  function segments(path) {
    const kept = [];
    for (const segment of path.split('/').filter((it) => it && it !== '.')) {
      if (segment !== '..') kept.push(segment);
      else if (kept.length && kept.at(-1) !== '..') kept.pop();
      else if (!isAbsolute(path)) kept.push(segment);
    }
    return kept;
  }

  /** @param {string} path */
  function normalize(path) {
    const body = (isAbsolute(path) ? '/' : '') + segments(path).join('/') || '.';
    return path.endsWith('/') && body !== '/' ? `${body}/` : body;
  }

  /** @param {string[]} paths */
  function resolve(...paths) {
    const all = [api.cwd(), ...paths.map(checked)];
    return trimmed(normalize(all.slice(Math.max(0, all.findLastIndex(isAbsolute))).join('/')));
  }

  /** @param {string} from @param {string} to */
  function relative(from, to) {
    const [up, down] = [from, to].map((it) => segments(resolve(it)));
    while (up.length && up[0] === down[0]) [up, down].forEach((it) => it.shift());
    return [...up.fill('..'), ...down].join('/');
  }

  /** @param {string} path */
  function parse(path) {
    const [whole, root] = [trimmed(path), isAbsolute(path) ? '/' : ''];
    const base = whole.slice(whole.lastIndexOf('/') + 1);
    const ext = base.lastIndexOf('.') > 0 && base !== '..' ? base.slice(base.lastIndexOf('.')) : '';
    return {
      root,
      dir: whole.slice(0, Math.max(0, whole.lastIndexOf('/'))) || root,
      base,
      ext,
      name: base.slice(0, base.length - ext.length),
    };
  }

  /** @param {Partial<ReturnType<typeof parse>>} parts */
  function format(parts) {
    api.nodeErrors.requireType('pathObject', 'object', parts);
    const dir = parts.dir || parts.root || '';
    const base = parts.base || `${parts.name || ''}${(parts.ext || '').replace(/^(?=[^.])/, '.')}`;
    return dir && dir !== parts.root ? `${dir}/${base}` : dir + base;
  }

  /** @param {string} path @param {string} [suffix] */
  function basename(path, suffix) {
    if (suffix !== undefined) api.nodeErrors.requireType('suffix', 'string', suffix);
    if (suffix === path) return '';
    const { base } = parse(path);
    return suffix && base !== suffix && base.endsWith(suffix) ? base.slice(0, -suffix.length) : base;
  }

  /** @param {string} path */
  function dirname(path) {
    const end = trimmed(path).lastIndexOf('/');
    if (end <= 0) return isAbsolute(path) ? '/' : '.';
    return end === 1 && isAbsolute(path) ? '//' : path.slice(0, end);
  }

  const nodePath = {
    sep: '/',
    delimiter: ':',
    basename,
    dirname,
    format,
    isAbsolute,
    normalize,
    parse,
    relative,
    resolve,
    extname: (/** @type {string} */ path) => parse(path).ext,
    join: (/** @type {string[]} */ ...paths) => normalize(paths.filter(checked).join('/')),
  };
  return { nodePath: Object.assign(nodePath, { posix: nodePath }) };
};
