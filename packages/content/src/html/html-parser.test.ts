import { DomHandler } from 'htmlparser2';
import { expect, test } from 'vitest';
import { limits } from '../limits.ts';
import { parseHtml } from './html-parser.ts';

test('a handler that is an instance of a class gets every event', () => {
  const handler = new DomHandler();
  parseHtml('<Item id="1"><link>a</link><br/></Item>', handler, { xmlMode: true });
  expect(handler.dom).toMatchObject([
    { name: 'Item', attribs: { id: '1' }, children: [{ children: [{ data: 'a' }] }, { name: 'br' }] },
  ]);
});

test.each([false, true])('elements past the limit on depth are empty, with xmlMode %s', (xmlMode) => {
  let [depth, deepest] = [0, 0];
  const onopentag = () => {
    deepest = Math.max(deepest, ++depth);
  };
  parseHtml('<div><b/>'.repeat(2000), { onopentag, onclosetag: () => depth-- }, { xmlMode });
  expect([depth, deepest]).toEqual([0, limits.elementDepth + 1]);
});
