// Writes to the ledger at the URL given, and prints each outcome, until its input ends.
import { writeEntries } from './ledger.mjs';

const stop = new AbortController();
process.stdin.on('end', () => stop.abort()).resume();
const tell = (id, outcome) => console.log(id, outcome);
await writeEntries(process.argv[2], { lanes: 2, pauseMs: 500, tell, stop: stop.signal });
