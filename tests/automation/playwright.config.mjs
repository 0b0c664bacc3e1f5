// BROWSER_PATH is that of jsloop or of Chromium. The tests must pass in both.

export default {
  testMatch: '*.spec.mjs',
  workers: 1,
  reporter: 'line',
  // Only a failing test waits this long.
  timeout: 120_000,
  expect: { timeout: 60_000 },
  use: { launchOptions: { executablePath: process.env.BROWSER_PATH } },
};
