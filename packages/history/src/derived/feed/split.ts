// Makes entries of the edits that one crawl found on one site. An edit on several pages is one entry, and what is left of
// each page's change is one more, however many edits it has.
import type { Weighed } from '@webtable/content';
import { limits } from '../../limits.ts';
import type { ChangeKey, Difference, StoredEntry } from '../../schema/feed.ts';
import { weightOf } from '../../schema/model.ts';

export interface Edit extends Weighed {
  readonly digest: string;
}

/** What grouping needs of a change's difference. The major edits come first. */
export interface EditedPage {
  readonly member: ChangeKey;
  readonly reason: string;
  readonly digest: string;
  readonly edits: readonly Edit[];
}

export interface EditEntry extends Weighed, Pick<StoredEntry, 'edits' | 'varies'> {
  /** Whether it has the first edit of its first page. */
  readonly leads: boolean;
  readonly members: ChangeKey[];
}

/** Without a difference, the change is unlike any other. */
export function editedPage(member: ChangeKey, difference: Difference | undefined): EditedPage {
  const { weight, reason } = weightOf({ kind: 'changed', ...difference });
  const { edits = [], passages = [], more = 0, digest = member.join(' ') } = difference ?? {};
  // Where the list is cut short among the major edits, two pages with the same list may still differ in what matters.
  const cutShort = edits.length >= limits.editsKept && passages.length + more > edits.length;
  const divisible = edits[0]?.weight === weight && !(cutShort && edits.at(-1)?.weight === 'major');
  if (!divisible) return { member, reason, digest, edits: [{ weight, reason, digest }] };
  return { member, reason, digest, edits: edits.map(({ weight, reason, digest }) => ({ weight, reason, digest })) };
}

/** Some of the pages. Labels that are on exactly the same pages share one of these. */
interface PageSet {
  readonly id: number;
  readonly size: number;
}

/** A page's edits with the same label go into the same entry. An edit without one stays with its page. */
type Labels = (page: EditedPage) => (string | undefined)[];

const exact = ({ weight, reason, digest }: Edit): string => (weight === 'major' ? digest : `${digest} ${reason}`);
const gathered = ({ reason }: Edit): string => ` ${reason}`;

function pagesByLabel(pages: readonly EditedPage[], labelsOf: Labels): Map<string | undefined, PageSet> {
  const sets = new Map<string | undefined, PageSet>();
  let made = 0;
  for (const page of pages) {
    const grown = new Map<PageSet | undefined, PageSet>();
    for (const label of new Set(labelsOf(page))) {
      if (label === undefined) continue;
      const before = sets.get(label);
      const after = grown.get(before) ?? { id: made++, size: (before?.size ?? 0) + 1 };
      grown.set(before, after);
      sets.set(label, after);
    }
  }
  return sets;
}

/**
 * A minor edit has an entry of its own if it is on most of the pages that have its reason. The others are gathered by their
 * reason, since related links or a counter differ on every page. A major edit is shared unless its page has too many that are.
 */
function labelling(pages: readonly EditedPage[]): Labels {
  const sets = pagesByLabel(pages, ({ edits }) =>
    edits.flatMap((edit) => (edit.weight === 'minor' ? [exact(edit), gathered(edit)] : exact(edit))),
  );
  const setOf = (label: string): PageSet => sets.get(label) as PageSet;
  return ({ edits }) => {
    const major = new Set(edits.filter(({ weight }) => weight === 'major').map((edit) => setOf(exact(edit))));
    const widest = [...major].sort((a, b) => b.size - a.size).slice(0, limits.feedSharedEdits);
    return edits.map((edit) => {
      const set = setOf(exact(edit));
      if (edit.weight === 'major') return set.size > 1 && widest.includes(set) ? exact(edit) : undefined;
      return set.size * 2 > setOf(gathered(edit)).size ? exact(edit) : gathered(edit);
    });
  };
}

/** An entry of some of a page's edits. If any of them is major, it shows only those. */
function entryOf(page: EditedPage, edits: readonly Edit[], varies?: true): EditEntry {
  const [{ weight, reason }] = edits as [Edit];
  const shown = edits.filter((edit) => edit.weight === weight);
  const leads = edits[0] === page.edits[0];
  const whole = leads && shown.length === page.edits.filter((edit) => edit.weight === weight).length;
  return {
    weight,
    reason: whole ? page.reason : reason,
    edits: shown.length < page.edits.length ? [...new Set(shown.map(({ digest }) => digest))] : undefined,
    varies,
    leads,
    members: [page.member],
  };
}

/** Edits that are one passage on one page may be two on another, so pages with the same change take the first one's edits. */
function aligned(pages: readonly EditedPage[]): EditedPage[] {
  const firsts = new Map<string, EditedPage>();
  return pages.map((page) => {
    const first = firsts.get(page.digest) ?? page;
    firsts.set(page.digest, first);
    return first.reason === page.reason && first !== page ? { ...page, edits: first.edits } : page;
  });
}

/** `edited` is oldest first, and so are the members of each entry. Every page is in at least one. */
export function* splitByEdit(edited: readonly EditedPage[]): Generator<EditEntry> {
  const pages = aligned(edited);
  const labelsOf = labelling(pages);
  const sets = pagesByLabel(pages, labelsOf);
  const shared = new Map<string, EditEntry>();
  for (const page of pages) {
    const labels = labelsOf(page);
    const own: Edit[] = [];
    // Major edits that are on the same pages make one entry, and so do minor ones that also have the same reason.
    const parts = new Map<string, { edits: Edit[]; varies?: true }>();
    for (const [index, edit] of page.edits.entries()) {
      const { id, size = 1 } = sets.get(labels[index]) ?? {};
      const name = edit.weight === 'major' ? `${id}` : `${id} ${edit.reason}`;
      const varies = labels[index] === gathered(edit) || parts.get(name)?.varies;
      if (size === 1) own.push(edit);
      else parts.set(name, { edits: [...(parts.get(name)?.edits ?? []), edit], varies });
    }
    if (own.length > 0) yield entryOf(page, own);
    for (const [name, { edits, varies }] of parts) {
      const entry = shared.get(name);
      if (entry) entry.members.push(page.member);
      else shared.set(name, entryOf(page, edits, varies));
    }
  }
  yield* shared.values();
}
