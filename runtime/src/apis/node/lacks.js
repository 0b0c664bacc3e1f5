// The functions of Node's modules that jsloop lacks. Each is there only to say so.
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const OF_FILES = 'chmod chown cp lchown link lutimes opendir readlink statfs symlink truncate utimes';
  const OF_DESCRIPTORS = 'fchmod fchown fdatasync ftruncate futimes readv writev';
  const OF_DNS = `Resolver getServers lookupService resolve resolve4 resolve6 resolveAny resolveCaa resolveCname
    resolveMx resolveNaptr resolveNs resolvePtr resolveSoa resolveSrv resolveTxt reverse setServers`;

  /** @type {Record<string, string>} */
  const LACKING = {
    assert: 'CallTracker',
    async_hooks: 'createHook executionAsyncId executionAsyncResource triggerAsyncId',
    buffer: 'isAscii isUtf8 resolveObjectURL transcode',
    crypto: `Certificate DiffieHellman ECDH KeyObject Sign Verify X509Certificate checkPrime checkPrimeSync
      createCipheriv createDecipheriv createDiffieHellman createDiffieHellmanGroup createECDH createPrivateKey
      createPublicKey createSecretKey createSign createVerify diffieHellman generateKey generateKeyPair
      generateKeyPairSync generateKeySync generatePrime generatePrimeSync getCipherInfo getCiphers getCurves
      getDiffieHellman getFips hkdf hkdfSync privateDecrypt privateEncrypt publicDecrypt publicEncrypt
      secureHeapUsed setEngine setFips sign verify`,
    dns: OF_DNS,
    'dns/promises': OF_DNS,
    events: 'EventEmitterAsyncResource',
    fs: `Dir openAsBlob unwatchFile watch watchFile ${`${OF_FILES} ${OF_DESCRIPTORS}`.replace(/\w+/g, '$& $&Sync')}`,
    'fs/promises': `watch ${OF_FILES}`,
    http: 'setMaxIdleHTTPParsers',
    http2: 'Http2ServerRequest Http2ServerResponse connect createSecureServer createServer',
    https: 'Agent Server createServer get request',
    tls: 'Server TLSSocket checkServerIdentity connect createSecureContext createServer',
    module: 'findSourceMap register syncBuiltinESMExports',
    net: 'BlockList SocketAddress setDefaultAutoSelectFamily setDefaultAutoSelectFamilyAttemptTimeout',
    os: 'getPriority networkInterfaces setPriority userInfo version',
    punycode: 'decode encode toASCII toUnicode',
    readline: 'clearLine clearScreenDown cursorTo emitKeypressEvents moveCursor',
    'readline/promises': 'Readline',
    stream: 'duplexPair',
    tty: 'ReadStream WriteStream',
    url: 'domainToASCII domainToUnicode resolve resolveObject',
    util: `MIMEParams MIMEType getSystemErrorMap getSystemErrorName log parseEnv transferableAbortController
      transferableAbortSignal`,
    v8: 'deserialize getHeapSnapshot getHeapStatistics serialize setFlagsFromString writeHeapSnapshot',
    worker_threads: 'BroadcastChannel markAsUntransferable moveMessagePortToContext postMessageToThread',
    zlib: `BrotliCompress BrotliDecompress brotliCompress brotliCompressSync brotliDecompress brotliDecompressSync
      createBrotliCompress createBrotliDecompress`,
  };

  /** @type {NodeInternal['withRefusals']} */
  function withRefusals(name, module) {
    for (const member of LACKING[name]?.match(/\w+/g) ?? []) {
      module[member] ??= function () {
        throw api.nodeErrors.unsupported(`${name}.${member}`);
      };
    }
    return module;
  }

  return { withRefusals };
};
