import { Hono } from 'hono';
import { ASSET_PATHS, assets } from './assets.ts';
import { health } from './health.ts';
import { routes } from './routes.ts';
import type { Env } from './shell/env.ts';
import { answerError, answerUnknownRoute } from './shell/errors.tsx';
import { safety } from './shell/safety.ts';
import type { Source } from './shell/source.ts';

export interface AppOptions {
  readonly source: Source;
  /** With one, every request must carry it. Without, only requests to a loopback name are answered. */
  readonly token?: string;
}

/**
 * The dashboard without a socket.
 *
 * @example
 * const response = await createApp({ source: new Source('webtable-data') }).request('/api/overview');
 */
export function createApp({ source, token }: AppOptions): Hono<Env> {
  const app = new Hono<Env>();
  app.use((c, next) => {
    c.set('source', source);
    c.set('assets', ASSET_PATHS);
    return next();
  });
  app.route('/', health);
  app.use(...safety(token));
  for (const each of [assets, ...routes]) app.route('/', each);
  return app.notFound(answerUnknownRoute).onError(answerError);
}
