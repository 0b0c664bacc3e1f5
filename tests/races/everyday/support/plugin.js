console.log(self.greet?.() ?? 'the library is missing');
console.log('done');
