import { type State, sameState, type Version, type Visit, withTime } from '../schema/model.ts';
import type { Readers } from '../schema/tables.ts';

/** What a page's row has at one time. A version has a visit at its own time, unless damage has taken one of them. */
export interface Moment {
  readonly time: number;
  readonly version?: Version;
  readonly visit?: Visit;
  /** What the visit found, if that is a new version and none is stored. */
  readonly missing?: State;
}

/** A page's visits and versions together, oldest first. */
export async function* momentsOf(pages: Readers['pages'], key: string): AsyncGenerator<Moment> {
  const versions = pages.versions(key, 'version', '', { reverse: true })[Symbol.asyncIterator]();
  const take = async (): Promise<Version | undefined> => {
    const { value: cell } = await versions.next();
    return cell && withTime(cell);
  };
  try {
    let inForce: State | undefined;
    let next = await take();
    for await (const { timestamp: time, value: visit } of pages.versions(key, 'visit', '', { reverse: true })) {
      for (; next && next.time < time; next = await take()) {
        inForce = next;
        yield { time: next.time, version: next };
      }
      const version = next?.time === time ? next : undefined;
      if (version) next = await take();
      const missing = version || visit.dropped || sameState(visit.state, inForce) ? undefined : visit.state;
      inForce = version ?? missing ?? inForce;
      yield { time, version, visit, missing };
    }
    for (; next; next = await take()) yield { time: next.time, version: next };
  } finally {
    await versions.return?.();
  }
}
