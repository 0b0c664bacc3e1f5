import './diamond-left.mjs';
import './diamond-right.mjs';
import './diamond-late.mjs';
log('top');
