// A page belongs to the sites with the narrowest area that holds it, so a site's rules and limits may miss pages that it
// crawls. These notes warn the user of that.
import { analyserName } from '@webtable/content';
import { limits } from '../limits.ts';
import { type Site, sameRetention, startOf, widthOf } from '../schema/site.ts';
import { AreaIndex } from './area-index.ts';

const NO_RULES = analyserName({});

const hasRules = ({ rules }: Site): boolean => analyserName(rules) !== NO_RULES;

/** Which of a site's settings the other lacks: its rules, its limits, or both. */
function settingsBeyond(site: Site, other: Site): string {
  const rules = hasRules(site) && analyserName(site.rules) !== analyserName(other.rules);
  return [rules && 'rules', site.retention && !sameRetention(site.retention, other.retention) && 'limits']
    .filter(Boolean)
    .join(' and ');
}

function noteOf(site: Site, other: Site, equal: boolean): string | undefined {
  const what = equal ? settingsBeyond(other, site) : settingsBeyond(site, other);
  if (!what) return undefined;
  return equal
    ? `${site.seed} shares its pages with ${other.seed}, whose ${what} apply to them too.`
    : `The ${what} of ${site.seed} do not apply to the pages of ${other.seed}, which is a narrower site. Set them there too, or forget that site.${what === 'limits' ? '' : ' A rule for the whole host (--whole-host) covers both.'}`;
}

/** Sentences that say where some sites' rules and limits do not hold, or are not the only ones. */
export function overlapNotes(asked: readonly Site[], stored: readonly Site[]): string[] {
  const notes = new Set<string>();
  const index = new AreaIndex<{ site: Site; width: number }>();
  for (const site of asked) {
    for (const area of site.areas) index.add(area, { site, width: widthOf(area) });
    if ((site.settings as { scope?: string }).scope === 'any' && (hasRules(site) || site.retention))
      notes.add(
        `The rules and limits of ${site.seed} apply to its own host, and not to the others that its crawl reaches.`,
      );
  }
  // Only a site with settings of its own, or one within such a site, can make a note.
  if (!asked.some((site) => hasRules(site) || site.retention))
    stored = stored.filter((site) => hasRules(site) || site.retention);
  for (const other of stored)
    for (const area of other.areas)
      for (const { site, width } of index.all(startOf(area))) {
        const note = site.seed !== other.seed && width >= widthOf(area) && noteOf(site, other, width === widthOf(area));
        if (note) notes.add(note);
        if (notes.size >= limits.namedPages) return [...notes];
      }
  return [...notes];
}
