// The older half of `url`, with which servers take a request's target apart.
// https://nodejs.org/docs/latest-v20.x/api/url.html#legacy-url-api
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const FIELDS = 'protocol slashes auth host port hostname hash search query pathname path href'.split(' ');
  const HAS_SLASHES = /^(https?|ftp|gopher|file|wss?):$/;
  const escaped = (/** @type {string} */ text) => `%${text.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;

  /** Returns what follows the host. @param {Loose} url @param {string} text */
  function takeAuthority(url, text) {
    const [, login, host, rest] = /^(?:([^/?#]*)@)?([^/?#\s"%';<>\\^`{|}]*)([^]*)$/.exec(text);
    const [, name, port] = /^(.*?)(?::(\d*))?$/.exec(host);
    const isIpv6 = name.startsWith('[');
    if (!isIpv6 && name.includes(':')) throw api.nodeErrors.unsupported('a way to parse a URL whose port is no number');
    const hostname = /[^ -~]/.test(name) ? new api.URL(`http://${name}`).hostname : name.toLowerCase();
    Object.assign(url, { auth: login === undefined ? null : decodeURIComponent(login), port: port || null });
    Object.assign(url, {
      host: hostname + (port ? `:${port}` : ''),
      hostname: isIpv6 ? hostname.slice(1, -1) : hostname,
    });
    return isIpv6 && !rest.startsWith('/') ? `/${rest}` : rest;
  }

  class Url {
    /** @this {Loose} @param {string} given */
    parse(given, parsesQuery = false, slashesMeanHost = false) {
      api.nodeErrors.requireType('url', 'string', given);
      const text = given.trim().replace(/^[^?#]*/, (start) => start.replaceAll('\\', '/'));
      let [, protocol = '', rest] = /^([a-z\d.+-]+:)?([^]*)$/i.exec(text);
      this.protocol = protocol.toLowerCase() || null;
      const isScript = this.protocol === 'javascript:';
      const hasSlashes =
        rest.startsWith('//') && !isScript && (protocol || slashesMeanHost || /^\/\/[^@/]+@[^@/]+/.test(rest));
      if (hasSlashes) [this.slashes, rest] = [true, rest.slice(2)];
      if (hasSlashes || (protocol && !isScript && !HAS_SLASHES.test(this.protocol))) rest = takeAuthority(this, rest);
      const isPlainPath = text.startsWith('/') && !hasSlashes && !/[#@\s]/.test(text);
      if (!isScript && !isPlainPath) rest = rest.replace(/[\t\n\r "'<>\\^`{|}]/g, escaped);
      const [, pathname, search = null, hash = null] = /^([^?#]*)(\?[^#]*)?(#[^]*)?$/.exec(rest);
      const query = search?.slice(1) ?? null;
      Object.assign(this, { hash, search, query: parsesQuery ? api.nodeQueryString.parse(query) : query });
      this.pathname = pathname || (this.hostname && HAS_SLASHES.test(this.protocol) ? '/' : null);
      this.path = (this.pathname ?? '') + (search ?? '') || null;
      this.href = this.format();
      return this;
    }

    /** @this {Loose} */
    format() {
      const begun = (/** @type {string} */ mark, /** @type {string} */ part) =>
        !part || part.startsWith(mark) ? part || '' : mark + part;
      const protocol = this.protocol ? this.protocol.replace(/:?$/, ':') : '';
      const name =
        this.hostname?.includes(':') && !this.hostname.startsWith('[') ? `[${this.hostname}]` : this.hostname;
      const place = this.host || (name ? name + (this.port ? `:${this.port}` : '') : '');
      const host = place && (this.auth ? `${encodeURIComponent(this.auth).replaceAll('%3A', ':')}@` : '') + place;
      const search = this.search || (typeof this.query === 'object' ? api.nodeQueryString.stringify(this.query) : '');
      const pathname = (this.pathname ?? '').replace(/[#?]/g, escaped);
      const hasSlashes = this.slashes || (host && HAS_SLASHES.test(protocol));
      const start = hasSlashes ? `//${host}${begun('/', pathname)}` : (protocol === 'file:' ? '//' : host) + pathname;
      return protocol + start + begun('?', search).replaceAll('#', '%23') + begun('#', this.hash);
    }
  }
  const LegacyUrl = api.nodeClasses.callable(Url, (url) => FIELDS.forEach((name) => (url[name] = null)));

  /** @param {any} url @param {boolean[]} options */
  const parse = (url, ...options) => (url instanceof LegacyUrl ? url : new LegacyUrl().parse(url, ...options));

  /** @param {any} url @param {Loose} [options] */
  function format(url, options) {
    if (!(url instanceof api.URL)) return Url.prototype.format.call(typeof url === 'string' ? parse(url) : url);
    api.nodeErrors.refuseOptions(options, 'unicode', 'url.format');
    const { auth = true, fragment = true, search = true } = options ?? {};
    const parts = [!auth && { username: '', password: '' }, !fragment && { hash: '' }, !search && { search: '' }];
    return Object.assign(new api.URL(url.href), ...parts).href;
  }

  /** @param {URL} url */
  function urlToHttpOptions({ hash, hostname, href, password, pathname, port, protocol, search, username }) {
    const login = (username || password) && { auth: [username, password].map(decodeURIComponent).join(':') };
    const name = hostname.replace(/^\[|\]$/g, '');
    return {
      protocol,
      hostname: name,
      hash,
      search,
      pathname,
      path: pathname + search,
      href,
      ...(port && { port: Number(port) }),
      ...login,
    };
  }

  return { nodeLegacyUrl: { Url: LegacyUrl, format, parse, urlToHttpOptions } };
};
