// Reads HTML as cheerio's parser does, several times as fast: it jumps from tag to tag, and makes strings only of the
// attributes that analysis looks at. A differential test holds it to cheerio's answers.
import { decodeHTML, decodeHTMLAttribute } from 'entities';
import { type Element, elementNamed, RAW_TEXT, READ_ATTRIBUTES } from './elements.ts';
import { type Listener, NO_ATTRIBUTES, OpenElements } from './open-elements.ts';

const code = (character: string): number => character.charCodeAt(0);
const [SLASH, GREATER, EQUALS, BANG, QUESTION, QUOTE, APOSTROPHE] = Array.from('/>=!?"\'', code);
const RAW_TEXT_ENDS = new Map(Array.from(RAW_TEXT, (name) => [name, new RegExp(`</${name}[ \\t\\n\\f\\r>]`, 'gi')]));
const WANTED = new Map(READ_ATTRIBUTES.map((name) => [name, name]));

const isSpace = (unit: number): boolean =>
  unit <= 32 && (unit === 32 || unit === 10 || unit === 9 || unit === 13 || unit === 12);
const isLetter = (unit: number): boolean => (unit | 32) >= 97 && (unit | 32) <= 122;
const endsName = (unit: number): boolean => unit === GREATER || unit === SLASH || isSpace(unit);

/** Each method takes where something starts, and returns where it ends. One that is never closed ends with the page. */
class Scanner {
  readonly #html: string;
  readonly #listener: Listener;
  readonly #open: OpenElements;
  /** The first `&` at or after the last text that was read, or the page's length. */
  #ampersand = -1;

  constructor(html: string, listener: Listener) {
    this.#html = html;
    this.#listener = listener;
    this.#open = new OpenElements(listener);
  }

  run(): void {
    const html = this.#html;
    let textStart = 0;
    for (let at = html.indexOf('<'); at >= 0 && at + 1 < html.length; at = html.indexOf('<', at)) {
      const next = html.charCodeAt(at + 1);
      if (!isLetter(next) && next !== SLASH && next !== BANG && next !== QUESTION) {
        at++;
        continue;
      }
      this.#text(textStart, at);
      if (next === SLASH) at = this.#endTag(at);
      else at = isLetter(next) ? this.#startTag(at + 1) : this.#comment(at);
      textStart = at;
    }
    this.#text(textStart, html.length);
    this.#open.end();
  }

  #text(start: number, end: number): void {
    if (start >= end) return;
    if (this.#ampersand < start) this.#ampersand = this.#find('&', start);
    const text = this.#html.slice(start, end);
    this.#listener.text(this.#ampersand < end ? decodeHTML(text) : text);
  }

  #find(text: string, from: number): number {
    const at = this.#html.indexOf(text, from);
    return at < 0 ? this.#html.length : at;
  }

  #skipSpace(from: number): number {
    const html = this.#html;
    let at = from;
    while (at < html.length && isSpace(html.charCodeAt(at))) at++;
    return at;
  }

  /** To the end of an end tag's name, or of a value without quotes. */
  #skipWord(from: number): number {
    const html = this.#html;
    let at = from;
    while (at < html.length && html.charCodeAt(at) !== GREATER && !isSpace(html.charCodeAt(at))) at++;
    return at;
  }

  /** Declarations, instructions and CDATA are passed over like comments. */
  #comment(start: number): number {
    if (this.#html.startsWith('<!--', start)) return this.#find('-->', start + 2) + 3;
    if (this.#html.startsWith('<![CDATA[', start)) return this.#find(']]>', start + 9) + 3;
    return this.#find('>', start + 2) + 1;
  }

  #endTag(start: number): number {
    const html = this.#html;
    const nameStart = this.#skipSpace(start + 2);
    const nameEnd = this.#skipWord(nameStart);
    if (nameEnd === html.length) return nameEnd;
    if (isLetter(html.charCodeAt(nameStart))) {
      const name = html.slice(nameStart, nameEnd);
      const { innermost } = this.#open;
      this.#open.endTag(innermost?.name === name ? innermost : elementNamed(name));
    }
    return (html.charCodeAt(nameEnd) === GREATER ? nameEnd : this.#find('>', nameEnd)) + 1;
  }

  #startTag(start: number): number {
    const html = this.#html;
    let at = start + 1;
    while (at < html.length && !endsName(html.charCodeAt(at))) at++;
    if (at === html.length) return at;
    const element = elementNamed(html.slice(start, at));
    this.#open.makeWayFor(element);
    let attributes: Record<string, string | undefined> | undefined;
    for (let slash = false; at < html.length; ) {
      const unit = html.charCodeAt(at);
      if (unit === GREATER) {
        this.#open.startTag(element, attributes ?? NO_ATTRIBUTES, slash);
        return element.isRawText && !slash ? this.#rawText(element, at + 1) : at + 1;
      }
      if (unit === SLASH || isSpace(unit)) {
        slash ||= unit === SLASH;
        at++;
        continue;
      }
      slash = false;
      const nameStart = at++;
      while (at < html.length && html.charCodeAt(at) !== EQUALS && !endsName(html.charCodeAt(at))) at++;
      const name =
        element.hasReadAttributes || mayHide(unit, at - nameStart)
          ? WANTED.get(html.slice(nameStart, at).toLowerCase())
          : undefined;
      at = this.#skipSpace(at);
      let valueStart = at;
      let valueEnd = at;
      if (at < html.length && html.charCodeAt(at) === EQUALS) {
        at = this.#skipSpace(at + 1);
        const quote = at < html.length ? html.charCodeAt(at) : 0;
        const quoted = quote === QUOTE || quote === APOSTROPHE;
        valueStart = quoted ? at + 1 : at;
        valueEnd = quoted ? this.#find(quote === QUOTE ? '"' : "'", valueStart) : this.#skipWord(at);
        at = quoted ? valueEnd + 1 : valueEnd;
      }
      if (name === undefined) continue;
      const value = html.slice(valueStart, valueEnd);
      attributes ??= { ...NO_ATTRIBUTES };
      attributes[name] ??= value.includes('&') ? decodeHTMLAttribute(value) : value;
    }
    return at;
  }

  #rawText({ name }: Element, start: number): number {
    const pattern = RAW_TEXT_ENDS.get(name) as RegExp;
    pattern.lastIndex = start;
    const end = pattern.exec(this.#html)?.index ?? this.#html.length;
    if (name === 'title') this.#text(start, end);
    else if (start < end) this.#listener.text(this.#html.slice(start, end));
    return end;
  }
}

/** Whether an attribute's first letter and length are those of `style` or `hidden`. */
function mayHide(first: number, length: number): boolean {
  return length === 5 ? (first | 32) === 115 : length === 6 && (first | 32) === 104;
}

export function scanHtml(html: string, listener: Listener): void {
  new Scanner(html, listener).run();
}
