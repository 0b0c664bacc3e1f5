import { useEffect, useState } from 'react';

const MILLISECONDS_SHOWN = 3000;

/** @param {{text: string}} props */
export function Toast({ text }) {
  const [isShown, setShown] = useState(true);
  useEffect(() => {
    const timer = setTimeout(() => setShown(false), MILLISECONDS_SHOWN);
    return () => clearTimeout(timer);
  }, []);
  return isShown && <p role="status">{text}</p>;
}
