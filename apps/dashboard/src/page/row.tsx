import { pageKey } from '@webtable/engine/web';
import { PAGES_TABLE } from '@webtable/history';
import { RowFigure } from '../table/figure.tsx';
import { openTable, previewRow } from '../table/rows.ts';
import { pageScreen } from './frame.tsx';

export const pageRow = pageScreen({
  path: '/page/row',
  name: 'Row of',
  params: {},
  async load(page, request, moment) {
    return { row: await previewRow(await openTable(request.db, PAGES_TABLE), pageKey(page.url), moment) };
  },
  render: (data) => <RowFigure row={data.row} />,
});
