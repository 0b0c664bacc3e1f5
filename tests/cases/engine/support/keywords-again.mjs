import async, { of, using } from './keywords.mjs'
export { of, using, async as other }
