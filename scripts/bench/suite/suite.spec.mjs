// Two suites of twenty tests, for the app in `examples/search-app`.

import { expect, test } from '@playwright/test';

const FRUIT = ['apple', 'avocado', 'banana', 'cherry', 'mango'];

const QUICK = {
  async 'finds by typing'(page, name) {
    await page.getByLabel('Search').pressSequentially(name.slice(0, 3));
    await expect(page.getByRole('listitem')).toHaveText([name]);
  },
  async 'adds by the mouse'(page, name) {
    await page.getByLabel('Search').fill(name[0]);
    await page.getByRole('button', { name }).click();
    await expect(page.getByRole('status')).toHaveText(`Added ${name}`);
  },
  async 'adds by the keyboard'(page, name) {
    await page.getByLabel('Search').fill(name);
    await page.getByRole('button').press('Enter');
    await expect(page.getByRole('status')).toHaveText(`Added ${name}`);
  },
  async 'shows a failure'(page, name) {
    await page.route('/api/**', (route) => route.fulfill({ status: 503 }));
    await page.getByLabel('Search').fill(name);
    await expect(page.getByRole('alert')).toContainText('503');
  },
};

test.beforeEach(({ page }) => page.goto('/'));

for (const name of FRUIT) {
  for (const [index, [title, steps]] of Object.entries(QUICK).entries()) {
    test(`quick: ${title}, ${name}`, ({ page }) => steps(page, name));

    test(`waiting: the toast goes, ${name}, ${index}`, async ({ page }) => {
      await QUICK[index % 2 ? 'adds by the mouse' : 'adds by the keyboard'](page, name);
      await expect(page.getByRole('status')).toBeHidden();
    });
  }
}
