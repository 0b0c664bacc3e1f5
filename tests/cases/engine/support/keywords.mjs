export const of = (...all) => all.join()
export function using(using) { return { using }.using }
const async = 'async'
export default async
export { async }
