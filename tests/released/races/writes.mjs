import fs from 'node:fs/promises';
const folder = await fs.mkdtemp('scratch-');
await Promise.all([
  fs.writeFile(`${folder}/a`, 'text').then(() => console.log('writeFile')),
  fs.mkdir(`${folder}/b/c`, { recursive: true }).then(() => console.log('mkdir')),
  fs.copyFile(process.argv[1], `${folder}/d`).then(() => console.log('copyFile')),
]);
await fs.rm(folder, { recursive: true });
