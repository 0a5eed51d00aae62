import { decodeText } from '../http/charsets.ts';
import { limits } from '../limits.ts';
import { tidy } from '../links/link-collector.ts';
import { type Reading, readPlainText } from '../reading.ts';
import type { Rules } from '../rules.ts';
import { elementsIn, textIn, type XmlElement, xmlTree } from '../xml/xml-tree.ts';
import { docxParts } from './docx-parts.ts';
import { wordLines } from './word-lines.ts';

const TEXT_PARTS = ['header', 'document', 'footnotes', 'endnotes', 'footer'];

function childrenOf(part: Buffer | undefined): XmlElement[] {
  const root = part && xmlTree(decodeText(part));
  return root ? elementsIn(root) : [];
}

/** Its text, pictures and the targets of its links count. Undefined if it cannot be read as a Word document. */
export async function readDocx(body: Buffer, rules: Rules): Promise<Reading | undefined> {
  const { xml, media } = (await docxParts(body)) ?? {};
  if (!xml || !media) return undefined;
  const named = (pattern: RegExp): Buffer[] => [...xml].flatMap(([name, part]) => (pattern.test(name) ? [part] : []));
  const texts: string[] = [];
  for (const kind of TEXT_PARTS) {
    const parts = named(new RegExp(`^word/${kind}\\d*\\.xml$`)).map((part) => wordLines(decodeText(part))?.join('\n'));
    if (parts.includes(undefined)) return undefined;
    // Sections repeat their headers and footers, and a save may number those parts anew.
    texts.push([...new Set(parts)].sort().join('\n'));
  }
  const reading = readPlainText(texts.join('\n').toWellFormed(), rules);
  const links = named(/\.rels$/)
    .flatMap(childrenOf)
    .flatMap(({ attributes: { Type, Target } }) => (Type?.endsWith('/hyperlink') && Target ? [Target] : []));
  const title = childrenOf(xml.get('docProps/core.xml')).find(({ name }) => name === 'dc:title');
  const watched = { links: [...new Set(links)].sort(), images: [] };
  return {
    ...reading,
    title: (title && tidy(textIn(title).toWellFormed(), limits.titleChars)) || undefined,
    watched,
    noticed: [...reading.noticed, watched.links.join(' '), media.join(' ')],
  };
}
