// How a language writes numbers, as `Intl` knows it.

export interface Conventions {
  readonly decimalMark: string;
  /** The power of ten for each word such as "million" or "Mio.", in lower case and without its dot. */
  readonly scales: ReadonlyMap<string, number>;
}

/** Scales that are common on pages in any language, or on those that state none. */
export const COMMON_SCALES: ReadonlyMap<string, number> = new Map(
  Object.entries({
    3: 'k thousand tsd 千 천',
    4: '万 萬 만',
    5: 'lakh lakhs',
    6: 'm mn million millions millionen mio mln',
    7: 'crore crores',
    8: '億 亿 억',
    9: 'b bn billion billions mrd',
    12: 't tn trillion',
  }).flatMap(([power, words]) => words.split(' ').map((word) => [word, Number(power)] as const)),
);

/** By locale. A page can state any tag, so this is emptied when it has more than real pages would need. */
const known = new Map<string, Conventions | undefined>();
const MAX_KNOWN = 500;

function scalesOf(locale: string): Map<string, number> {
  const scales = new Map<string, number>();
  for (const compactDisplay of ['short', 'long'] as const) {
    const format = new Intl.NumberFormat(locale, { notation: 'compact', compactDisplay, numberingSystem: 'latn' });
    for (let power = 3; power <= 12; power++)
      // A word has different forms after one, a few, many and a fraction.
      for (const amount of [1, 2, 5, 1.5]) {
        const parts = format.formatToParts(amount * 10 ** power);
        const [word, more] = parts.filter(({ type }) => type === 'compact');
        if (word && !more && parts.find(({ type }) => type === 'integer')?.value === String(Math.floor(amount)))
          scales.set(word.value.toLowerCase().replace(/\.$/, ''), power);
      }
  }
  return scales;
}

function lookUp(language: string): Conventions | undefined {
  let locale: string | undefined;
  try {
    [locale] = Intl.NumberFormat.supportedLocalesOf(language.trim().replaceAll('_', '-'));
  } catch {
    return undefined;
  }
  if (!locale) return undefined;
  const decimalMark = new Intl.NumberFormat(locale, { numberingSystem: 'latn' }).format(1.5).includes(',') ? ',' : '.';
  return { decimalMark, scales: scalesOf(locale) };
}

/** Undefined unless the tag names a language that `Intl` knows. */
export function conventionsOf(language: string | undefined): Conventions | undefined {
  if (!language) return undefined;
  if (known.size >= MAX_KNOWN) known.clear();
  if (!known.has(language)) known.set(language, lookUp(language));
  return known.get(language);
}
