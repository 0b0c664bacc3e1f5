// https://nodejs.org/docs/latest-v20.x/api/http.html
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { LARGEST_HEAD, METHODS, STATUS_CODES, validateHeaderName, validateHeaderValue } = api.httpProtocol;

  const request = (/** @type {unknown[]} */ ...args) => new api.HttpClientRequest(...args);
  const http = {
    METHODS,
    STATUS_CODES,
    createServer: (/** @type {unknown[]} */ ...args) => new api.HttpServer(...args),
    get: (/** @type {unknown[]} */ ...args) => request(...args).end(),
    maxHeaderSize: LARGEST_HEAD,
    request,
    validateHeaderName,
    validateHeaderValue,
  };

  return {
    nodeHttp: api.lazily(http, {
      Agent: () => api.HttpAgent,
      ClientRequest: () => api.HttpClientRequest,
      IncomingMessage: () => api.HttpIncomingMessage,
      OutgoingMessage: () => api.HttpOutgoingMessage,
      Server: () => api.HttpServer,
      ServerResponse: () => api.HttpServerResponse,
      globalAgent: () => new api.HttpAgent({ keepAlive: true, scheduling: 'lifo', timeout: 5000 }),
    }),
  };
};
