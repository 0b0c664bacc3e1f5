import { defineConfig } from '@playwright/test';

const port = Number(process.env.PORT ?? 5183);

export default defineConfig({
  testMatch: '*.spec.mjs',
  use: {
    baseURL: `http://127.0.0.1:${port}`,
    // The one line that differs between Chromium and jsloop.
    launchOptions: { executablePath: process.env.BROWSER_PATH },
  },
  webServer: { command: `vite --host 127.0.0.1 --port ${port} --strictPort`, port },
});
