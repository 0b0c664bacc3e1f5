// https://nodejs.org/docs/latest-v20.x/api/os.html
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { arch, platform } = api.processFacts();
  const isWindows = platform === 'win32';
  const FACTS = ['availableParallelism', 'freemem', 'hostname', 'loadavg', 'machine', 'release', 'totalmem', 'uptime'];
  /** @type {Record<string, string>} */
  const TYPES = { darwin: 'Darwin', freebsd: 'FreeBSD', linux: 'Linux', win32: 'Windows_NT' };

  function times() {
    throw api.nodeErrors.unsupported('the `times` of a processor');
  }

  function tmpdir() {
    const { TEMP, TMP, TMPDIR } = api.process.env;
    const folder = isWindows ? TEMP || TMP || 'C:\\Windows\\temp' : TMPDIR || TMP || TEMP || '/tmp';
    return folder.replace(/(?<=[^:])[/\\]$/, '');
  }

  return {
    nodeOs: {
      ...Object.fromEntries(FACTS.map((name) => [name, () => api.factOfMachine(name)])),
      EOL: isWindows ? '\r\n' : '\n',
      arch: () => arch,
      constants: { signals: Object.fromEntries(api.signalNumbers()) },
      cpus: () =>
        api
          .factOfMachine('cpus')
          .map((/** @type {unknown[]} */ [model, speed]) =>
            Object.defineProperty({ model, speed }, 'times', { get: times }),
          ),
      devNull: isWindows ? '\\\\.\\nul' : '/dev/null',
      endianness: () => (new Uint8Array(new Uint16Array([1]).buffer)[0] ? 'LE' : 'BE'),
      homedir: () => api.process.env[isWindows ? 'USERPROFILE' : 'HOME'] || api.factOfMachine('homedir'),
      platform: () => platform,
      tmpdir,
      type: () => TYPES[platform] ?? platform,
    },
  };
};
