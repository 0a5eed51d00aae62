import { isSuccess } from '@webtable/content/http';
import {
  type DrawingKind,
  type DrawingMarks,
  drawingRecord,
  failureRecord,
  formatPageInfo,
  type IndexedRecord,
  type RecordRef,
  responseRecord,
  revisitRecord,
  warcLimits,
} from '@webtable/warc';
import type { PageFailure } from '../derived/failures.ts';
import { limits } from '../limits.ts';
import type { Pages, TimedVisit } from '../queries/pages.ts';
import { servedHeaders } from '../queries/served-headers.ts';
import { isLostBody } from '../record/bodies.ts';
import type { Screenshot } from '../schema/drawings.ts';
import { sameAnswer, sameState, type Version } from '../schema/model.ts';

/** A page, with the times of the first and last visits to write. */
export interface PageRange {
  readonly url: string;
  readonly since?: number;
  readonly until?: number;
}

export interface ExportedRecord {
  readonly kind: 'warcinfo' | 'response' | 'revisit' | 'failure' | DrawingKind;
  readonly bytes: Buffer;
  readonly indexed?: IndexedRecord;
  /** Set if a list of pages should offer it: a page's first capture in the file, and each change. */
  readonly page?: { readonly url: string; readonly time: number; readonly title?: string };
}

/** `undefined` comes before the read of anything large, and tells reading ahead to stop there. */
type Records<Result = undefined> = AsyncGenerator<ExportedRecord | undefined, Result>;

const isPage = ({ kind, status, loaded }: Version): boolean =>
  isSuccess(status) && !loaded && (kind === 'html' || kind === 'pdf');

/** Writes one page's visits, oldest first. A record refers only to records before it in the same file. */
export class PageRecords {
  readonly #pages: Pages;
  readonly #range: PageRange;
  readonly #onFailure: ((failure: PageFailure) => void) | undefined;
  /** By the digest of the body. */
  readonly #responses = new Map<string, RecordRef>();
  #drawn: { readonly digest: string; readonly id: string } | undefined;
  #loads: { readonly content: Buffer; readonly id: string } | undefined;
  #screenshots = new Map<number, Screenshot>();

  /** Without `onFailure`, anything that is lost is an error. */
  constructor(pages: Pages, range: PageRange, onFailure?: (failure: PageFailure) => void) {
    this.#pages = pages.exact;
    this.#range = range;
    this.#onFailure = onFailure;
  }

  async *all(): Records {
    const { url, since, until } = this.#range;
    const screenshots = await this.#pages.screenshots(url, { since, at: until });
    this.#screenshots = new Map(screenshots.map((each) => [each.time, each]));
    let written: Version | undefined;
    let lost: Version | undefined;
    for await (const visit of this.#pages.visits(url, { since, at: until, reverse: true })) {
      if (!visit.state) {
        yield { kind: 'failure', bytes: failureRecord({ ...visit, url }) };
        continue;
      }
      if (visit.dropped || sameState(visit.state, lost)) continue;
      const version = sameState(visit.state, written) ? written : await this.#pages.version(url, visit.time);
      // A writer may have removed the version since the visit was listed.
      if (!version || !sameState(visit.state, version)) continue;
      try {
        yield* this.#visit(visit, version, written);
        [written, lost] = [version, undefined];
      } catch (error) {
        this.#report(error);
        lost = version;
      }
    }
  }

  #report(error: unknown): undefined {
    if (!isLostBody(error) || !this.#onFailure) throw error;
    this.#onFailure({ url: this.#range.url, message: error.message });
  }

  async *#visit(visit: TimedVisit, version: Version, previous: Version | undefined): Records {
    const [{ url }, { time }, { status, sha1, type, title }] = [this.#range, visit, version];
    const notModified = visit.status === 304 && sameAnswer(version, previous);
    const original = version.size > 0 || notModified ? this.#responses.get(version.digest) : undefined;
    if (!original && version.size > limits.aheadBytes) yield undefined;
    const body = original ? undefined : await this.#pages.body(url, version);
    const marks = yield* this.#drawing(visit, version, !previous);
    const head = { url, time, status, sha1, headers: await servedHeaders(this.#pages, url, visit, version), ...marks };
    const indexed = { url: url.split('#', 1)[0] as string, time, status, sha1, type: body ? type : 'warc/revisit' };
    const isNews = !previous || (version !== previous && version.change);
    const page = isNews && isPage(version) ? { url, time, title } : undefined;
    if (original) {
      const bytes = revisitRecord(head, original, notModified ? (visit.headers ?? []) : undefined);
      yield { kind: 'revisit', bytes, indexed, page };
      return;
    }
    if (this.#responses.size >= warcLimits.bodiesPerPage) this.#responses.clear();
    const { bytes, ref } = responseRecord(head, body as Buffer);
    this.#responses.set(version.digest, ref);
    yield { kind: 'response', bytes, indexed, page };
  }

  /** The records of what was drawn at a visit. The first visit in a file also gets those from before that still show it. */
  async *#drawing(visit: TimedVisit, version: Version, isFirst: boolean): Records<DrawingMarks> {
    const place = { url: this.#range.url, time: visit.time };
    const isNew = version.drawn !== undefined && version.drawn !== this.#drawn?.digest;
    if (isNew) {
      yield undefined;
      const { id, ...record } = drawingRecord('dom', place, await this.#pages.drawn(place.url, version));
      this.#drawn = { digest: version.drawn as string, id };
      yield record;
      const { lines } = await this.#pages.read(place.url, version);
      yield drawingRecord('text', place, Buffer.from(lines.join('\n')));
    }
    const drawnId = version.drawn && (isNew || visit.drew) ? this.#drawn?.id : undefined;
    const content = visit.loads && formatPageInfo(place.url, visit.loads);
    if (content && !this.#loads?.content.equals(content)) {
      const record = drawingRecord('pageinfo', place, content);
      this.#loads = { content, id: record.id };
      yield record;
    }
    const inForce = isFirst && this.#range.since !== undefined && (await this.#pages.screenshot(place.url, version));
    const screenshot = this.#screenshots.get(visit.time) ?? (inForce && inForce.time < visit.time && inForce);
    if (screenshot) yield undefined;
    const png = screenshot && (await this.#pages.png(place.url, screenshot).catch((error) => this.#report(error)));
    const picture = png ? drawingRecord('fullPage', place, png, { ofVisit: drawnId !== undefined }) : undefined;
    if (picture) yield picture;
    return {
      drawnId,
      screenshotId: drawnId && picture?.id,
      loadsId: content && this.#loads?.id,
      wasPassedOver: visit.state?.wasPassedOver,
      drawError: visit.drawError,
      loaded: version.loaded,
    };
  }
}
