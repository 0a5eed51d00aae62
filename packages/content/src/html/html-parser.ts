import { type Handler, Parser } from 'htmlparser2';
import { limits } from '../limits.ts';

/** Links and raw text keep their contents somewhat deeper than other elements. */
const KEPT_DEEPER = /^(?:a|script|style|textarea|title|xmp)$/;

/** Each tag costs htmlparser2 time in proportion to the depth, so an element that is too deep is read as empty. */
class BoundedParser extends Parser {
  readonly #open: { count: number };
  /** The name of the start tag that is being read, if it is too deep. */
  #tooDeep: string | undefined;
  #isStarting = false;

  constructor(handler: Partial<Handler>, options: { xmlMode?: boolean }) {
    const open = { count: 0 };
    const counting: Partial<Handler> = {
      onopentagname(name) {
        open.count++;
        handler.onopentagname?.(name);
      },
      onclosetag(name, isImplied) {
        open.count--;
        handler.onclosetag?.(name, isImplied);
      },
    };
    const get = (own: Partial<Handler>, event: keyof Handler) => own[event] ?? handler[event]?.bind(handler);
    super(new Proxy(counting, { get }), options);
    this.#open = open;
  }

  override onopentagname(start: number, endIndex: number): void {
    this.#isStarting = true;
    super.onopentagname(start, endIndex);
  }

  override onopentagend(endIndex: number): void {
    super.onopentagend(endIndex);
    this.#tooDeep = undefined;
  }

  override onselfclosingtag(endIndex: number): void {
    super.onselfclosingtag(endIndex);
    this.#tooDeep = undefined;
  }

  /** The parser asks at each end of a start tag, and must get the same answer. */
  protected override isVoidElement(name: string): boolean {
    if (this.#isStarting && this.#open.count >= limits.elementDepth + (KEPT_DEEPER.test(name) ? 8 : 0))
      this.#tooDeep = name;
    this.#isStarting = false;
    return name === this.#tooDeep || super.isVoidElement(name);
  }
}

/** @deprecated It does not follow the HTML standard, and is kept only for programs that import it. Use `analyse`. */
export function parseHtml(html: string, handler: Partial<Handler>, options: { xmlMode?: boolean } = {}): void {
  new BoundedParser(handler, options).end(html);
}
