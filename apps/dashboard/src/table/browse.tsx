import type { Comparator, FamilyInfo, TableInfo } from '@webtable/engine';
import { withoutSecrets } from '@webtable/history';
import { familyOf, isDate, keyInUrl, readKeyInUrl } from '@webtable/service/views';
import { AsOfField, Card, DataTable, Empty, formatBytes, Heading, Link, Pager, Time } from '../components/index.ts';
import { href } from '../components/links.ts';
import { limits } from '../limits.ts';
import { blaming, integer, paging, required, text } from '../shell/params.ts';
import { screen } from '../shell/screen.tsx';
import { RowFigure } from './figure.tsx';
import { type AnyKey, openTable, previewRow } from './rows.ts';
import { type Shown, show } from './values.ts';

const ROWS = 20;
const named = required(text);

const familyNamed = (info: TableInfo, name: string): FamilyInfo => blaming('family', () => familyOf(info, name));

/** `name` is the parameter that the text came in. */
const readKey = (name: string, typed: string, comparator: Comparator): AnyKey =>
  blaming(name, () => readKeyInUrl(comparator, typed) as AnyKey);

function Breadcrumbs({ table, row }: { table: string; row?: string }) {
  return (
    <span class="crumbs">
      <Link to="/table">Tables</Link> / <Link to={href('/table/rows', { table })}>{table}</Link>
      {row !== undefined && (
        <>
          {' / '}
          <Link to={href('/table/row', { table, key: row })}>{row || '""'}</Link>
        </>
      )}
    </span>
  );
}

function Timestamp({ value }: { value: number }) {
  return isDate(value) ? <Time value={value} unit="second" /> : <span class="muted">{value}</span>;
}

interface CellPreview extends Shown {
  readonly family: string;
  readonly qualifier: string;
  readonly timestamp: number;
}

export const tableRows = screen({
  path: '/table/rows',
  section: 'Table',
  reads: 'any page',
  params: { table: named, prefix: text, family: text, cursor: text, limit: integer(1, limits.maxListItems, ROWS) },
  async load({ db, params: { table: name, prefix, family, ...paging }, at }) {
    const { info, table } = await openTable(db, name);
    const families = (family ? [familyNamed(info, family)] : info.families).map((each) => each.name);
    const start = prefix === undefined ? undefined : readKey('prefix', prefix, info.rowKey);
    const { items: keys, cursor } = await table.keys({ prefix: start, families, at, ...paging }).page();
    const items: { key: string; cells: CellPreview[] }[] = [];
    for (const key of keys) {
      const cells: CellPreview[] = [];
      for (const each of families)
        for await (const { qualifier, timestamp, value } of table.columns(key, each, { at, limit: family ? 3 : 1 }))
          cells.push({
            family: each,
            qualifier: keyInUrl(qualifier),
            timestamp,
            ...show(withoutSecrets(name, each, value), limits.previewChars),
          });
      items.push({ key: keyInUrl(key), cells });
    }
    return { rowKey: info.rowKey, families: info.families.map((each) => each.name), items, cursor };
  },
  title: (_, { table }) => `Rows of ${table}`,
  render: ({ rowKey, families, items, cursor }, { table, prefix, family }) => (
    <div class="stack">
      <Heading title={table} above={<Link to="/table">Tables</Link>} below="Each row with its first cells.">
        <form class="toolbar" action="/table/rows">
          <input type="hidden" name="table" value={table} />
          <input
            name="prefix"
            value={prefix}
            class="grow"
            aria-label="The start of a row key"
            placeholder={rowKey === 'bytes' ? 'Key prefix, in hex' : 'Key prefix'}
          />
          <select name="family" aria-label="Family">
            <option value="">All families</option>
            {families.map((name) => (
              <option selected={name === family}>{name}</option>
            ))}
          </select>
          <AsOfField />
          <button type="submit">Show</button>
        </form>
      </Heading>
      <Card flush>
        {items.length === 0 && (
          <Empty title="No rows">
            <p>Try a shorter prefix or a later time. In the webtable, keys start with a reversed host: org.example/.</p>
          </Empty>
        )}
        {items.map(({ key, cells }) => (
          <div class="raw-row">
            <Link to={href('/table/row', { table, key })}>{key || '""'}</Link>
            <div>
              {cells.map((cell) => (
                <div class="raw-cell">
                  <span class="clip">
                    <b>{cell.family}:</b>
                    {cell.qualifier}
                  </span>
                  <span class="clip muted">{cell.value}</span>
                  <span class="minor">
                    <Timestamp value={cell.timestamp} />
                  </span>
                </div>
              ))}
            </div>
          </div>
        ))}
        <Pager cursor={cursor} csv={items.length > 0} />
      </Card>
    </div>
  ),
  csv: { columns: ['key'], rows: ({ items }) => items },
});

export const tableRow = screen({
  path: '/table/row',
  section: 'Table',
  reads: 'any page',
  params: { table: named, key: text },
  async load({ db, params: { table: name, key = '' }, at }) {
    const opened = await openTable(db, name);
    return previewRow(opened, readKey('key', key, opened.info.rowKey), at);
  },
  title: ({ key }) => `Row ${key}`,
  render: (row) => (
    <div class="stack">
      <Heading title={row.key || '""'} above={<Breadcrumbs table={row.table} />} />
      <RowFigure row={row} />
    </div>
  ),
});

export const tableCells = screen({
  path: '/table/cells',
  section: 'Table',
  reads: 'any page',
  params: { table: named, key: text, family: named, from: text, ...paging },
  async load({ db, params: { table: name, key = '', family, from, ...paging }, at }) {
    const { info, table } = await openTable(db, name);
    const comparator = familyNamed(info, family).qualifier;
    const start = from === undefined ? undefined : (readKey('from', from, comparator) as string);
    return table
      .columns(readKey('key', key, info.rowKey), family, { at, versions: 'all', from: start, ...paging })
      .map(({ qualifier, timestamp, value }) => ({
        qualifier: keyInUrl(qualifier),
        timestamp,
        ...show(withoutSecrets(name, family, value), limits.cellChars),
      }))
      .page();
  },
  title: (_, { family, key = '' }) => `${family} in row ${key}`,
  render: ({ items, cursor }, { table, key = '', family }) => (
    <div class="stack">
      <Heading
        title={`${family}:`}
        above={<Breadcrumbs table={table} row={key} />}
        below="Every version of each column."
      />
      <Card flush>
        <DataTable
          stacked
          rows={items}
          columns={[
            { label: 'Qualifier', class: 'quarter mono', cell: ({ qualifier }) => qualifier || '""' },
            { label: 'Timestamp', cell: ({ timestamp }) => <Timestamp value={timestamp} /> },
            { label: 'Value', class: 'grow', cell: ({ value, cut }) => <pre>{cut ? `${value}…` : value}</pre> },
            { label: 'Size', class: 'number muted', cell: ({ bytes }) => formatBytes(bytes) },
          ]}
          empty={<Empty title="No cells" />}
        />
        <Pager cursor={cursor} csv={items.length > 0} />
      </Card>
    </div>
  ),
  csv: { columns: ['qualifier', 'timestamp', 'value', 'bytes', 'cut'], rows: ({ items }) => items },
});
