import { raw } from 'hono/html';
import type { Child } from 'hono/jsx';

const STYLE = `
:root { color-scheme: light dark; font: 0.9375rem/1.5 Inter, system-ui, sans-serif; }
body { margin: 0; background: light-dark(#f2f5f4, #0a1416); color: light-dark(#10262a, #e2eceb); overflow-wrap: anywhere; }
body > p { margin: 0; padding: min(12vh, 96px) 20px 20px; text-align: center; color: light-dark(#52676a, #93a9ab); }
pre, article { margin: 0; padding: 20px; white-space: pre-wrap; }
article { max-width: 75ch; margin: auto; }
img, video, audio { position: absolute; inset: 0; max-width: 100%; max-height: 100%; margin: auto; }
img { background: #fff; }
`;

/** A small page of our own, for a frame whose capture is missing or is not HTML. */
export function placeholderPage(title: string, body: Child): string {
  return String(
    <>
      {raw('<!doctype html>')}
      <html lang="en">
        <head>
          <meta name="viewport" content="width=device-width, initial-scale=1" />
          <title>{title}</title>
          <style>{raw(STYLE)}</style>
        </head>
        <body>{body}</body>
      </html>
    </>,
  );
}
