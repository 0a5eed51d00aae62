// The "Name: value" lines that head both a WARC record and an HTTP message. A value is bytes, one to a character.
import type { Headers } from '@webtable/content/http';

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;

/** `trim` would also take the byte A0, with which many letters end in UTF-8. */
function trimSpaces(text: string): string {
  const isSpace = (index: number): boolean => ' \t\r\n'.includes(text[index] as string);
  let [start, end] = [0, text.length];
  while (start < end && isSpace(start)) start++;
  while (start < end && isSpace(end - 1)) end--;
  return text.slice(start, end);
}

/** A value as bytes. One with a character that is no byte has been decoded, and goes back to UTF-8. */
export function asBytes(value: string): string {
  return /[^\0-\xff]/.test(value) ? Buffer.from(value).toString('latin1') : value;
}

/** Joins folded lines, and leaves out those that are no field. */
export function parseFields(lines: readonly string[]): Headers {
  const fields: [name: string, value: string][] = [];
  for (const line of lines) {
    const [colon, last] = [line.indexOf(':'), fields.at(-1)];
    const name = line.slice(0, Math.max(colon, 0)).trim();
    if (last && /^[ \t]/.test(line)) last[1] += `${last[1] && ' '}${trimSpaces(line)}`;
    else if (TOKEN.test(name)) fields.push([name.toLowerCase(), trimSpaces(line.slice(colon + 1))]);
  }
  return fields;
}

/** With a first line it is a whole header, which an empty line ends. No name or value can start another line. */
export function formatFields(fields: Headers, firstLine?: string): Buffer {
  const lines = fields
    .filter(([name]) => TOKEN.test(name))
    .map(([name, value]) => `${name}: ${asBytes(value).replace(/[\0\r\n]/g, ' ')}\r\n`)
    .join('');
  return Buffer.from(firstLine === undefined ? lines : `${firstLine}\r\n${lines}\r\n`, 'latin1');
}
