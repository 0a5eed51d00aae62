import { isDate } from '@webtable/service/views';
import { Card, Empty, formatBytes, Link, Time } from '../components/index.ts';
import { href } from '../components/links.ts';
import type { ColumnPreview, FamilyPreview, RowPreview } from './rows.ts';

const HUES = ['accent', 'info', 'moved', 'warn', 'good', 'bad'];

const secondOf = (timestamp: number): number => timestamp - (timestamp % 1e6);

/** Dates are numbered by the second from the oldest. Any other timestamp is its own number. */
function Stamp({ timestamp, dates }: { timestamp: number; dates: readonly number[] }) {
  return (
    <var>
      t<sub>{isDate(timestamp) ? dates.indexOf(secondOf(timestamp)) + 1 : timestamp}</sub>
    </var>
  );
}

interface ColumnProps {
  readonly row: RowPreview;
  readonly family: FamilyPreview;
  readonly column: ColumnPreview;
  readonly dates: readonly number[];
}

function Column({ row: { table, key, families }, family, column, dates }: ColumnProps) {
  const { qualifier, cells, moreVersions } = column;
  const all = href('/table/cells', { table, key, family: family.name });
  const own = href('/table/cells', { table, key, family: family.name, from: qualifier, columns: 'one' });
  return (
    <li style={`--hue:var(--${HUES[families.indexOf(family) % HUES.length]})`}>
      <Link to={own} class="column-name" title={`${family.name}:${qualifier}`}>
        <span>
          <b>{family.name}:</b>
          {qualifier}
        </span>
      </Link>
      <div class="cells">
        {cells.map(({ timestamp, value, bytes, label }, depth) => (
          <div class="layer" style={`--depth:${depth};--layers:${cells.length - 1}`}>
            <code title={`${formatBytes(bytes)}: ${value}`}>{label ?? (value || '""')}</code>
            <Stamp timestamp={timestamp} dates={dates} />
          </div>
        ))}
        <div class="more">
          {moreVersions && <Link to={own}>older versions</Link>}
          {family.moreColumns && column === family.columns.at(-1) && <Link to={all}>more columns</Link>}
        </div>
      </div>
    </li>
  );
}

/** A row as Figure 1 of the Bigtable paper draws it: the key, then each column with its versions stacked. */
export function RowFigure({ row }: { row: RowPreview }) {
  const stamps = row.families.flatMap(({ columns }) =>
    columns.flatMap(({ cells }) => cells.map((cell) => cell.timestamp)),
  );
  const dates = [...new Set(stamps.filter(isDate).map(secondOf))].sort((a, b) => a - b);
  if (row.families.length === 0)
    return (
      <Card flush>
        <Empty title="This row has no cells">
          <p>It may have some at a later time.</p>
        </Empty>
      </Card>
    );
  return (
    <figure class="card figure">
      <div class="drawing">
        <code class="row-key">{row.key || '""'}</code>
        <ol>
          {row.families.flatMap((family) =>
            family.columns.map((column) => <Column row={row} family={family} column={column} dates={dates} />),
          )}
        </ol>
      </div>
      <figcaption>
        <p>
          One row of the table <Link to={href('/table/rows', { table: row.table })}>{row.table}</Link>. A column is
          named by its <b>family:</b> and qualifier, and its newest version lies in front.
        </p>
        <dl>
          {dates.map((timestamp) => (
            <div>
              <dt>
                <Stamp timestamp={timestamp} dates={dates} />
              </dt>
              <dd>
                <Time value={timestamp} unit="second" />
              </dd>
            </div>
          ))}
        </dl>
      </figcaption>
    </figure>
  );
}
