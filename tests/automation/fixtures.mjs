import { test as base } from '@playwright/test';
import { serveSite } from './site.mjs';

export { expect } from '@playwright/test';

export const test = base.extend({
  site: [
    // eslint-disable-next-line no-empty-pattern
    async ({}, use) => {
      const site = await serveSite();
      await use(site);
      site.close();
    },
    { scope: 'worker' },
  ],
  /** Goes to a page of this markup. */
  open: ({ page, site }, use) => use((markup) => page.goto(site.page(markup))),
});
