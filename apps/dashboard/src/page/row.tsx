import { rowKey } from '@webtable/engine/web';
import { PAGES_TABLE } from '@webtable/history';
import { screen } from '../shell/screen.tsx';
import { RowFigure } from '../table/figure.tsx';
import { openTable, previewRow } from '../table/rows.ts';
import { PageFrame, titleOf } from './frame.tsx';
import { loadPage, pageParams } from './load-page.ts';

export const pageRow = screen({
  path: '/page/row',
  section: 'Pages',
  reads: 'one page',
  params: pageParams,
  async load(request) {
    const page = await loadPage(request);
    return { ...page, row: await previewRow(await openTable(request.db, PAGES_TABLE), rowKey(page.url), request.at) };
  },
  title: (data) => `Row of ${titleOf(data)}`,
  render: (data) => (
    <PageFrame page={data}>
      <RowFigure row={data.row} />
    </PageFrame>
  ),
});
