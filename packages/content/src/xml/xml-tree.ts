import { parseXml } from './parse-xml.ts';

export interface XmlElement {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string>>;
  readonly children: (XmlElement | string)[];
}

/** The root element. Undefined if there is none, or the document is nested too deeply. */
export function xmlTree(xml: string): XmlElement | undefined {
  const document: XmlElement = { name: '', attributes: {}, children: [] };
  const open = [document];
  const whole = parseXml(xml, {
    onopentag(name, attributes) {
      const element = { name, attributes, children: [] };
      open.at(-1)?.children.push(element);
      open.push(element);
    },
    ontext(text) {
      const { children } = open.at(-1) as XmlElement;
      // The parser gives each entity apart from the text around it.
      if (typeof children.at(-1) === 'string') children[children.length - 1] += text;
      else children.push(text);
    },
    onclosetag: () => open.pop(),
  });
  return whole ? elementsIn(document)[0] : undefined;
}

export const elementsIn = ({ children }: XmlElement): XmlElement[] =>
  children.filter((child) => typeof child !== 'string');

export const textIn = (node: XmlElement | string): string =>
  typeof node === 'string' ? node : node.children.map(textIn).join('');
