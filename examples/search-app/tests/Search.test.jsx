import { expect, test } from 'vitest';
import { render } from 'vitest-browser-react';
import { userEvent } from 'vitest/browser';
import { Search } from '../src/Search.jsx';

test('the results are those of the last query', async () => {
  const screen = await render(<Search />);
  await userEvent.type(screen.getByLabelText('Search'), 'apr');
  await expect.element(screen.getByRole('list')).toHaveAttribute('aria-busy', 'false');
  expect(screen.getByRole('list').element().textContent).toBe('apricot');
});
