import type { Context, Hono } from 'hono';
import type { Source } from './source.ts';

export interface Env {
  Variables: {
    source: Source;
    /** Where the files that every page loads are served. */
    assets: Readonly<Record<'stylesheet' | 'script' | 'icon', string>>;
  };
}

export type Routes = Hono<Env>;
export type RequestContext = Context<Env>;
