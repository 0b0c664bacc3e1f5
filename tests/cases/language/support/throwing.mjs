import './awaiting.mjs';
throw new Error('no settings');
