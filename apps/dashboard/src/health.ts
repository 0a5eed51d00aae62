import { Hono } from 'hono';
import type { Env } from './shell/env.ts';

/** For a monitor, which has no token and may use any name. So it tells nothing but whether all is well. */
export const health = new Hono<Env>().get('/health', async (c) => {
  const { source } = c.var;
  const readable = await source.revision().then(
    () => true,
    () => false,
  );
  const well = readable && source.runner.schedules?.failure === undefined;
  return c.json({ status: well ? 'ok' : 'failing' }, well ? 200 : 503, { 'Cache-Control': 'no-store' });
});
