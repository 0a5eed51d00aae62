// Reads a page that has settled.
import type { DrawProblem } from './drawing.ts';
import { pictureOf } from './in-page/pictures.ts';
import { serialisePage } from './in-page/serialise.ts';
import { hideCaret, stopAnimations } from './in-page/still.ts';
import { cssOf } from './in-page/styles.ts';
import { limits } from './limits.ts';
import { Handle, type Tab } from './tab.ts';

/** The random part of the UUIDs that `preparePage` hands out. */
const GENERATED_UUID = /[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[\da-f]{4}(?=-eb7ab1e[\da-f]{5})/g;

/** No script can reach a closed shadow root, but the protocol can. Listing every node is slow, so it asks first. */
async function closedRoots(tab: Tab): Promise<Handle[]> {
  const { session } = tab;
  const executionContextId = await tab.world();
  const { root } = await session.send('DOM.getDocument', { depth: 0 });
  const { outerHTML } = await session.send('DOM.getOuterHTML', { nodeId: root.nodeId, includeShadowDOM: true });
  if (!/shadowrootmode="closed"|<iframe/.test(outerHTML)) return [];
  // The protocol cannot send a deep tree in any other form.
  const { nodes } = await session.send('DOM.getFlattenedDocument', { depth: -1, pierce: true });
  const closed = nodes
    .flatMap(({ shadowRoots = [] }) => shadowRoots)
    .filter(({ shadowRootType }) => shadowRootType === 'closed');
  const resolved = await Promise.allSettled(
    closed.map(({ backendNodeId }) => session.send('DOM.resolveNode', { backendNodeId, executionContextId })),
  );
  return resolved.flatMap((one) => (one.status === 'fulfilled' ? new Handle(one.value.object) : []));
}

/** The HTML is undefined if it is larger than the limit. */
export async function captureHtml(
  tab: Tab,
  url: string,
): Promise<{ html: string | undefined; url: string; problems: DrawProblem[] }> {
  const roots = await closedRoots(tab);
  await tab.call(stopAnimations, ...roots);
  const page = await tab.call(serialisePage, { url, maxCharacters: limits.htmlCharacters }, cssOf, pictureOf, ...roots);
  const message = `The page keeps ${page.unreadable} of its canvases or generated images from being read.`;
  return {
    html: page.html?.replace(GENERATED_UUID, '00000000-0000-4000-8000'),
    url: page.url,
    problems: page.unreadable > 0 ? [{ code: 'image-unreadable', message }] : [],
  };
}

export async function captureScreenshot(tab: Tab): Promise<{ screenshot: Buffer; problems: DrawProblem[] }> {
  await tab.call(hideCaret);
  const { cssContentSize } = await tab.session.send('Page.getLayoutMetrics');
  const wholeHeight = Math.max(Math.ceil(cssContentSize.height), limits.viewport.height);
  const height = Math.min(wholeHeight, limits.screenshotHeight);
  const { data } = await tab.session.send('Page.captureScreenshot', {
    format: 'png',
    captureBeyondViewport: height > limits.viewport.height,
    clip: { x: 0, y: 0, width: limits.viewport.width, height, scale: 1 },
  });
  const message = `The screenshot shows the first ${height} of the page's ${wholeHeight} pixels.`;
  return {
    screenshot: Buffer.from(data, 'base64'),
    problems: height < wholeHeight ? [{ code: 'screenshot-cut', message }] : [],
  };
}
