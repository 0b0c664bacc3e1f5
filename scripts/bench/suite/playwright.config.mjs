export default {
  workers: 1,
  use: { baseURL: process.env.APP_URL, launchOptions: { executablePath: process.env.BROWSER_PATH } },
};
