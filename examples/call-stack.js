// Guess the order of the four lines, and watch the call stack.

/** @param {string} text */
function say(text) {
  console.log(text);
}

function onTimer() {
  say('the timer');
}

function onPromise() {
  say('the promise');
}

function main() {
  say('main begins');
  setTimeout(onTimer, 0);
  Promise.resolve().then(onPromise);
  say('main ends');
}

main();
