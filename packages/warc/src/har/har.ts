// A HAR is one JSON value, whose `log.entries` are read here one at a time.
import { getManyValues, type Many, none } from 'stream-chain/defs.js';
import { Assembler } from 'stream-json/core/assembler.js';
import { jsonParser, type Token } from 'stream-json/core/parser.js';
import type { ArchiveFile } from '../bytes/archive-file.ts';
import type { ByteReader } from '../bytes/byte-reader.ts';
import { CUT_OFF, Damage } from '../bytes/damage.ts';
import { type Finding, findingOf } from '../captures/readings.ts';
import { warcLimits } from '../limits.ts';
import { readHarEntry } from './har-entry.ts';

function orDamage<T>(cause: string, work: () => T): T {
  try {
    return work();
  } catch {
    throw new Damage(cause);
  }
}

/** The file's tokens, in runs that end with an object, so that broken JSON costs no entry before it. */
async function* tokenRuns(input: ByteReader): AsyncGenerator<Token[]> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  // Its type leaves out that `none` ends the input.
  const parser = jsonParser({ streamValues: false }) as (text: string | typeof none) => Many<Token> | typeof none;
  const parse = (text: string | typeof none, cause: string): Token[] => {
    const tokens = orDamage(cause, () => parser(text));
    return tokens === none ? [] : getManyValues(tokens);
  };
  for await (const chunk of input.chunks()) {
    const text = orDamage('it is not all UTF-8, as a HAR must be', () => decoder.decode(chunk, { stream: true }));
    for (const piece of text.split(/(?<=\})(?=[\s,\]])/)) yield parse(piece, 'its JSON is broken');
  }
  yield parse(none, CUT_OFF);
}

/** Throws where the file stops making sense. */
export async function* readHar(file: ArchiveFile, maxBodyBytes: number): AsyncGenerator<Finding> {
  const { input } = file;
  const assembler = new Assembler();
  let [listed, count, start] = [false, 0, input.position];
  for await (const tokens of tokenRuns(input)) {
    if (input.position - start > warcLimits.harEntryBytes)
      throw new Damage(`an entry is over the limit of ${warcLimits.harEntryBytes / 1e6} MB; save the HAR without it`);
    for (const token of tokens) {
      const { current, depth } = assembler.consume(token);
      if (depth !== 3 || !Array.isArray(current) || assembler.path.join('.') !== 'log.entries') continue;
      listed = true;
      if (current.length === 0) continue;
      const entry: unknown = current.pop();
      yield await findingOf(`entry ${++count}`, () => readHarEntry(entry, maxBodyBytes));
      [file.current, start] = [`after entry ${count}`, input.position];
    }
  }
  if (!listed) throw new Damage('it is JSON, but not a HAR, which has a list at log.entries');
}
