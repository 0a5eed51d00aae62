import type { Context, Hono } from 'hono';
import type { Source } from './source.ts';

/** The bodies that a route may read: those of one stored URL, those behind the feed's excerpts, or any at all. */
export type Bodies = { readonly page: string } | 'feed' | 'any page';

/**
 * A route calls this before it reads whole bodies. It resolves to the answer of another thread, or to undefined if the
 * route should go on and answer itself. `url` is what to ask the thread for, if not the request's own.
 */
export type Offload = (c: RequestContext, bodies: Bodies, url?: string) => Promise<Response | undefined>;

export interface Env {
  Variables: {
    source: Source;
    offload: Offload;
    /** Set if the request came with the read token. */
    readOnly?: boolean;
    /** Where the files that every page loads are served. */
    assets: Readonly<Record<'stylesheet' | 'script' | 'icon', string>>;
  };
}

export type Routes = Hono<Env>;
export type RequestContext = Context<Env>;
