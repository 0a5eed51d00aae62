// A quick look at a page as it was served, for signs that scripts fill it in. It builds no tree, and takes linear time.
import { createHash } from 'node:crypto';
import { limits } from './limits.ts';

export interface Markup {
  /** The URL of each script that runs, or the start of its code. */
  readonly scripts: readonly string[];
  /** The elements that hold nothing, or only a word such as "Loading", each as its name and its class or id. */
  readonly placeholders: readonly string[];
  /** A digest of its scripts, and of the JSON, templates and `data-` attributes that they may read. */
  readonly inputs: string;
  /** Whether a reader would find next to nothing on it until its scripts have run. */
  readonly looksEmpty: boolean;
}

const TAG = /<(?:!--|[!?]|(\/?)([a-z][^\s/<>]*))/gi;
const RAW_TEXT = /^(?:script|style|noscript|template|title|textarea)$/;
const CONTENT = /^(?:img|picture|video|audio|iframe|frame|object|embed|input|select|textarea)$/;
const CONTAINER = /^(?:div|span|p|section|main|article|ul|ol|table|tbody|td|dd|b|strong|output|canvas)$|-/;
const RUNS = /^(?:|module|(?:text|application)\/(?:x-)?(?:java|ecma)script)$/i;
/** Where frameworks put an app. */
const MOUNT = /^(?:main|app-root|[a-z]+-app)\b|#(?:_*(?:root|app|next|nuxt|gatsby)|[a-z]+-(?:root|app)|svelte)$/i;
const WAITING = /\bloading\b|please wait|(?:enable|requires?|needs?|without) javascript/i;
/** The page is read as Latin-1, in which an ellipsis or a dash of UTF-8 is three characters. */
const FILLER = /^(?:[\s.\-_?]|&#?\w+;|\xe2\x80[\x93\x94\xa6])*(?:(?:loading|please wait)\b.{0,30})?$/i;
const LANDMARK = /^(?:h[1-6]|span)$/;

const attributePattern = (name: string): RegExp =>
  new RegExp(`\\s${name}\\s*=\\s*(?:"([^"]*)"|'([^']*)'|([^\\s>]*))`, 'i');
const ATTRIBUTES = {
  id: attributePattern('id'),
  class: attributePattern('class'),
  src: attributePattern('src'),
  type: attributePattern('type'),
  'http-equiv': attributePattern('http-equiv'),
};

function attribute(tag: string, name: keyof typeof ATTRIBUTES): string {
  const [, double, single, bare] = ATTRIBUTES[name].exec(tag) ?? [];
  return double ?? single ?? bare ?? '';
}

interface Tag {
  readonly name: string;
  readonly closes: boolean;
  readonly attributes: string;
  /** The text since the tag before. */
  readonly before: string;
  /** What an element such as a script holds. Its end tag is not given. */
  readonly raw?: string;
}

function* tagsOf(html: string): Generator<Tag> {
  const lower = html.toLowerCase();
  const find = (text: string, from: number): number => {
    const found = lower.indexOf(text, from);
    return found < 0 ? html.length : found;
  };
  let before = '';
  for (let at = 0; ; ) {
    TAG.lastIndex = at;
    const match = TAG.exec(html);
    before += html.slice(at, match?.index);
    if (!match) return yield { name: '', closes: true, attributes: '', before };
    const [start, slash, typed] = match;
    const from = match.index + start.length;
    at = start === '<!--' ? find('-->', from - 2) + 3 : find('>', from) + 1;
    if (!typed) continue;
    const tag = { name: typed.toLowerCase(), closes: slash === '/', attributes: html.slice(from, at - 1), before };
    before = '';
    if (tag.closes || !RAW_TEXT.test(tag.name)) yield tag;
    else {
      const end = find(`</${tag.name}`, at);
      yield { ...tag, raw: html.slice(at, end) };
      at = find('>', end) + 1;
    }
  }
}

/** A class belongs to a template, where an id may be one page's own. The id of an app's mount is always given. */
function placeholderOf({ name, attributes }: Tag): string | undefined {
  const [id, classes] = [attribute(attributes, 'id'), attribute(attributes, 'class')];
  if (id && (!classes || MOUNT.test(`#${id}`))) return `${name}#${id}`;
  return classes ? `${name}.${classes}` : MOUNT.test(name) || name.includes('-') ? name : undefined;
}

export function surveyMarkup(body: Buffer): Markup {
  const scripts: string[] = [];
  const placeholders: string[] = [];
  const inputs = createHash('sha1');
  let text = '';
  let hasContent = body.length > limits.surveyedBytes;
  let last: Tag | undefined;
  let isAfterEmptySpan = false;
  for (const tag of tagsOf(body.toString('latin1', 0, limits.surveyedBytes))) {
    const { name, closes, attributes, raw } = tag;
    const words = tag.before.trim();
    if (words && text.length < limits.shellText) text += `${words.replace(/\s+/g, ' ')} `;
    // An empty span before a heading is a target for links.
    if (isAfterEmptySpan && !closes && !words && LANDMARK.test(name)) placeholders.pop();
    const isHollow = closes && last?.name === name && CONTAINER.test(name) && words.length < 50 && FILLER.test(words);
    const placeholder = isHollow && last && placeholderOf(last);
    if (placeholder) placeholders.push(placeholder);
    isAfterEmptySpan = Boolean(placeholder) && name === 'span';
    if (raw === undefined) last = closes ? undefined : tag;
    if (closes) continue;
    if (raw !== undefined && name !== 'style' && name !== 'title') inputs.update(attribute(attributes, 'src') + raw);
    else if (attributes.includes(' data-')) inputs.update(attributes);
    if (name === 'script' && RUNS.test(attribute(attributes, 'type').trim()))
      scripts.push(attribute(attributes, 'src') || (raw ?? '').slice(0, 400));
    else if (name === 'body' && /\sonload\s*=/i.test(attributes)) scripts.push(attributes.slice(0, 400));
    hasContent ||= CONTENT.test(name) || (name === 'meta' && /refresh/i.test(attribute(attributes, 'http-equiv')));
  }
  const isWaiting = text.length < limits.noticeText && WAITING.test(text);
  const hasEmptyMount = text.length < limits.shellText && placeholders.some((each) => MOUNT.test(each));
  const looksEmpty = scripts.length > 0 && ((!text && !hasContent) || isWaiting || hasEmptyMount);
  return { scripts, placeholders, inputs: inputs.digest('base64url').slice(0, 16), looksEmpty };
}
