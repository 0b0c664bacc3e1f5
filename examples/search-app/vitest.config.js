import { playwright } from '@vitest/browser-playwright';
import { defineConfig, mergeConfig } from 'vitest/config';
import viteConfig from './vite.config.js';

const forTests = defineConfig({
  // Vite would otherwise find this one late, and reload the tests.
  optimizeDeps: { include: ['react/jsx-dev-runtime'] },
  test: {
    include: ['tests/*.test.jsx'],
    browser: {
      enabled: true,
      headless: true,
      // The one line that differs between Chromium and jsloop.
      provider: playwright({ launchOptions: { executablePath: process.env.BROWSER_PATH } }),
      instances: [{ browser: 'chromium' }],
    },
  },
});

export default mergeConfig(viteConfig, forTests);
