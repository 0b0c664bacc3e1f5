// https://nodejs.org/docs/latest-v20.x/api/webstreams.html#utility-consumers
/** @param {NodeApi} api */
(api) => {
  'use strict';

  // Observable: Node awaits the stream.
  /** @type {Record<string, (stream: any) => Promise<any>>} */
  const streamConsumers = {
    async blob(stream) {
      const chunks = [];
      for await (const chunk of stream) chunks.push(chunk);
      return new api.Blob(chunks);
    },
    arrayBuffer: async (stream) => (await streamConsumers.blob(stream)).arrayBuffer(),
    buffer: async (stream) => api.nodeBuffers.from(await streamConsumers.arrayBuffer(stream)),
    async text(stream) {
      const decoder = new api.TextDecoder();
      let text = '';
      for await (const chunk of stream)
        text += typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true });
      return text + decoder.decode();
    },
    json: async (stream) => JSON.parse(await streamConsumers.text(stream)),
  };
  return { streamConsumers };
};
