import { type Database, WebtableError } from '@webtable/engine';
import type { History, Reports } from '@webtable/history';
import { type CsvTable, csvLine } from '@webtable/service/views';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { Child } from 'hono/jsx';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { Heading, Input } from '../components/index.ts';
import { href } from '../components/links.ts';
import type { Refusal } from '../components/view.ts';
import { Welcome } from '../components/welcome.tsx';
import { limits } from '../limits.ts';
import type { Env, RequestContext, Routes } from './env.ts';
import { renderPage, type Section } from './layout.tsx';
import { BadParameter, badParameter, type Params, readParams, refuseOthers, time, type ValuesOf } from './params.ts';
import { jsonResponse, streamText } from './responses.ts';
import type { Source } from './source.ts';

export interface ScreenRequest<P extends Params> {
  readonly params: ValuesOf<P>;
  /** The as-of time, or undefined for now. */
  readonly at: number | undefined;
  readonly format: 'html' | 'json' | 'csv';
  readonly source: Source;
  /** Whether the visitor came with the read token. */
  readonly readOnly: boolean;
  /** Reading it throws if nothing is stored yet, and the screen then says how to start. */
  readonly history: History;
  readonly reports: Reports;
  /** Likewise, if there is no database. */
  readonly db: Database;
}

export interface Screen<P extends Params, D> {
  readonly path: string;
  /** The entry of the navigation that it belongs to. */
  readonly section: Section;
  readonly params: P;
  /** The label of each parameter that has an `Input`. If one is refused, the screen is shown without it, and says so. If the screen cannot do without it, it is asked for again. */
  readonly fields?: Readonly<Record<string, string>>;
  /** The parameters that choose a time of their own, and so go when the as-of time is moved. */
  readonly pins?: readonly string[];
  /** Set if it reads whole bodies or cells. The one page is the one that its parameter `url` names. */
  readonly reads?: 'one page' | 'feed' | 'any page';
  /** A list's data has `cursor`, which is undefined on its last page. */
  readonly load: (request: ScreenRequest<P>) => Promise<D>;
  readonly title: (data: D, params: ValuesOf<P>) => string;
  /** Components must not be async. An open screen follows the database by itself; see script.ts. */
  readonly render: (data: D, params: ValuesOf<P>) => Child;
  /** What `/api<path>` answers, which is by default the data itself. */
  readonly json?: (data: D, params: ValuesOf<P>) => unknown;
  /** What `<path>.csv` holds. It follows `cursor` to the end. With `reads`, `rows` may be given the data's JSON. */
  readonly csv?: CsvTable<D>;
}

class NothingStored extends WebtableError {}

function present<T>(value: T | undefined): T {
  if (value === undefined) throw new NothingStored('NOT_FOUND', 'Nothing has been crawled or imported yet.');
  return value;
}

function AskAgain({ name, label, kept }: { name: string; label: string; kept: Readonly<Record<string, string>> }) {
  return (
    <div class="stack">
      <Heading title={label} />
      <form class="toolbar">
        {Object.entries(kept).map(
          ([other, value]) => other !== name && <input type="hidden" name={other} value={value} />,
        )}
        <Input name={name} aria-label={label} required />
        <button type="submit">Show</button>
      </form>
    </div>
  );
}

/** The answer of another thread, if the screen may read too much for this one. */
async function offloaded(c: RequestContext, { reads }: Pick<Screen<Params, unknown>, 'reads'>, url?: string) {
  if (reads !== 'one page') return reads && c.var.offload(c, reads, url);
  const history = await c.var.source.history();
  // The screen itself says what is wrong with an address.
  const page = await history?.pages.resolve(c.req.query('url') ?? '').catch(() => undefined);
  return page === undefined ? undefined : c.var.offload(c, { page }, url);
}

/**
 * The routes of one screen: its page at `path`, its data at `/api<path>`, and its list at `<path>.csv`.
 *
 * @example
 * export const pages = screen({
 *   path: '/pages',
 *   section: 'Pages',
 *   params: { under: address, ...paging },
 *   load: ({ history, params, at }) => history.pages.list({ ...params, at }),
 *   title: () => 'Pages',
 *   render: ({ items, cursor }) => <Pager cursor={cursor} csv />,
 *   csv: { columns: ['url', 'time'], rows: ({ items }) => items },
 * });
 */
export function screen<P extends Params, D>(definition: Screen<P, D>): Routes {
  const { path, section, pins, title, render, json = (data) => data, csv } = definition;
  const names = [...Object.keys(definition.params), 'at'];
  const labels = new Map(Object.entries({ ...definition.fields, at: 'As of' }));
  const name = path === '/' ? '/overview' : path;

  async function load(c: RequestContext, format: ScreenRequest<P>['format'], changes = {}): Promise<[D, ValuesOf<P>]> {
    if (format === 'json') refuseOthers(names, c.req.query());
    const query: Record<string, string | undefined> = { ...c.req.query(), ...changes };
    const { at } = readParams({ at: time('end') }, query);
    const params = readParams(definition.params, query);
    const { source } = c.var;
    const [db, history, reports] = [await source.database(), await source.history(), await source.reports()];
    const request = {
      params,
      at,
      format,
      source,
      readOnly: c.var.readOnly === true,
      get history() {
        return present(history);
      },
      get reports() {
        return present(reports);
      },
      get db() {
        return present(db);
      },
    };
    try {
      return [await definition.load(request), params];
    } catch (error) {
      const refused = error instanceof WebtableError && error.code === 'INVALID_ARGUMENT';
      if (refused && query.cursor && /\bcursor\b/.test(error.message))
        throw badParameter('cursor', 'It is not one that this list gave.');
      throw error;
    }
  }

  /** Another thread gives one page at a time, as JSON, so a slow download never holds it. */
  async function loadForCsv(c: RequestContext, cursor: string | undefined): Promise<D> {
    refuseOthers(names, c.req.query());
    const limit = 'limit' in definition.params ? String(limits.maxListItems) : undefined;
    const api = new URL(href(`/api${name}`, { ...c.req.query(), cursor, limit }), c.req.url);
    const answered = await offloaded(c, definition, api.href);
    if (!answered) return (await load(c, 'csv', { cursor, limit }))[0];
    const data = await answered.json();
    if (answered.ok) return data as D;
    throw new HTTPException(answered.status as ContentfulStatusCode, { message: (data as { error: string }).error });
  }

  /** The byte order mark is how spreadsheets know UTF-8. */
  async function* csvLines(c: RequestContext, { columns, rows }: CsvTable<D>): AsyncGenerator<string> {
    yield `\ufeff${csvLine(columns)}`;
    let cursor: string | undefined;
    do {
      const data = await loadForCsv(c, cursor);
      for await (const row of rows(data)) yield csvLine(columns, row);
      cursor = (data as { cursor?: string }).cursor;
    } while (cursor !== undefined);
  }

  async function page(c: RequestContext, revision: string, refused: readonly Refusal[]): Promise<Response> {
    const options = { section, revision, pins, refused };
    try {
      const [data, params] = await load(c, 'html', Object.fromEntries(refused.map((each) => [each.name, undefined])));
      const Body = () => <>{render(data, params)}</>;
      return await renderPage(c, { ...options, title: title(data, params) }, <Body />);
    } catch (error) {
      if (error instanceof NothingStored)
        return renderPage(c, { ...options, title: section }, <Welcome location={c.var.source.location} />);
      if (!(error instanceof BadParameter)) throw error;
      const { parameter, reason } = error;
      const [label, typed] = [labels.get(parameter), c.req.query(parameter)];
      if (!label || !typed) throw error;
      if (refused.some((each) => each.name === parameter))
        return renderPage(
          c,
          {
            ...options,
            title: label,
            refused: refused.map((each) => ({ ...each, isNeeded: each.name === parameter })),
          },
          <AskAgain name={parameter} label={label} kept={c.req.query()} />,
        );
      c.status(400);
      return page(c, revision, [...refused, { name: parameter, label, typed, reason }]);
    }
  }

  const routes = new Hono<Env>();
  routes.get(path, async (c) => {
    const answered = await offloaded(c, definition);
    if (answered) return answered;
    // Taken first, so that a write during the load is noticed by the next look.
    const revision = await c.var.source.revision();
    return page(c, revision, []);
  });
  routes.get(
    `/api${name}`,
    async (c) => (await offloaded(c, definition)) ?? jsonResponse(c, json(...(await load(c, 'json')))),
  );
  if (csv)
    routes.get(`${name}.csv`, async (c) => {
      const response = await streamText(c, 'text/csv; charset=utf-8', csvLines(c, csv));
      response.headers.set('Content-Disposition', `attachment; filename="${name.slice(1).replaceAll('/', '-')}.csv"`);
      return response;
    });
  return routes;
}
