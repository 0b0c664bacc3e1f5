// How many microtasks each step takes.
require('../streams/support/ticks.js');
require('../streams/support/piping.js');
