import Button from '@mui/material/Button';
import Dialog from '@mui/material/Dialog';
import DialogTitle from '@mui/material/DialogTitle';
import TextField from '@mui/material/TextField';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

function report(when) {
  const paper = document.querySelector('[role=dialog]');
  console.log(when, document.activeElement.id, root.ariaHidden, document.body.style.overflow, paper && getComputedStyle(paper).marginTop);
}

function App() {
  const [isOpen, open] = useState(false);
  const [name, setName] = useState('');
  const transition = { onEntered: () => report('entered'), onExited: () => setTimeout(() => (report(`exited ${name}`), console.log('done')), 100) };
  return (
    <>
      <Button id="open" onClick={() => open(true)}>Rename</Button>
      <Dialog open={isOpen} onClose={(_, reason) => (report(reason), open(false))} slotProps={{ transition }}>
        <DialogTitle>Rename</DialogTitle>
        <TextField id="name" label="Name" autoFocus value={name} onChange={(event) => setName(event.target.value)} />
        <Button id="save">Save</Button>
      </Dialog>
    </>
  );
}
createRoot(root).render(<App />);
