import { WebtableError } from '@webtable/engine';

/** How long after a form was accepted the same one counts as a second click. */
const REPEAT_MS = 5000;

/** A double click sends a form twice, and the second may be refused only because the first has done the work. */
export class Repeats<T> {
  readonly #recent = new Map<string, Set<Promise<T>>>();

  /** If `work` is refused, and the same form has just been accepted, it resolves as that did. */
  async run(form: string, work: () => Promise<T>): Promise<T> {
    const sent = this.#recent.get(form) ?? new Set();
    const mine = work();
    this.#recent.set(form, sent.add(mine));
    try {
      return await mine;
    } catch (error) {
      if (!(error instanceof WebtableError && (error.code === 'LOCKED' || error.code === 'NOT_FOUND'))) throw error;
      return await Promise.any(sent).catch(() => Promise.reject(error));
    } finally {
      setTimeout(() => sent.delete(mine) && sent.size === 0 && this.#recent.delete(form), REPEAT_MS).unref();
    }
  }
}
