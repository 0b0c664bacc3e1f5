Error.prepareStackTrace = (error, sites) => sites;
function inner() { const holder = {}; Error.captureStackTrace(holder); return [holder.stack[0], new Error().stack[1]]; }
function outer() { return inner(); }
for (const site of outer()) console.log(site.getFunctionName(), site.getFileName() === __filename, site.getLineNumber(), site.isEval());
Error.prepareStackTrace = undefined;
console.log(typeof new Error().stack), console.log('done');
