// The functions that jsloop lacks, of the modules in `other_modules.js`. Each is there only to say so.
() => {
  'use strict';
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
    v8: 'deserialize getHeapSnapshot getHeapStatistics serialize setFlagsFromString writeHeapSnapshot',
    worker_threads: 'BroadcastChannel markAsUntransferable moveMessagePortToContext postMessageToThread',
    zlib: `BrotliCompress BrotliDecompress brotliCompress brotliCompressSync brotliDecompress brotliDecompressSync
      createBrotliCompress createBrotliDecompress`,
  };

  return { lackingFunctions: LACKING };
};
