// URLs as people read them. They are stored with escapes and Punycode, and links keep that form.
import { domainToUnicode } from 'node:url';

/** What may be shown in place of its escapes. Controls, spaces and the look-alikes of a slash are not among them. */
const VISIBLE = /(?!\p{Default_Ignorable_Code_Point})[\p{L}\p{M}\p{N}\p{Pd}\p{Extended_Pictographic}’、・「」]/u;
const ESCAPED_CHARACTER = /%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}|%f[0-4](?:%[89ab][\da-f]){3}/gi;

const SCRIPTS = 'Arabic Armenian Bengali Cyrillic Devanagari Georgian Greek Hebrew Tamil Thai'.split(' ');

/** A host's label is shown in its letters only if it keeps to one way of writing, as browsers ask. */
const ALPHABETS = [
  'a-zß-öø-įĵ-ķĺ-žơưșțḀ-ỹ',
  'a-z\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}ー',
  ...SCRIPTS.map((script) => `\\p{sc=${script}}`),
].map((letters) => new RegExp(`^[${letters}\\d-]+$`, 'u'));

/** Cyrillic, Greek and Armenian letters that pass for Latin ones. */
const LOOKS_LATIN = /^[асԁеһіјӏорԛѕԝхуъьԍѵαικνορτυχγϲϳօոսհզց\d-]+$/u;

function readableLabel(label: string): string {
  const letters = domainToUnicode(label);
  return ALPHABETS.some((alphabet) => alphabet.test(letters)) && !LOOKS_LATIN.test(letters) ? letters : label;
}

function readableCharacter(escapes: string): string {
  const character = Buffer.from(escapes.replaceAll('%', ''), 'hex').toString();
  return VISIBLE.test(character) ? character : escapes;
}

/** A URL, a host or a path with its letters beyond ASCII. Whatever could make it pass for another stays escaped. */
export function readableUrl(url: string): string {
  return url
    .replace(/^(?:https?:\/\/)?[^/?#]*/, (host) => host.replace(/(?<![\w-])xn--[a-z\d-]+/g, readableLabel))
    .replace(ESCAPED_CHARACTER, readableCharacter);
}

/** A readable URL without its scheme. */
export const shortUrl = (url: string): string => readableUrl(url).replace(/^https?:\/\//, '');

/** Each part that is beyond ASCII is isolated, so that right-to-left words cannot change the order of the parts. */
export function Url({ url, full }: { url: string; full?: boolean }) {
  const parts = (full ? readableUrl(url) : shortUrl(url)).split(/([/?&=#.:])/);
  return <bdi dir="ltr">{parts.map((part) => (/\P{ASCII}/u.test(part) ? <bdi>{part}</bdi> : part))}</bdi>;
}
