import { useEffect, useState } from 'react';
import { findFruit } from './api.js';
import { Toast } from './Toast.jsx';

export function Search() {
  const [query, setQuery] = useState('');
  const [found, setFound] = useState(/** @type {string[]} */ ([]));
  const [waiting, setWaiting] = useState(0);
  const [problem, setProblem] = useState('');
  const [added, setAdded] = useState('');

  // The race: an answer to an old query may come last, and nothing here drops it.
  useEffect(() => {
    if (!query) return;
    setWaiting((count) => count + 1);
    findFruit(query)
      .then(setFound, (error) => setProblem(error.message))
      .finally(() => setWaiting((count) => count - 1));
  }, [query]);

  return (
    <main>
      <h1>Fruit</h1>
      <label>
        Search <input value={query} onChange={(event) => setQuery(event.target.value)} />
      </label>
      {problem && <p role="alert">{problem}</p>}
      <ul aria-busy={waiting > 0}>
        {found.map((name) => (
          <li key={name}>
            <button onClick={() => setAdded(name)}>{name}</button>
          </li>
        ))}
      </ul>
      {added && <Toast key={added} text={`Added ${added}`} />}
    </main>
  );
}
