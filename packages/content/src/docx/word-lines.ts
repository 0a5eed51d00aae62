// The text of one part of a Word document (ECMA-376, WordprocessingML), with its tracked changes accepted.
import { tidy } from '../links/link-collector.ts';
import { localName, parseXml } from '../xml/parse-xml.ts';
import { limits } from './limits.ts';

/** What was deleted or moved away, the formats that it had before, and the second copy of a text box. */
const SKIPPED = /^(?:del|moveFrom|\w+PrChange|Fallback|tabs|rt)$/;
const CHARACTERS = new Map([
  ['tab', ' '],
  ['ptab', ' '],
  ['br', '\n'],
  ['cr', '\n'],
  ['noBreakHyphen', '-'],
]);

interface Row {
  readonly cells: string[];
  deleted?: true;
}

/** Undefined if the part is nested too deeply. */
export function wordLines(xml: string): string[] | undefined {
  const open: string[] = [];
  /** The text of the part so far, and that of each cell that is open. */
  const texts = [''];
  const rows: Row[] = [];
  /** While elements are being skipped, the depth of the outermost. */
  let skipped: number | undefined;
  let [isHidden, joinsNext, span] = [false, false, [1]];
  const write = (text: string): void => {
    texts[texts.length - 1] += text;
  };
  const emptyCells = (count: number): string[] => Array(Math.max(0, Math.min(count, limits.columns) | 0)).fill('');

  const start = (name: string, value: string | undefined): void => {
    const [grandparent, parent] = [open.at(-3), open.at(-2)];
    if (name === 'del' || name === 'moveFrom') {
      if (parent === 'trPr' && rows.length > 0) (rows.at(-1) as Row).deleted = true;
      if (parent === 'rPr' && grandparent === 'pPr') joinsNext = true;
    }
    if (SKIPPED.test(name)) skipped = open.length;
    else if (name === 'r') isHidden = false;
    else if (name === 'vanish' && grandparent === 'r') isHidden = !/^(?:0|false|off)$/.test(value ?? '');
    else if (name === 'txbxContent') write('\n');
    else if (name === 'tr') rows.push({ cells: [] });
    else if (name === 'gridBefore') rows.at(-1)?.cells.push(...emptyCells(Number(value)));
    else if (name === 'gridSpan') span[span.length - 1] = Number(value);
    else if (name === 'tc') {
      texts.push('');
      span.push(1);
    } else if (parent === 'r' && !isHidden) write(CHARACTERS.get(name) ?? '');
  };

  const end = (name: string | undefined): void => {
    if (name === 'p') {
      if (!joinsNext) write('\n');
      joinsNext = false;
    } else if (name === 'tc') {
      const [text, columns] = [tidy(texts.pop() as string), span.pop() as number];
      rows.at(-1)?.cells.push(text, ...emptyCells(columns - 1));
    } else if (name === 'tr') {
      const { cells, deleted } = rows.pop() as Row;
      if (!deleted && cells.some(Boolean)) write(`\n${cells.join(' | ')}\n`);
    }
  };

  const whole = parseXml(xml, {
    onopentag(tag, attributes) {
      open.push(localName(tag));
      if (skipped === undefined) start(localName(tag), attributes[tag.replace(/[^:]*$/, 'val')]);
    },
    ontext(text) {
      if (skipped === undefined && !isHidden && open.at(-1) === 't') write(text.replace(/[\r\n]/g, ' '));
    },
    onclosetag() {
      if (skipped === undefined) end(open.at(-1));
      else if (skipped === open.length) skipped = undefined;
      open.pop();
    },
  });
  return whole ? (texts[0] as string).split('\n') : undefined;
}
