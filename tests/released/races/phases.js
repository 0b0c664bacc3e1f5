for (const name of ['a', 'b']) {
  setTimeout(() => {
    console.log('timer', name);
    Promise.resolve().then(() => console.log('promise', name));
  });
}
setImmediate(() => console.log('immediate', process.argv.slice(2)));
