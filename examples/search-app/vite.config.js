import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

const FRUIT = ['apple', 'apricot', 'avocado', 'banana', 'blackberry', 'blueberry', 'cherry', 'mango', 'melon'];

/** @param {import('vite').ViteDevServer | import('vite').PreviewServer} server */
function serveFruit({ middlewares }) {
  middlewares.use('/api/fruit', (request, response) => {
    const query = new URL(request.url, 'http://localhost').searchParams.get('q');
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify(FRUIT.filter((name) => name.startsWith(query))));
  });
}

export default defineConfig({
  plugins: [react(), { name: 'fruit', configureServer: serveFruit, configurePreviewServer: serveFruit }],
});
