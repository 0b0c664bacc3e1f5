import { animate } from 'motion';
import { AnimatePresence, motion } from 'motion/react';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

const middle = [];
await animate(box, { x: 100, opacity: 0.5 }, { duration: 0.3, onUpdate: (value) => middle.push(value) });
await new Promise(requestAnimationFrame);
console.log(box.getBoundingClientRect().x, getComputedStyle(box).opacity, middle.length > 3);

function App() {
  const [isShown, show] = useState(true);
  return (
    <AnimatePresence onExitComplete={() => setTimeout(() => (console.log(root.innerHTML), console.log('done')), 100)}>
      {isShown && (
        <motion.button initial={{ y: 40 }} animate={{ y: 0 }} exit={{ opacity: 0 }} onClick={() => show(false)}
          onAnimationComplete={(target) => console.log('complete', JSON.stringify(target))}>Hide</motion.button>
      )}
    </AnimatePresence>
  );
}
createRoot(root).render(<App />);
