require('./support/tamper.js')((holder, key) => delete holder[key]);
