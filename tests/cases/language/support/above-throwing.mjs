import './throwing.mjs';
console.log('this must not run');
