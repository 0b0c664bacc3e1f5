import './diamond-base.mjs';
log('left');
