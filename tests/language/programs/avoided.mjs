// The corners that programs keep out of, by the names that the families give to `allows`.
// Each must be a difference that the manual lists.

export const AVOIDED = new Set([
  'bracketed target',
  'call as a target',
  'change in another script',
  'constant within with',
  'cycle that awaits',
  'delegation in a pattern',
  'early delete',
  'early write to a constant',
  'exported var',
  'huge number',
  'let as a name',
  'name of a function',
  "order of a prototype's keys",
  'overflow in a loop',
  'short iterator',
  'text of a class',
  'var in eval',
]);
