// From what a person asks for to the alert that is stored. No error repeats a URL, since its path is a secret.
import { createHash } from 'node:crypto';
import { unescape as unescapeText } from 'node:querystring';
import { invalid, quote } from '@webtable/content/input';
import { parseNumber } from '@webtable/content/values';
import { type Alert, type AlertFilter, TARGET_KINDS, type TargetKind } from '../schema/alerts.ts';
import { rangesUnder } from '../schema/site.ts';
import { limits } from './limits.ts';

export interface AlertRequest extends AlertFilter, Pick<Alert, 'digest' | 'dashboard'> {
  /** An http or https URL, or `mailto:` and addresses with commas between them. */
  readonly target: string;
  /** By default it is known from the target's host, or else `json`. */
  readonly as?: TargetKind;
}

/** The time of day of a digest for which none is named. */
export const DIGEST_TIME = '08:00';

const KNOWN_HOSTS: readonly (readonly [RegExp, TargetKind])[] = [
  [/^hooks\.slack(?:-gov)?\.com$/, 'slack'],
  [/(?:^|\.)discord(?:app)?\.com$/, 'discord'],
  [/\.(?:logic\.azure|api\.powerplatform|webhook\.office)\.com$/, 'teams'],
  [/^ntfy\./, 'ntfy'],
];

const MAIL_ADDRESS = /^[^\s\p{C}@<>()[\]\\,;:"?]+@[\p{L}\p{N}.-]+$/u;

export const digestOf = (text: string, length: number): string =>
  createHash('sha256').update(text).digest('hex').slice(0, length);

export const recipientsOf = (address: string): string[] => address.slice('mailto:'.length).split(',');

export const isNarrowed = ({ appears, vanishes, field }: AlertFilter): boolean =>
  (appears ?? vanishes ?? field) !== undefined;

function readMailTarget(typed: string): string {
  const recipients = typed.split(',').map((each) => unescapeText(each).trim());
  if (recipients.length > limits.recipients)
    throw invalid(`An alert can go to at most ${limits.recipients} addresses.`);
  const wrong = recipients.find((each) => !MAIL_ADDRESS.test(each));
  if (wrong !== undefined)
    throw invalid(`${quote(wrong)} is not a mail address. Write the target as mailto:name@example.org.`);
  return `mailto:${recipients.join(',')}`;
}

/** A target's whole address, in one spelling. */
export function readTarget(given: string): string {
  const typed = given.trim();
  if (typed.length > limits.targetChars) throw invalid(`The target is longer than ${limits.targetChars} characters.`);
  if (/^mailto:/i.test(typed) || /^[^:/]+@[^:/]+$/.test(typed)) return readMailTarget(typed.replace(/^mailto:/i, ''));
  const url = URL.parse(typed);
  if (!url || !/^https?:$/.test(url.protocol))
    throw invalid('The target must be a URL that starts with https:// or http://, or mailto: and an address.');
  return url.href;
}

function kindOf(url: URL, as: TargetKind | undefined): TargetKind {
  if (as !== undefined && !TARGET_KINDS.includes(as))
    throw invalid(`${quote(String(as))} is not a kind of target. The kinds are: ${TARGET_KINDS.join(', ')}.`);
  if (url.protocol === 'mailto:') {
    if (as && as !== 'mail') throw invalid(`A mail address cannot be sent to as ${as}. Leave the kind out.`);
    return 'mail';
  }
  if (as === 'mail') throw invalid('Mail needs a target such as mailto:name@example.org.');
  const kind = as ?? KNOWN_HOSTS.find(([pattern]) => pattern.test(url.hostname))?.[1] ?? 'json';
  if (kind === 'ntfy' && !/\/[\w-]{1,64}$/.test(url.pathname))
    throw invalid('An ntfy target must end with its topic, as in https://ntfy.sh/TOPIC.');
  return kind;
}

function readPhrase(typed: string | undefined): string | undefined {
  const phrase = typed?.replace(/\s+/g, ' ').trim();
  if (phrase === '') throw invalid('The phrase is empty.');
  if (phrase && phrase.length > limits.phraseChars)
    throw invalid(`The phrase is longer than ${limits.phraseChars} characters.`);
  return phrase;
}

/** A value for a field to cross, as a person types it. */
export function readBound(typed: string): number {
  const [, whole, fraction] = /^\D*([1-9]\d{0,2})[.,](\d{3})\D*$/.exec(typed) ?? [];
  if (whole && fraction && parseNumber(typed) === undefined) {
    const sign = /[-−]/.test(typed) ? '-' : '';
    const decimal = fraction.endsWith('0') ? Number(`${whole}.${fraction}`) : `${whole}.${fraction}0`;
    throw invalid(`${quote(typed)} can be read in two ways. Write ${sign}${whole}${fraction} or ${sign}${decimal}.`);
  }
  const bound = /^-?\d*\.?\d+$/.test(typed.trim()) ? Number(typed) : parseNumber(typed);
  if (bound === undefined) throw invalid(`${quote(typed)} is not a number.`);
  return bound;
}

function readFilter({ under, minor, appears, vanishes, field, above, below }: AlertFilter): AlertFilter {
  if (under !== undefined) rangesUnder(under);
  if (field?.trim() === '' || field?.includes('='))
    throw invalid('An alert takes the name of a field, such as price. Define it with: webtable rules SITE --field');
  for (const bound of [above, below]) {
    if (bound === undefined) continue;
    if (!Number.isFinite(bound)) throw invalid(`${bound} is not a number that a field can cross.`);
    if (field === undefined) throw invalid('A value to go above or below needs the name of a field.');
  }
  const phrases = { appears: readPhrase(appears), vanishes: readPhrase(vanishes) };
  const conditions = { ...phrases, field: field?.trim(), above, below };
  // A condition is tested on every version, whatever its weight.
  return { under: under?.trim(), minor: (minor && !isNarrowed(conditions)) || undefined, ...conditions };
}

function readTimeOfDay(typed: string): string {
  const [, hour, minute = '00'] = /^([01]?\d|2[0-3])(?::([0-5]\d))?$/.exec(typed.trim()) ?? [];
  if (hour === undefined) throw invalid(`${quote(typed)} is not a time of day for the digest, such as 08:00.`);
  return `${hour.padStart(2, '0')}:${minute}`;
}

/** Ends with a slash. A password or a token in it is left out, since everyone who gets a message would have it. */
export function readDashboardAddress(typed: string): string {
  const url = URL.parse(typed.trim());
  if (!url || !/^https?:$/.test(url.protocol))
    throw invalid("The dashboard's address must be a URL, such as https://watch.example.org/.");
  return `${url.origin}${url.pathname.replace(/\/?$/, '/')}`;
}

/** Throws `INVALID_ARGUMENT`. The same request always gives the same id, whatever its dashboard. */
export function defineAlert(request: AlertRequest): { alert: Omit<Alert, 'addedAt'>; address: string } {
  const address = readTarget(request.target);
  const url = new URL(address);
  const as = kindOf(url, request.as);
  const digest = request.digest === undefined ? undefined : readTimeOfDay(request.digest);
  const settings = { as, ...readFilter(request), digest };
  const dashboard = request.dashboard === undefined ? undefined : readDashboardAddress(request.dashboard);
  const id = digestOf(JSON.stringify([address, settings]), 8);
  return { alert: { id, target: as === 'mail' ? address : url.origin, ...settings, dashboard }, address };
}

/** What an alert is for, as the end of a sentence: "major changes under example.org". */
export function describeAlert(alert: AlertFilter & Pick<Alert, 'digest'>): string {
  const { under, minor, appears, vanishes, field, above, below, digest } = alert;
  const conditions = [
    appears !== undefined && `"${appears}" appearing`,
    vanishes !== undefined && `"${vanishes}" vanishing`,
    above !== undefined && `${field} going above ${above}`,
    below !== undefined && `${field} going below ${below}`,
    field !== undefined && (above ?? below) === undefined && `a new value of ${field}`,
  ].filter(Boolean);
  const what = conditions.join(' or ') || (minor ? 'all changes' : 'major changes');
  return `${what} ${under ? `under ${under}` : 'on every site'}${digest ? `, daily at ${digest} UTC` : ''}`;
}

/** Throws what adding the alert would, and gives its kind of target. */
export const checkAlert = (request: AlertRequest): TargetKind => defineAlert(request).alert.as;
