import { type ErrorCode, WebtableError } from '@webtable/engine';
import { isLostBody } from '@webtable/history';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { Empty, Link, Notice } from '../components/index.ts';
import type { RequestContext } from './env.ts';
import { renderBare, renderPage } from './layout.tsx';

const STATUSES: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  INVALID_ARGUMENT: 400,
  TOO_LARGE: 400,
  NOT_FOUND: 404,
  LOCKED: 409,
  CLOSED: 503,
  UNAVAILABLE: 503,
};

const TITLES: Readonly<Record<number, string>> = {
  400: 'That could not be read',
  403: 'Not for readers',
  404: 'Not found',
  409: 'Busy',
};

/** The form leads back to the address that was asked for, or after a `POST` to the overview. */
function SignIn({ message, url }: { message: string; url: URL | undefined }) {
  const typed = url?.searchParams.get('token') || undefined;
  const kept = [...(url?.searchParams ?? [])].filter(([name]) => name !== 'token');
  return (
    <Empty title="Enter the token" main>
      <p>{message}</p>
      {typed && (
        <div id="refused-token" role="alert">
          <Notice tone="bad">
            <b>Token:</b> It is not one that this dashboard was started with.
          </Notice>
        </div>
      )}
      <form class="toolbar" action={url ? undefined : '/'}>
        {kept.map(([name, value]) => (
          <input type="hidden" name={name} value={value} />
        ))}
        <input
          type="password"
          name="token"
          value={typed}
          aria-label="Token"
          aria-invalid={typed && 'true'}
          aria-describedby={typed && 'refused-token'}
          required
          autofocus
        />
        <button type="submit" class="primary">
          Open
        </button>
      </form>
    </Empty>
  );
}

/** JSON under `/api/`, a page for a browser, and otherwise one line of text. */
async function answer(
  c: RequestContext,
  status: ContentfulStatusCode,
  message: string,
  named?: string,
): Promise<Response> {
  if (c.req.path.startsWith('/api/')) return c.json({ error: message }, status);
  // The layout shows when crawls ran, which is not for those who are refused.
  const refused = status === 401 || status === 421 || (status === 403 && !c.var.readOnly);
  if (!c.req.header('accept')?.includes('text/html') || (refused && status !== 401))
    return c.text(`${message}\n`, status);
  c.status(status);
  if (refused)
    return renderBare(
      c,
      'Enter the token',
      <SignIn message={message} url={c.req.method === 'GET' ? new URL(c.req.url) : undefined} />,
    );
  const title = named ?? TITLES[status] ?? 'Something went wrong';
  const body = (
    <Empty title={title} main>
      <p>{message}</p>
      <p>
        <Link to="/" class="button">
          Go to the overview
        </Link>
      </p>
    </Empty>
  );
  return status < 500 || named ? renderPage(c, { title }, body) : renderBare(c, title, body);
}

export function answerUnknownRoute(c: RequestContext): Promise<Response> {
  return answer(c, 404, 'The dashboard has nothing at this address.');
}

export function answerError(error: Error, c: RequestContext): Promise<Response> {
  if (error instanceof HTTPException) return answer(c, error.status, error.message);
  if (isLostBody(error)) return answer(c, 500, error.message, 'This version’s body is lost');
  if (error instanceof WebtableError) return answer(c, STATUSES[error.code] ?? 500, error.message);
  console.error(error);
  return answer(c, 500, 'The dashboard failed on this request. The terminal that runs it has the details.');
}
