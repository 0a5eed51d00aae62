import type { Child } from 'hono/jsx';
import { pageHref } from './links.ts';
import { isOwnerOnly } from './owner-only.ts';
import { Url } from './url.tsx';
import { useAsOf, useView } from './view.ts';

/** A link to a path of the dashboard, which keeps the as-of time. It is left out for a visitor who may not follow it. */
export function Link({ to, children, ...rest }: { to: string; children?: Child; [attribute: string]: unknown }) {
  if (useView().readOnly && isOwnerOnly(to)) return null;
  return (
    <a href={useAsOf()(to)} {...rest}>
      {children}
    </a>
  );
}

/** A stored URL, under its title if it has one. It leads to the page's screen, never to the URL itself. */
export function PageLink({ url, title, version }: { url: string; title?: string; version?: number }) {
  return (
    <Link to={pageHref(url, version)} class="page-link" title={url}>
      {title && <bdi class="title">{title}</bdi>}
      <span class="url">
        <Url url={url} />
      </span>
    </Link>
  );
}

/** Keeps the as-of time across a form. */
export function AsOfField() {
  const { at } = useView().query;
  return at ? <input type="hidden" name="at" value={at} /> : null;
}

/** Keeps this view's parameters across a form, less the cursor and those that the form sets. */
export function KeptFields({ except }: { except: readonly string[] }) {
  const kept = Object.entries(useView().query).filter(([name]) => name !== 'cursor' && !except.includes(name));
  return (
    <>
      {kept.map(([name, value]) => (
        <input type="hidden" name={name} value={value} />
      ))}
    </>
  );
}

export interface Tab {
  readonly label: Child;
  readonly to: string;
  readonly current: boolean;
  readonly count?: string;
}

/** Links between the views of one thing. `small` draws them as a switch. */
export function Tabs({ label, tabs, small }: { label: string; tabs: readonly Tab[]; small?: boolean }) {
  return (
    <nav class={small ? 'switch' : 'tabs'} aria-label={label}>
      {tabs.map((tab) => (
        <Link to={tab.to} aria-current={tab.current ? 'page' : undefined}>
          {tab.label}
          {tab.count && <span class="count">{tab.count}</span>}
        </Link>
      ))}
    </nav>
  );
}
