export default { base: './', cacheDir: process.env.CACHE, esbuild: { jsx: 'automatic' }, build: { sourcemap: true } };
