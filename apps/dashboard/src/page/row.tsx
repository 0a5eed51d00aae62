import { rowKey } from '@webtable/engine/web';
import { PAGES_TABLE } from '@webtable/history';
import { screen } from '../shell/screen.tsx';
import { RowFigure } from '../table/figure.tsx';
import { openTable, sketchRow } from '../table/rows.ts';
import { PageFrame, titleOf } from './frame.tsx';
import { loadSubject, pageParams } from './subject.ts';

export const pageRow = screen({
  path: '/page/row',
  section: 'Pages',
  reads: 'one page',
  params: pageParams,
  async load(asked) {
    const subject = await loadSubject(asked);
    return { ...subject, row: await sketchRow(await openTable(asked.db, PAGES_TABLE), rowKey(subject.url), asked.at) };
  },
  title: (data) => `Row of ${titleOf(data)}`,
  render: (data) => (
    <PageFrame subject={data}>
      <RowFigure row={data.row} />
    </PageFrame>
  ),
});
