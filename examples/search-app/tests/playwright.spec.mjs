import { expect, test } from '@playwright/test';

test.beforeEach(({ page }) => page.goto('/'));

test('the results are those of the last query', async ({ page }) => {
  await page.getByLabel('Search').pressSequentially('apr', { delay: 50 });
  await expect(page.getByRole('list')).toHaveAttribute('aria-busy', 'false');
  await expect(page.getByRole('listitem')).toHaveText(['apricot']);
});

test('a toast says what was added, and goes', async ({ page }) => {
  await page.getByLabel('Search').fill('m');
  await page.getByRole('button', { name: 'melon' }).click();
  await expect(page.getByRole('status')).toHaveText('Added melon');
  await expect(page.getByRole('status')).toBeHidden();
});

test('a failure of the server is shown', async ({ page }) => {
  await page.route('/api/**', (route) => route.fulfill({ status: 503 }));
  await page.getByLabel('Search').fill('a');
  await expect(page.getByRole('alert')).toHaveText('The server answered 503.');
});
