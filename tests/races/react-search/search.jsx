import { StrictMode, useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import './search.css';

function useDebounced(value, delay) {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delay);
    return () => clearTimeout(timer);
  }, [value, delay]);
  return settled;
}

function Search() {
  const [text, setText] = useState('');
  const [found, setFound] = useState([]);
  const query = useDebounced(text, 250);
  useEffect(() => {
    if (query) fetch(`./${query}.json`).then((response) => response.json()).then(setFound);
  }, [query]);
  return (
    <main>
      <input id="query" value={text} onChange={(event) => setText(event.target.value)} />
      <ul>{found.map((name) => <li key={name}>{name}</li>)}</ul>
    </main>
  );
}

createRoot(document.getElementById('root')).render(<StrictMode><Search /></StrictMode>);
