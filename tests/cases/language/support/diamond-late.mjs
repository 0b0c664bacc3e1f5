import './diamond-left.mjs';
log('late');
