import { Tokenizer } from 'htmlparser2';

export interface StartTag {
  readonly name: string;
  readonly attributes: Map<string, string>;
  readonly selfClosing: boolean;
}

export interface TokenHandler {
  doctype(text: string): void;
  start(tag: StartTag): void;
  end(name: string): void;
  /** With its entities decoded, unless it is the text of an element such as `<style>`. It may come in pieces. */
  text(text: string): void;
}

/** A page's tags as they are written, with none implied and no tree. Comments are left out. */
export function readTokens(html: string, handler: TokenHandler): void {
  let [name, attribute, value] = ['', '', ''];
  let attributes = new Map<string, string>();
  const lower = (start: number, end: number): string => html.slice(start, end).toLowerCase();
  const ignore = (): void => {};
  const tokenizer = new Tokenizer(
    { decodeEntities: true },
    {
      onopentagname(start, end) {
        [name, attributes] = [lower(start, end), new Map()];
      },
      onattribname(start, end) {
        [attribute, value] = [lower(start, end), ''];
      },
      onattribdata(start, end) {
        value += html.slice(start, end);
      },
      onattribentity(codePoint) {
        value += String.fromCodePoint(codePoint);
      },
      onattribend() {
        if (!attributes.has(attribute)) attributes.set(attribute, value);
      },
      onopentagend: () => handler.start({ name, attributes, selfClosing: false }),
      onselfclosingtag: () => handler.start({ name, attributes, selfClosing: true }),
      onclosetag: (start, end) => handler.end(lower(start, end)),
      ontext: (start, end) => handler.text(html.slice(start, end)),
      ontextentity: (codePoint) => handler.text(String.fromCodePoint(codePoint)),
      ondeclaration: (start, end) => handler.doctype(html.slice(start, end)),
      oncdata: ignore,
      oncomment: ignore,
      onprocessinginstruction: ignore,
      onend: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
}
