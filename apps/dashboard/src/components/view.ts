import { createContext, useContext } from 'hono/jsx';
import { href, type Query } from './links.ts';

/** A field of the screen that could not be read. */
export interface Refusal {
  /** Set if the screen cannot be shown without it. */
  readonly isNeeded?: boolean;
  readonly name: string;
  readonly label: string;
  readonly typed: string;
  readonly reason: string;
}

/** What every component may know of the request that it is rendered for. */
export interface View {
  readonly path: string;
  /** The parameters that are in effect, so none of `refused`. */
  readonly query: Readonly<Record<string, string>>;
  /** The as-of time, or undefined for now. `query.at` has it as it was typed. */
  readonly at: number | undefined;
  readonly refused: readonly Refusal[];
  /** Whether the visitor came with the read token. */
  readonly readOnly: boolean;
}

export const ViewContext = createContext<View>({ path: '/', query: {}, at: undefined, refused: [], readOnly: false });

export const useView = (): View => useContext(ViewContext);

/** This view's own URL with some parameters changed or, if undefined, dropped. It starts again at a list's first page. */
export function useHere(): (changes?: Query, path?: string) => string {
  const view = useView();
  return (changes = {}, path = view.path) => href(path, { ...view.query, cursor: undefined, ...changes });
}

/** Adds an as-of time to a path of the dashboard. A replay's path has its own time, and ends in the archived URL. */
export function withAsOf(path: string, at: string | undefined): string {
  if (!at || path.startsWith('/web/') || /[?&]at=/.test(path)) return path;
  return path.replace(
    /#.*|$/,
    (fragment) => `${path.includes('?') ? '&' : '?'}${href('', { at }).slice(1)}${fragment}`,
  );
}

export function useAsOf(): (path: string) => string {
  const { at } = useView().query;
  return (path) => withAsOf(path, at);
}
