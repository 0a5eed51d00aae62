import type { StoredSettings } from '../sites/settings.ts';

export type Limit = Pick<StoredSettings, 'group' | 'maxPages'>;

export const counterOf = ({ group = '' }: Limit): string => `pages ${group}`;

/** One URL's claim on its limit on pages. */
export interface PageClaim {
  /** Whether an earlier visit, which was cut off, has taken its page already. */
  readonly inherited?: boolean;
  /** Whether `take` is sure to fail. */
  isSpent(): boolean;
  /** Resolves to whether there was a page left. */
  take(): boolean | Promise<boolean>;
  /** Gives the page back unless it was `used`. Resolves to the counter that the end of the visit must add to, if any. */
  close(used: boolean): string | undefined | Promise<undefined>;
}

/** What each group of seeds has used of its limit on pages. */
export interface PageBudget {
  claim(limit: Limit, url: string): PageClaim | Promise<PageClaim>;
  /** Called after the last claim has been closed. */
  handBack?(): Promise<void>;
}

/** Alone, a crawl stores a page's share in the batch that ends its visit, so the count survives a crash exactly. */
export class OwnBudget implements PageBudget {
  readonly #used: Map<string, number>;

  constructor(state: ReadonlyMap<string, number>) {
    this.#used = new Map(state);
  }

  claim(limit: Limit): PageClaim {
    const name = counterOf(limit);
    const add = (pages: number): unknown => this.#used.set(name, (this.#used.get(name) ?? 0) + pages);
    const isSpent = (): boolean => (this.#used.get(name) ?? 0) >= (limit.maxPages ?? Infinity);
    let taken = false;
    return {
      isSpent,
      take() {
        taken = !isSpent();
        if (taken) add(1);
        return taken;
      },
      close(used) {
        if (taken && !used) add(-1);
        return taken && used ? name : undefined;
      },
    };
  }
}
