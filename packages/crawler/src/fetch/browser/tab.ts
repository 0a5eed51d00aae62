import type { Protocol } from 'devtools-protocol';
import { DEFAULT_AGENT } from '../fetcher.ts';
import { type DevTools, ignore, ProtocolError, type Session } from './chromium/devtools.ts';
import type { DrawOptions } from './drawing.ts';
import { preparePage } from './in-page/prepare.ts';
import { limits } from './limits.ts';
import type { PageRequests } from './page-requests.ts';

/** A function that runs in the page. It is sent as text, so it can use nothing from its module. */
type InPage<A extends unknown[], R> = (...args: A) => R;

/** An object that stays in the page. */
export class Handle {
  readonly objectId: string | undefined;

  constructor({ objectId }: Protocol.Runtime.RemoteObject) {
    this.objectId = objectId;
  }
}

/** One page in the browser, with the frames and workers that it starts. */
export class Tab {
  readonly session: Session;
  /** The URL of its document as that was loaded. */
  url: string;
  /** How many documents it has shown. */
  navigations = 0;
  /** The first few errors that the scripts of its document did not catch. */
  errors: string[] = [];
  readonly #devTools: DevTools;
  readonly #frameId: string;
  readonly #options: DrawOptions;
  readonly #requests: PageRequests;
  readonly #sessionIds: string[] = [];
  #world: Promise<number> | undefined;

  constructor(
    devTools: DevTools,
    target: { targetId: string; sessionId: string },
    options: DrawOptions,
    requests: PageRequests,
  ) {
    this.#devTools = devTools;
    this.#frameId = target.targetId;
    this.#options = options;
    this.#requests = requests;
    this.url = options.url;
    this.session = this.#attach(target.sessionId);
    this.session.on('Page.frameNavigated', ({ frame }) => {
      if (frame.id !== this.#frameId) return;
      this.url = frame.unreachableUrl ?? frame.url + (frame.urlFragment ?? '');
      this.navigations++;
      this.errors = [];
      this.#world = undefined;
    });
    this.session.on('Runtime.exceptionThrown', ({ exceptionDetails: { exception, text } }) => {
      if (this.errors.length < limits.errorsPerPage)
        this.errors.push((exception?.description ?? text).slice(0, 200).split('\n', 1)[0] as string);
    });
  }

  /** Resolves once the browser has begun to show the document, or else to the reason why it will not. */
  async load(): Promise<string | undefined> {
    const { session } = this;
    const { width, height } = limits.viewport;
    await Promise.all([
      this.#prepare(session),
      session.send('Runtime.enable'),
      session.send('Emulation.setDeviceMetricsOverride', {
        width,
        height,
        screenWidth: width,
        screenHeight: height,
        deviceScaleFactor: 1,
        mobile: false,
      }),
      session.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
      // Every machine of a cluster is to draw a page alike.
      session.send('Emulation.setTimezoneOverride', { timezoneId: 'UTC' }),
      session.send('Emulation.setLocaleOverride', { locale: 'en-US' }),
      session.send('Emulation.setEmulatedMedia', {
        features: [
          { name: 'prefers-reduced-motion', value: 'reduce' },
          { name: 'prefers-color-scheme', value: 'light' },
        ],
      }),
    ]);
    return (await session.send('Page.navigate', { url: this.#options.url })).errorText;
  }

  /** The world in which our functions run. It has the page's DOM, but none of its scripts' variables or patches. */
  world(): Promise<number> {
    this.#world ??= this.session
      .send('Page.createIsolatedWorld', { frameId: this.#frameId, worldName: 'webtable' })
      .then(({ executionContextId }) => executionContextId);
    return this.#world;
  }

  /** Calls a function in the page. Each argument is JSON, a handle, or another such function. */
  async call<A extends unknown[], R>(
    action: InPage<A, R>,
    ...args: { [I in keyof A]: A[I] | Handle }
  ): Promise<Awaited<R>> {
    const source = args.map((arg, index) => (typeof arg === 'function' ? String(arg) : `arguments[${index}]`));
    const { result, exceptionDetails } = await this.session.send('Runtime.callFunctionOn', {
      functionDeclaration: `function () { return (${action})(${source}); }`,
      arguments: args.map((arg) => (arg instanceof Handle ? { objectId: arg.objectId } : { value: arg })),
      executionContextId: await this.world(),
      returnByValue: true,
      awaitPromise: true,
    });
    if (exceptionDetails) throw new ProtocolError(exceptionDetails.exception?.description?.split('\n', 1)[0]);
    return result.value;
  }

  end(): void {
    for (const id of this.#sessionIds) this.#devTools.end(id);
  }

  #attach(sessionId: string): Session {
    const session = this.#devTools.session(sessionId);
    this.#sessionIds.push(sessionId);
    session.on('Fetch.requestPaused', (paused) => void this.#requests.handle(session, paused, this.#frameId));
    session.on('Page.frameNavigated', ({ frame }) => this.#requests.navigated(frame.id, frame.securityOrigin));
    session.on('Page.javascriptDialogOpening', ({ type }) => {
      session.send('Page.handleJavaScriptDialog', { accept: type === 'beforeunload' }).catch(ignore);
    });
    session.on('Target.attachedToTarget', ({ sessionId: childId, targetInfo }) => {
      const child = this.#attach(childId);
      if (targetInfo.type === 'iframe') this.#prepare(child).catch(ignore);
      child.send('Runtime.runIfWaitingForDebugger').catch(ignore);
    });
    return session;
  }

  /** A frame from another site is a target of its own. A worker's requests count as those of its frame. */
  #prepare(session: Session): Promise<unknown> {
    const { url, userAgent = DEFAULT_AGENT } = this.#options;
    return Promise.all([
      session.send('Fetch.enable'),
      session.send('Page.enable'),
      session.send('Page.addScriptToEvaluateOnNewDocument', { source: `(${preparePage})(${JSON.stringify(url)})` }),
      session.send('Emulation.setUserAgentOverride', { userAgent, acceptLanguage: 'en-US,en' }),
      session.send('Target.setAutoAttach', {
        autoAttach: true,
        waitForDebuggerOnStart: true,
        flatten: true,
      }),
    ]);
  }
}
