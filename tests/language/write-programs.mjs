// Writes the programs of the first COUNT seeds into the current folder: `node write-programs.mjs COUNT`.

import { generate, writePrograms } from './programs/index.mjs';

writePrograms('.', Array.from({ length: Number(process.argv[2]) }, (_, index) => generate(index + 1)));
