// Replayers such as pywb send a revisit's HTTP head as it stands, so a 304 there shows as a blank page. The head is
// that of the page which the 304 vouched for, and two fields of the record say what the server really sent.
import { type Headers, header } from '../model.ts';

export function notModifiedFields(sent: Headers): Record<string, string | undefined> {
  const names = [...new Set(sent.map(([name]) => name))].join(' ');
  return { 'Webtable-Visit': 'not-modified', 'Webtable-Visit-Headers': names || undefined };
}

/** The status and headers of the 304 that a revisit stands for, or undefined if it stands for none. */
export function notModifiedIn(fields: Headers, head: Headers): { status: number; headers: Headers } | undefined {
  if (header(fields, 'webtable-visit') !== 'not-modified') return undefined;
  const names = new Set(header(fields, 'webtable-visit-headers')?.split(' '));
  return { status: 304, headers: head.filter(([name]) => names.has(name)) };
}
