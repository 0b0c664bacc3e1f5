import { createRoot } from 'react-dom/client';
import { Counter } from './Counter';

createRoot(document.getElementById('root')!).render(<Counter step={1} />);
