registerPaint('dot', class {
  paint() {
    Promise.resolve().then(() => console.log('the worklet has painted'));
  }
});
