// The corners that programs keep out of, by the names that the families give to `allows`.
// Each must be a difference that the manual lists.

export const AVOIDED = new Set([]);
