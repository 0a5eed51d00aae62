// What the records of a WARC or ARC file say, where that depends on the records around them.
import { header } from '@webtable/content/http';
import { type Finding, findingOf, Skip, type SkipReason, skipAt } from '../captures/readings.ts';
import { Drawings, drawingIn } from './drawings.ts';
import { announcesEncodedHeaders } from './extensions.ts';
import { isCapture, readCapture, typeOf, unbracketed } from './record-captures.ts';
import type { WarcRecord } from './record-reader.ts';

/** Whether a request and a capture belong together. Either may name the other. */
function arePaired(a: WarcRecord, b: WarcRecord): boolean {
  const names = ({ fields }: WarcRecord, other: WarcRecord): boolean => {
    const id = unbracketed(header(other.fields, 'warc-record-id'));
    return fields.some(([name, value]) => name === 'warc-concurrent-to' && unbracketed(value) === id);
  };
  return names(a, b) || names(b, a);
}

const skipped = ({ place }: WarcRecord, reason: SkipReason): Finding => ({ skip: new Skip(reason), place });

/** The finding for a record that is no capture. */
function otherFinding(record: WarcRecord, drawings: Drawings): Finding {
  const drawing = drawingIn(record.fields);
  try {
    const screenshot = drawing && drawings.read(record, drawing);
    return screenshot ? { screenshot } : { other: typeOf(record.fields) };
  } catch (error) {
    return skipAt(record.place, error);
  }
}

/** A capture is held until the next record, since its request may come before it or after it. */
export async function* recordFindings(
  records: AsyncIterable<WarcRecord>,
  maxBodyBytes: number,
): AsyncGenerator<Finding> {
  const drawings = new Drawings();
  const read = (record: WarcRecord): Promise<Finding> =>
    findingOf(record.place, async () => drawings.mark(await readCapture(record, maxBodyBytes), record.fields));
  let held: WarcRecord | undefined;
  let unusual: WarcRecord | undefined;
  let encodedHeaders = false;
  try {
    for await (const record of records) {
      const type = typeOf(record.fields);
      const method = type === 'request' && /^[A-Z]+(?= )/.exec(record.block.toString('latin1'))?.[0];
      const request = method && method !== 'GET' ? record : undefined;
      const previous = held;
      held = undefined;
      if (previous) yield request && arePaired(previous, request) ? skipped(previous, 'not-get') : await read(previous);
      if (type === 'warcinfo') encodedHeaders = announcesEncodedHeaders(record.block);
      if (record.hugeHeader) yield skipped(record, 'huge-header');
      else if (!isCapture(record.fields)) yield otherFinding(record, drawings);
      else if (unusual && arePaired(record, unusual)) yield skipped(record, 'not-get');
      else held = { ...record, encodedHeaders };
      unusual = request ?? unusual;
    }
  } catch (error) {
    // Damage after a capture takes nothing from it.
    if (held) yield await read(held);
    throw error;
  }
  if (held) yield await read(held);
}
