// Learns which pages need drawing. Pages of one kind have the same scripts and placeholders, in the same part of a site.
// The first of each kind are drawn as probes, and if drawing adds to any page, all of its kind are drawn from then on.
// Each crawl also probes a few more pages of the other kinds, and takes them in turn.
import { rowKey } from '@webtable/engine/web';
import { BoundedCache } from '../bounded-cache.ts';
import type { Markup } from '../scripted/markup.ts';
import type { KindNote, RenderingTable } from '../scripted/table.ts';
import { shapeOf } from '../traps/depth-probes.ts';
import { digestOf } from './additions.ts';
import { limits } from './limits.ts';

/** What a drawing showed: that its page needs drawing, does not, or gains only what may be a banner. */
export type Finding = 'needed' | 'nothing' | { readonly banner: string };

export interface Kind {
  readonly row: string;
  readonly name: string;
  /** Whether nothing was known of it when this crawl met it. */
  readonly isNew: boolean;
  note: KindNote;
  /** How many probes this crawl has begun in order to judge it. Those that fail teach nothing. */
  tries: number;
  probe?: Promise<void>;
}

interface Spending {
  pages: number;
  newKindProbes: number;
  routineProbes: number;
}

/** The same for two scripts that differ only by a hash in the name, or by the data in the code. */
const scriptShape = (script: string): string =>
  /^[^\s(=]*(?:\?\S*)?$/.test(script)
    ? shapeOf(script.split('?', 1)[0] as string)
    : script.replace(/"[^"]*"?|'[^']*'?|`[^`]*`?|[\d\s]+/g, '').slice(0, 60);

function nameOf(url: string, { scripts, placeholders }: Markup, analyser: string): string {
  const [, first = '', ...rest] = new URL(url).pathname.split('/');
  const section = rest.length > 0 ? `${shapeOf(first)}/` : Boolean(first);
  const distinct = (list: string[]): string[] => [...new Set(list)].sort();
  return digestOf([analyser, section, distinct(scripts.map(scriptShape)), distinct(placeholders.map(shapeOf))]);
}

const drawingsToJudge = ({ banner }: KindNote): number => (banner ? limits.sameAdditions : limits.probesPerKind);
const isJudged = (note: KindNote): boolean => note.needed ?? note.drawn >= drawingsToJudge(note);

/** A page that gains anything other than the banner of the first shows that its kind needs drawing. */
function withFinding(note: KindNote, finding: Finding): KindNote {
  if (note.needed) return note;
  const banner = typeof finding === 'string' ? undefined : finding.banner;
  if (finding === 'needed' || (banner && note.drawn > 0 && banner !== note.banner))
    return { drawn: note.drawn + 1, needed: true };
  if (note.banner && !banner && !isJudged(note)) return { drawn: note.drawn + 1, needed: true };
  return isJudged(note) ? note : { drawn: note.drawn + 1, banner };
}

export class Needs {
  readonly #table: RenderingTable;
  readonly #kinds = new BoundedCache<Promise<Kind>>(limits.kindsInMemory);
  readonly #spending = new Map<string, Spending>();

  constructor(table: RenderingTable) {
    this.#table = table;
  }

  /** What counts on a page depends on the rules, so each `analyser` has kinds of its own. */
  kindOf(url: string, markup: Markup, analyser: string): Promise<Kind> {
    const [row, name] = [rowKey(new URL(url).origin), nameOf(url, markup, analyser)];
    const kind =
      this.#kinds.get(row + name) ??
      this.#table
        .value(row, 'kind', name)
        .then((note): Kind => ({ row, name, isNew: !note, note: note ?? { drawn: 0 }, tries: 0 }));
    this.#kinds.set(row + name, kind);
    return kind;
  }

  /**
   * Calls `draw` if a page of this kind is to be drawn, after any probe of the kind that is under way. `mayProbe` is
   * false for a page that was lately found to need no drawing.
   */
  async ifWanted<T>(
    site: string,
    kind: Kind,
    mayProbe: boolean,
    draw: (isProbe: boolean) => Promise<T>,
  ): Promise<T | undefined> {
    while (kind.probe) await kind.probe;
    if (kind.note.needed) return draw(false);
    const spending = this.#spending.get(site) ?? { pages: 0, newKindProbes: 0, routineProbes: 0 };
    this.#spending.set(site, spending);
    spending.pages++;
    const isTrial = !isJudged(kind.note) && kind.tries < drawingsToJudge(kind.note);
    const budget = isTrial ? 'newKindProbes' : 'routineProbes';
    const { first, pagesPerProbe } = limits[budget];
    const allowed = (!isTrial && kind.isNew ? 0 : first) + Math.floor(spending.pages / pagesPerProbe);
    if (!mayProbe || spending[budget] >= allowed) return undefined;
    spending[budget]++;
    kind.tries++;
    const drawing = draw(true);
    const end = (): void => {
      kind.probe = undefined;
      if (kind.note.needed) spending[budget]--;
    };
    kind.probe = drawing.then(end, end);
    return drawing;
  }

  async learn(kind: Kind, finding: Finding): Promise<void> {
    const note = withFinding(kind.note, finding);
    if (note === kind.note) return;
    kind.note = note;
    // On a cluster, the host may have been with another worker meanwhile.
    const stored = await this.#table.value(kind.row, 'kind', kind.name);
    if (stored?.needed) kind.note = stored;
    else await this.#table.put(kind.row, { kind: { [kind.name]: kind.note } });
  }
}
