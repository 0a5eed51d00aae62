// URLs, times and patterns as people type them, and the errors that say what is wrong with one.
export { type Address, candidates, parseAddress, readAddress, spellings } from './address.ts';
export { invalid, notFound, quote } from './errors.ts';
export { anyGlob, fitsPieces } from './glob.ts';
export { formatAge, formatStamp, formatTime, parseAgeMs, parseTime } from './time.ts';
