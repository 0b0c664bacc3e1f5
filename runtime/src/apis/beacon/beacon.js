// https://w3c.github.io/beacon/#sec-processing-model

/** @param {Api} api */
(api) => {
  'use strict';
  /** Of all the bodies that are on their way. */
  const QUOTA = 65536;
  let onTheirWay = 0;

  /** @param {unknown} address @param {unknown} data */
  function sendBeacon(address, data) {
    const url = api.resolveURL(`${address}`);
    if (!url) throw new TypeError('The URL argument is ill-formed or unsupported.');
    // A local file stands for one on a server.
    if (!/^(https?|file):/.test(url)) throw new TypeError('Beacons are only supported over HTTP(S).');
    if (api.is(data, 'ReadableStream')) throw new TypeError('sendBeacon cannot have a ReadableStream body.');
    const { bytes: body = new Uint8Array(), type } = data === null ? {} : api.extractBody(data);
    if (onTheirWay + body.length > QUOTA) return false;
    onTheirWay += body.length;
    const mode = !type || api.maySendHeader('content-type', type, true) ? 'no-cors' : 'cors';
    const headers = type ? [['content-type', type]] : [];
    const request = { url, method: 'POST', headers, body, mode, credentials: 'include', referrer: 'about:client' };
    api.startFetch({ ...request, keepalive: true, initiator: 'beacon' }, () => void (onTheirWay -= body.length));
    return true;
  }

  return { sendBeacon };
};
