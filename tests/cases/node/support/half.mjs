export const half = (number) => number / 2;
