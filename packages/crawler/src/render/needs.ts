// Learns which pages need drawing. Pages of one kind have the same scripts and placeholders, in the same part of a site.
// The first of each kind are drawn as probes, and if drawing adds to any page, all of its kind are drawn from then on.
// Each crawl also probes a few more pages of the other kinds, first those whose scripts have changed and then the rest in turn.
import { rowKey } from '@webtable/engine/web';
import { BoundedCache } from '../bounded-cache.ts';
import type { Markup } from '../scripted/markup.ts';
import type { KindNote, RenderingTable, Round } from '../scripted/table.ts';
import { shapeOf } from '../traps/depth-probes.ts';
import { digestOf } from './additions.ts';
import type { Finding } from './finding.ts';
import { limits } from './limits.ts';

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
  changeProbes: number;
  routineProbes: number;
  readonly round: Promise<Round>;
  isRoundUnfinished: boolean;
}

/** What is known of a page that has not been found to need drawing. */
export interface Unproven {
  /** The seed of its site. */
  readonly site: string;
  readonly kind: Kind;
  readonly drawnAt: number | undefined;
  /** Whether its scripts or their inputs differ from when it was last drawn, or first passed over. */
  readonly hasChanged: boolean;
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
  if (finding === 'needed' || (banner && note.drawn > 0 && banner !== note.banner)) return { ...note, needed: true };
  if (note.banner && !banner && !isJudged(note)) return { ...note, needed: true };
  return isJudged(note) ? note : { drawn: note.drawn + 1, banner };
}

export class Needs {
  readonly #table: RenderingTable;
  readonly #kinds = new BoundedCache<Promise<Kind>>(limits.kindsInMemory);
  readonly #spending = new Map<string, Spending>();

  readonly #began: number;

  /** `began` is when the crawl did. */
  constructor(table: RenderingTable, began: number) {
    this.#began = began;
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

  /** Calls `draw` if the page is to be drawn, after any probe of its kind that is under way. */
  async ifWanted<T>(
    { site, kind, drawnAt = -Infinity, hasChanged }: Unproven,
    draw: () => Promise<T>,
  ): Promise<T | undefined> {
    const spending = this.#spendingOf(site);
    const round = await spending.round;
    while (kind.probe) await kind.probe;
    if (kind.note.needed) return draw();
    spending.pages++;
    const isDue = drawnAt < round.began;
    const hasRoom = (name: 'newKindProbes' | 'changeProbes' | 'routineProbes'): boolean => {
      // A new kind has had probes of its own.
      const first = name === 'routineProbes' && kind.isNew ? 0 : limits[name].first;
      return spending[name] < first + Math.floor(spending.pages / limits[name].pagesPerProbe);
    };
    const isTrial = !isJudged(kind.note) && kind.tries < drawingsToJudge(kind.note) && (kind.isNew || isDue);
    const wanted = { newKindProbes: isTrial, changeProbes: hasChanged, routineProbes: isDue };
    const budget = (Object.keys(wanted) as (keyof typeof wanted)[]).find((name) => wanted[name] && hasRoom(name));
    if (!budget) {
      if (!isDue || spending.isRoundUnfinished) return undefined;
      spending.isRoundUnfinished = true;
      await this.#table.put(rowKey(site), { round: { '': { ...round, isUnfinished: true } } });
      return undefined;
    }
    spending[budget]++;
    kind.tries++;
    const drawing = draw();
    const end = (): void => {
      kind.probe = undefined;
      if (kind.note.needed) spending[budget]--;
    };
    kind.probe = drawing.then(end, end);
    return drawing;
  }

  #spendingOf(site: string): Spending {
    const spent = { pages: 0, newKindProbes: 0, changeProbes: 0, routineProbes: 0, isRoundUnfinished: false };
    const spending = this.#spending.get(site) ?? { ...spent, round: this.#roundOf(site) };
    this.#spending.set(site, spending);
    return spending;
  }

  /** A new round begins with this crawl if the last one finished, so a small site has every page drawn each time. */
  async #roundOf(site: string): Promise<Round> {
    const last = await this.#table.value(rowKey(site), 'round', '');
    const goesOn = last?.isUnfinished && last.began <= this.#began && this.#began - last.began < limits.roundMs * 1000;
    const round = { began: goesOn ? last.began : this.#began, isUnfinished: false };
    await this.#table.put(rowKey(site), { round: { '': round } });
    return round;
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
