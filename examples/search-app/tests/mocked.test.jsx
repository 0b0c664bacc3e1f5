import { afterEach, expect, test, vi } from 'vitest';
import { render } from 'vitest-browser-react';
import { userEvent } from 'vitest/browser';
import { findFruit } from '../src/api.js';
import { Search } from '../src/Search.jsx';

vi.mock('../src/api.js', () => ({ findFruit: vi.fn(async () => ['durian']) }));

afterEach(() => vi.useRealTimers());

test('a result can be chosen by the keyboard', async () => {
  const screen = await render(<Search />);
  await screen.getByLabelText('Search').fill('d');
  await expect.element(screen.getByRole('button')).toBeVisible();
  expect(findFruit).toHaveBeenLastCalledWith('d');
  await userEvent.tab();
  await expect.element(screen.getByRole('button')).toHaveFocus();
  await userEvent.keyboard('{Enter}');
  await expect.element(screen.getByRole('status')).toHaveTextContent('Added durian');
});

test('the toast goes after three seconds', async () => {
  const screen = await render(<Search />);
  await screen.getByLabelText('Search').fill('d');
  vi.useFakeTimers();
  await screen.getByRole('button', { name: 'durian' }).click();
  await vi.advanceTimersByTimeAsync(2999);
  expect(screen.getByRole('status').query()).not.toBeNull();
  await vi.advanceTimersByTimeAsync(1);
  vi.useRealTimers();
  await expect.element(screen.getByRole('status'), { timeout: 2000 }).not.toBeInTheDocument();
});
