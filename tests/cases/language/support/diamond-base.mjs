count();
await null;
log('base');
