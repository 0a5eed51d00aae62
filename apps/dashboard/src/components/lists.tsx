import type { Child } from 'hono/jsx';
import type { JSX } from 'hono/jsx/jsx-runtime';
import { Icon } from './icons.tsx';
import type { Query } from './links.ts';
import { useHere, useView } from './view.ts';

export interface Column<T> {
  readonly label: string;
  readonly cell: (row: T) => Child;
  /** `grow` takes the width that is left, `number` aligns right, and `minor` is left out on a phone. */
  readonly class?: string;
}

interface DataTableProps<T> {
  readonly rows: readonly T[];
  readonly columns: readonly Column<T>[];
  /** What is shown when there are no rows. */
  readonly empty?: JSX.Element;
  /** On a phone, each row's cells go one under another. */
  readonly stacked?: boolean;
}

export function DataTable<T>({ rows, columns, empty, stacked }: DataTableProps<T>) {
  if (empty && rows.length === 0) return empty;
  const table = (
    <table class="data">
      <thead>
        <tr>
          {columns.map((column) => (
            <th scope="col" class={column.class}>
              {column.label}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr>
            {columns.map((column) => (
              <td class={column.class}>{column.cell(row)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
  return stacked ? <div class="stacked">{table}</div> : table;
}

/** The foot of a list: its first and next pages and, with `csv`, the whole of it as a file, which may need parameters of its own. */
export function Pager({
  cursor,
  csv,
  children,
}: {
  cursor: string | undefined;
  csv?: boolean | Query;
  children?: Child;
}) {
  const { path, query } = useView();
  const here = useHere();
  if (!csv && !cursor && !query.cursor && !children) return null;
  return (
    <div class="pager">
      {csv && (
        <a
          class="quiet"
          href={here({ limit: undefined, ...(csv !== true && csv) }, `${path === '/' ? '/overview' : path}.csv`)}
          download=""
        >
          <Icon name="download" /> CSV
        </a>
      )}
      <span class="note">{children}</span>
      {query.cursor && (
        <a class="button" href={here()}>
          First page
        </a>
      )}
      {cursor && (
        <a class="button" rel="next" href={here({ cursor })}>
          Next <Icon name="right" />
        </a>
      )}
    </div>
  );
}
