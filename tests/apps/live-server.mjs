// What the app in `live` talks to, as a plugin for Vite's preview server.
import { text } from 'node:stream/consumers';
import { WebSocketServer } from 'ws';

function talk(socket, request) {
  socket.send(`hello ${request.headers.origin === `http://${request.headers.host}`} ${request.headers.cookie}`);
  socket.on('message', (data, isBinary) => {
    if (`${data}` === 'leave') socket.close(4001, 'as asked');
    else if (`${data}` === 'vanish') socket.terminate();
    else socket.send(data, { binary: isBinary });
  });
}

export const liveServer = {
  name: 'live',
  configurePreviewServer({ httpServer, middlewares }) {
    const beacons = [];
    new WebSocketServer({ server: httpServer, path: '/socket', handleProtocols: (all) => [...all].at(-1) }).on('connection', talk);
    middlewares.use('/events', (request, response) => {
      const last = request.headers['last-event-id'];
      response.writeHead(last === '3' ? 204 : 200, { 'content-type': 'text/event-stream', 'cache-control': 'no-transform' });
      response.end(last ? `id: 3\ndata: after ${last}\n\n` : 'retry: 20\n: a comment\ndata: one\ndata:two\n\nid: 2\nevent: tick\r\ndata: é\r\n\r\ndata: cut');
    });
    middlewares.use('/beacon', async (request, response) => {
      if (request.method === 'POST') beacons.push(`${request.headers['content-type']} ${await text(request)}`);
      response.end(request.method === 'POST' ? '' : beacons.splice(0).join());
    });
  },
};
