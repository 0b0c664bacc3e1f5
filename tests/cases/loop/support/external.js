console.log('external');
setTimeout(() => console.log('timer of external'));
