// URLs as people read them. They are stored with escapes and Punycode, and links keep that form.
import { isUtf8 } from 'node:buffer';
import { domainToUnicode } from 'node:url';

/** What may be shown in place of its escapes. Controls, spaces and the look-alikes of a slash are not among them. */
const VISIBLE = /(?!\p{Default_Ignorable_Code_Point})[\p{L}\p{M}\p{N}\p{Pd}\p{Extended_Pictographic}’、・「」]/u;
const ESCAPES_BEYOND_ASCII = /(?:%[89a-f][\da-f])+/gi;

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

/** Bytes in another encoding than UTF-8 stay as they are. */
function readableText(escapes: string): string {
  const bytes = Buffer.from(escapes.replaceAll('%', ''), 'hex');
  if (!isUtf8(bytes)) return escapes;
  return bytes.toString().replace(/./gsu, (each) => (VISIBLE.test(each) ? each : encodeURIComponent(each)));
}

/** A URL, a host or a path with its letters beyond ASCII. Whatever could make it pass for another stays escaped. */
export function readableUrl(url: string): string {
  return url
    .replace(/^(?:https?:\/\/)?[^/?#]*/, (host) => host.replace(/(?<![\w-])xn--[a-z\d-]+/g, readableLabel))
    .replace(ESCAPES_BEYOND_ASCII, readableText);
}

/** A readable URL without its scheme. */
export const shortUrl = (url: string): string => readableUrl(url).replace(/^https?:\/\//, '');

/** Each part that is beyond ASCII is isolated, so that right-to-left words cannot change the order of the parts. */
export function Url({ url, full }: { url: string; full?: boolean }) {
  const parts = (full ? readableUrl(url) : shortUrl(url)).split(/([/?&=#.:])/);
  return <bdi dir="ltr">{parts.map((part) => (/\P{ASCII}/u.test(part) ? <bdi>{part}</bdi> : part))}</bdi>;
}
