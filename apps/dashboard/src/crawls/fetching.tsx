// The fields that say what a site's crawls fetch, and how.
import { invalid, quote } from '@webtable/content/input';
import {
  checkSettings,
  flagsOf,
  SCOPES,
  type Scope,
  SETTING_NAMES,
  type ShownSite,
  type StoredSettings,
} from '@webtable/crawler';
import type { SiteEdit } from '@webtable/service';
import { Card } from '../components/index.ts';
import { blaming, oneOf, optional, readParams } from '../shell/params.ts';
import { count, Field, lines, type Typed } from './fields.tsx';

export const SCOPE_LABELS: Readonly<Record<Scope, string>> = {
  page: 'Just the page',
  prefix: 'Its folder',
  host: 'Its host',
  domain: 'Its domain',
  any: 'Any site',
};

export const REACH = { scope: optional(oneOf(...SCOPES)), maxPages: count(1), maxDepth: count(0) };
const EDITED = { ...REACH, include: optional(lines), exclude: optional(lines) };

/** The command line sets these, and the form shows and clears them. */
const OTHERS = [...SETTING_NAMES.filter((name) => !(name in EDITED)), 'routes', 'webhook', 'keepParams'] as const;
type Other = (typeof OTHERS)[number];

export const FETCHING_FIELDS = [...Object.keys(EDITED), 'clear'];

function shown(site: ShownSite, name: Other): string | undefined {
  if (name === 'routes') return site.routes?.map((route) => site.seed + route).join(' ');
  if (name === 'webhook') return site.webhook && `--webhook ${site.webhook}/…`;
  if (name === 'keepParams') return site.rules.keepParams?.map((param) => `--keep-param ${param}`).join(' ');
  return flagsOf(site, name);
}

export const typedFetching = ({ scope, maxPages, maxDepth, include, exclude }: ShownSite): Typed => ({
  scope,
  maxPages: maxPages?.toString(),
  maxDepth: maxDepth?.toString(),
  include: include?.join('\n'),
  exclude: exclude?.join('\n'),
});

function readCleared(value: string | undefined): Other[] {
  const other = lines(value).find((name) => !OTHERS.includes(name as Other));
  if (other !== undefined) throw invalid(`${quote(other)} is not one of: ${OTHERS.join(', ')}.`);
  return lines(value) as Other[];
}

/** Only what was sent. An empty field clears its setting, and so does its name in `clear`. */
export function readFetching(sent: Typed): Pick<SiteEdit, 'settings' | 'rules'> {
  const edited = Object.entries(readParams(EDITED, sent)).filter(([name]) => sent[name] !== undefined);
  for (const [name, value] of edited) blaming(name, () => checkSettings({ [name]: value }));
  const { clear } = readParams({ clear: readCleared }, sent);
  const cleared = clear.filter((name) => name !== 'keepParams').map((name) => [name, undefined]);
  const settings: StoredSettings = Object.fromEntries([...edited, ...cleared]);
  return { settings, rules: clear.includes('keepParams') ? { keepParams: [] } : {} };
}

/** With `mayKeep`, the first choice leaves what is stored as it is. */
export function ScopeField({ typed, mayKeep }: { typed: Typed; mayKeep?: boolean }) {
  return (
    <label class="field">
      Follow links within
      <select name="scope">
        {mayKeep && <option value="">Its folder, or as stored</option>}
        {SCOPES.map((scope) => (
          <option value={scope} selected={typed.scope === scope}>
            {SCOPE_LABELS[scope]}
          </option>
        ))}
      </select>
    </label>
  );
}

export function LimitFields({ typed }: { typed: Typed }) {
  const shared = { typed, placeholder: 'No limit', hint: 'Holds for later crawls too.' };
  return (
    <>
      <Field name="maxPages" label="Most pages" {...shared} />
      <Field name="maxDepth" label="Most links deep" {...shared} />
    </>
  );
}

export function FetchingFields({ typed }: { typed: Typed }) {
  const globs = { typed, rows: 2, hint: 'A pattern for the whole URL on each line, in which * crosses slashes.' };
  return (
    <div class="crawl-form">
      <div class="fields">
        <ScopeField typed={typed} />
        <LimitFields typed={typed} />
      </div>
      <div class="fields">
        <Field name="include" label="Follow only these URLs" placeholder="*/docs/*" {...globs} />
        <Field name="exclude" label="Fetch none of these URLs" placeholder="*/private/*" {...globs} />
      </div>
    </div>
  );
}

export function OtherSettings({ site, typed }: { site: ShownSite; typed: Typed }) {
  const stored = OTHERS.filter((name) => shown(site, name));
  if (stored.length === 0 && !site.needsCredentials) return null;
  return (
    <Card title="Set on the command line" aside={stored.length > 0 && 'Tick those to clear'}>
      <div class="crawl-form">
        {stored.map((name) => (
          <label class="toolbar">
            <input type="checkbox" name="clear" value={name} checked={lines(typed.clear).includes(name)} />
            <code class="flag">{shown(site, name)}</code>
          </label>
        ))}
        {site.needsCredentials && (
          <p>It is crawled only with its credentials, which are not stored. To end that, forget the site.</p>
        )}
      </div>
    </Card>
  );
}
