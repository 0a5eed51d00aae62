import { notFound } from '@webtable/content/input';
import { Hono } from 'hono';
import { RAW_HEADERS } from '../replay/policy.ts';
import type { Env } from '../shell/env.ts';
import { address, readParams, required, time } from '../shell/params.ts';
import { SCREENSHOT_PATH } from './compare.ts';
import { SCRIPT_PATH, script } from './script.ts';

/** `/screenshot?url=…&at=…` is the PNG of the version in force at a time. */
export const screenshots = new Hono<Env>()
  .get(SCRIPT_PATH, (c) => c.body(script, 200, { 'Content-Type': 'text/javascript; charset=utf-8' }))
  .get(SCREENSHOT_PATH, async (c) => {
    const params = readParams({ url: required(address), at: time('end') }, c.req.query());
    const { pages } = await c.var.source.requireHistory();
    const url = await pages.resolve(params.url);
    const screenshot = await pages.screenshot(url, await pages.requireVersion(url, params.at));
    if (!screenshot) throw notFound(`That version of ${url} has no screenshot. A crawl with --screenshots keeps them.`);
    const png = (await pages.png(url, screenshot)) as Buffer<ArrayBuffer>;
    return c.body(png, 200, { ...RAW_HEADERS, 'Content-Type': 'image/png' });
  });
