import { checkSelector } from '@webtable/content';
import { invalid, quote } from '@webtable/content/input';

export const RENDER_MODES = ['needed', 'all'] as const;
export type RenderMode = (typeof RENDER_MODES)[number];

/** Whether and how a site's pages are drawn in a browser. */
export interface Rendering {
  /** Draws the pages that need their scripts, or all of them. Without it, no script runs. */
  readonly render?: RenderMode;
  /** A CSS selector that must match before a drawn page is read. */
  readonly waitFor?: string;
  /** Keeps a picture of each changed version. */
  readonly screenshots?: boolean;
}

/** Each stays as it is stored unless it is given, and `null` turns one off. */
export type RenderingEdit = { readonly [K in keyof Rendering]?: Rendering[K] | null };

/**
 * `waitFor` and `screenshots` need a browser, so either of them turns `render` on, and both go off with it. Throws
 * `INVALID_ARGUMENT` for an edit that is wrong.
 */
export function withRendering(stored: Rendering, edit: RenderingEdit = {}): Rendering {
  const { render = stored.render, waitFor = stored.waitFor, screenshots = stored.screenshots } = edit;
  if (edit.render && !RENDER_MODES.includes(edit.render))
    throw invalid(`${quote(String(render))} is not a way to render. The ways are: ${RENDER_MODES.join(', ')}.`);
  if (edit.waitFor) checkSelector(edit.waitFor);
  if (render === null) {
    if ((waitFor && waitFor !== stored.waitFor) || (screenshots && !stored.screenshots))
      throw invalid('Screenshots and a selector to wait for need pages to be drawn, so leave rendering on.');
    return { render: undefined, waitFor: undefined, screenshots: undefined };
  }
  return {
    render: render ?? (waitFor || screenshots ? 'needed' : undefined),
    waitFor: waitFor || undefined,
    screenshots: screenshots || undefined,
  };
}
