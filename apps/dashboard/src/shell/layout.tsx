import { parseTime } from '@webtable/history';
import { raw } from 'hono/html';
import type { Child } from 'hono/jsx';
import { Refusals } from '../components/forms.tsx';
import { AsOfField, Icon, Link, Logo, Notice } from '../components/index.ts';
import { type Refusal, useView, type View, ViewContext } from '../components/view.ts';
import { AsOf, crawlTimesOf } from './as-of.tsx';
import type { Env, RequestContext } from './env.ts';

const SECTIONS = {
  Overview: '/',
  Crawls: '/crawls',
  Changes: '/changes',
  Alerts: '/alerts',
  Pages: '/pages',
  Search: '/search',
  Table: '/table',
} as const;

export type Section = keyof typeof SECTIONS;

export interface PageOptions {
  readonly title: string;
  readonly section?: Section;
  /** The database's revision before the page's data was read. */
  readonly revision?: string;
  /** The parameters that choose a time of their own, and so go when the as-of time is moved. */
  readonly pins?: readonly string[];
  readonly refused?: readonly Refusal[];
}

/** An as-of time that cannot be read is left out, so that the page which says so has links that work. */
function viewOf(c: RequestContext, refused: readonly Refusal[] = []): View {
  const { at, token: _, ...query } = c.req.query();
  for (const { name } of refused) delete query[name];
  const path = c.req.method === 'GET' ? new URL(c.req.url).pathname.replace(/^\/+/, '/') : '/';
  const now = { path, query, at: undefined, refused, readOnly: c.var.readOnly === true };
  try {
    return at ? { ...now, query: { ...query, at }, at: parseTime(at, 'end') } : now;
  } catch {
    return now;
  }
}

function Document({
  title,
  revision,
  assets,
  children,
}: PageOptions & Pick<Env['Variables'], 'assets'> & { children: Child }) {
  return (
    <>
      {raw('<!doctype html>')}
      <html lang="en" data-revision={revision}>
        <head>
          <meta charset="utf-8" />
          <meta name="viewport" content="width=device-width, initial-scale=1" />
          <meta name="color-scheme" content="light dark" />
          <title>{`${title} · Webtable`}</title>
          <link rel="icon" href={assets.icon} type="image/svg+xml" />
          <link rel="stylesheet" href={assets.stylesheet} />
          <script type="module" src={assets.script} />
        </head>
        <body>{children}</body>
      </html>
    </>
  );
}

function Masthead({ section }: { section: Section | undefined }) {
  return (
    <div class="masthead">
      <Link to="/" class="brand">
        <Logo />
        Webtable
      </Link>
      <nav aria-label="Screens">
        {Object.entries(SECTIONS).map(([name, path]) => (
          <Link to={path} aria-current={name === section ? 'page' : undefined}>
            {name}
          </Link>
        ))}
      </nav>
      {useView().readOnly && <span class="read-only">Read-only</span>}
      <search>
        <form action="/go" class="omnibox">
          <Icon name="search" />
          <input
            name="q"
            type="search"
            aria-keyshortcuts="/"
            aria-label="A URL, a domain or words"
            placeholder="URL, domain or words"
            required
          />
          <AsOfField />
        </form>
      </search>
    </div>
  );
}

/** A whole page with the navigation and the as-of control. Set a status with `c.status` first. */
export async function renderPage(c: RequestContext, options: PageOptions, body: Child): Promise<Response> {
  const view = viewOf(c, options.refused);
  const times = await crawlTimesOf(await c.var.source.reports());
  const history = await c.var.source.history();
  const jump = await history?.clock.check();
  const failing = (options.section !== 'Alerts' && !view.readOnly && (await history?.alerts.failing())) || [];
  return c.html(
    <ViewContext.Provider value={view}>
      <Document {...options} assets={c.var.assets}>
        <header class={view.at === undefined ? 'top' : 'top past'}>
          <a class="skip" href="#main">
            Skip to the content
          </a>
          <Masthead section={options.section} />
          <AsOf times={times} pins={options.pins ?? []} />
        </header>
        <main id="main">
          <Refusals />
          {jump && (
            <div class="clock-notice">
              <Notice tone="warn">{jump.message}</Notice>
            </div>
          )}
          {failing[0] && (
            <div class="alerts-notice">
              <Notice tone="warn">
                Alerts are not reaching {failing[0].target}
                {failing.length > 1 && ` and ${failing.length - 1} more`}. <Link to="/alerts">See why</Link>
              </Notice>
            </div>
          )}
          {body}
        </main>
      </Document>
    </ViewContext.Provider>,
  );
}

/** A page that reads nothing from the database. */
export async function renderBare(c: RequestContext, title: string, body: Child): Promise<Response> {
  return c.html(
    <Document title={title} assets={c.var.assets}>
      <main id="main">{body}</main>
    </Document>,
  );
}
