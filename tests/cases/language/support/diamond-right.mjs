import './diamond-base.mjs';
log('right');
await null;
