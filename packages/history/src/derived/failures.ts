import { type ErrorCode, WebtableError } from '@webtable/engine';
import { urlOf } from '@webtable/engine/web';
import { limits } from '../limits.ts';
import { isLostBody } from '../record/bodies.ts';

/** A page on which some work could not be done. */
export interface PageFailure {
  readonly url: string;
  /** A sentence that names the page and the cause. */
  readonly message: string;
}

export interface WorkOptions {
  /** Stops the work with the signal's reason. What is left stays pending. */
  readonly signal?: AbortSignal;
  /**
   * Called once for each page that fails or has a lost body. The work goes on with the other pages in any case. Without
   * this, the call then throws an error that names the first of them.
   */
  readonly onFailure?: (failure: PageFailure) => void;
}

/** A failure as plain data, which another process can adopt. */
export interface FailureReport {
  readonly key: string;
  readonly message: string;
  readonly code: ErrorCode;
  /** Whether the work must be tried again, which is of no use for a lost body. */
  readonly unfinished: boolean;
}

/** Other codes are about the database as a whole, so the next page would fail too. */
const OF_ONE_PAGE: readonly ErrorCode[] = ['TOO_LARGE', 'CORRUPT', 'INVALID_ARGUMENT'];

/** The pages that have failed in one run of work. */
export class Failures {
  readonly signal: AbortSignal | undefined;
  readonly #onFailure: WorkOptions['onFailure'];
  /** By row key. */
  readonly #failed = new Map<string, FailureReport>();
  readonly #unreported: WebtableError[] = [];

  private constructor({ signal, onFailure }: WorkOptions) {
    this.signal = signal;
    this.#onFailure = onFailure;
  }

  static async during<T>(options: WorkOptions, work: (failures: Failures) => Promise<T>): Promise<T> {
    const failures = new Failures(options);
    const result = await work(failures);
    const [first] = failures.#unreported;
    if (!first) return result;
    const more = failures.#failed.size - failures.#unreported.length;
    const messages = [...failures.#unreported.map(({ message }) => message), ...(more ? [`${more} more failed.`] : [])];
    throw new WebtableError(first.code, messages.join(' '), { cause: first.cause });
  }

  /** Resolves to undefined if the work fails for this page alone. `doing` completes "Could not …" before its URL. */
  async attempt<T>(key: string, doing: string, work: () => Promise<T>): Promise<T | undefined> {
    this.signal?.throwIfAborted();
    try {
      return await work();
    } catch (error) {
      const general = error instanceof WebtableError ? !OF_ONE_PAGE.includes(error.code) : !(error instanceof Error);
      if (general || this.signal?.aborted) throw error;
      this.add(key, doing, error as Error);
      return undefined;
    }
  }

  add(key: string, doing: string, cause: Error): void {
    const message = isLostBody(cause) ? cause.message : `Could not ${doing} ${urlOf(key)}: ${cause.message}`;
    const code = cause instanceof WebtableError ? cause.code : 'CORRUPT';
    this.adopt({ key, message, code, unfinished: !isLostBody(cause) }, cause);
  }

  reports(): FailureReport[] {
    return [...this.#failed.values()];
  }

  adopt(report: FailureReport, cause?: Error): void {
    const { key, message, code, unfinished } = report;
    const known = this.#failed.get(key);
    this.#failed.set(key, known ? { ...known, unfinished: known.unfinished || unfinished } : report);
    if (known) return;
    if (this.#onFailure) this.#onFailure({ url: urlOf(key), message });
    else if (this.#unreported.length < limits.namedPages)
      this.#unreported.push(new WebtableError(code, message, { cause }));
  }

  /** Whether work on the page must be tried again. */
  isUnfinished(key: string): boolean {
    return this.#failed.get(key)?.unfinished === true;
  }
}
