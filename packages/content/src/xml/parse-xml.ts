import { type Handler, Parser } from 'htmlparser2';
import { limits } from '../limits.ts';

export type XmlHandler = Partial<Pick<Handler, 'onopentag' | 'ontext' | 'onclosetag'>>;

/**
 * Reads XML that need not be well formed. Entities that it declares are not expanded. Each tag costs the parser time in
 * proportion to its depth, so reading stops at an element that is nested too deeply, and the result is then false.
 */
export function parseXml(xml: string, handler: XmlHandler): boolean {
  let [depth, whole] = [0, true];
  const parser = new Parser(
    {
      onopentag(name, attributes, isImplied) {
        whole &&= ++depth <= limits.elementDepth;
        if (whole) handler.onopentag?.(name, attributes, isImplied);
        else parser.pause();
      },
      ontext: (text) => handler.ontext?.(text),
      onclosetag(name, isImplied) {
        depth--;
        if (whole) handler.onclosetag?.(name, isImplied);
      },
    },
    { xmlMode: true },
  );
  parser.end(xml);
  return whole;
}

/** An element's or an attribute's name without its prefix. */
export const localName = (name: string): string => name.slice(name.indexOf(':') + 1);
