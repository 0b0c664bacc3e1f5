// For every app here. Each is built with its own folder as the root.
import { liveServer } from './live-server.mjs';

export default { esbuild: { jsx: 'automatic' }, build: { target: 'es2022', minify: false }, plugins: [liveServer] };
