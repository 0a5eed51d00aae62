import { type Token, TokenizerMode } from 'parse5';
import { serializeDoctypeContent } from 'parse5-htmlparser2-tree-adapter';
import { BoundedTokenizer } from '../html/tokenizer.ts';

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

/** The elements that hold text. Replay runs no script, so what is in a `<noscript>` is markup. */
const MODES = new Map<string, BoundedTokenizer['state']>([
  ['script', TokenizerMode.SCRIPT_DATA],
  ['style', TokenizerMode.RAWTEXT],
  ['xmp', TokenizerMode.RAWTEXT],
  ['title', TokenizerMode.RCDATA],
  ['textarea', TokenizerMode.RCDATA],
]);

/** A page's tags as they are written, with none implied and no tree. Comments are left out. */
export function readTokens(html: string, handler: TokenHandler): void {
  const text = ({ chars }: Token.CharacterToken): void => handler.text(chars);
  const ignore = (): void => {};
  const tokenizer: BoundedTokenizer = new BoundedTokenizer(
    {},
    {
      onStartTag({ tagName, attrs, selfClosing }) {
        if (!selfClosing) tokenizer.state = MODES.get(tagName) ?? TokenizerMode.DATA;
        handler.start({
          name: tagName,
          attributes: new Map(attrs.map(({ name, value }) => [name, value])),
          selfClosing,
        });
      },
      onEndTag: ({ tagName }) => handler.end(tagName),
      onDoctype: ({ name, publicId, systemId }) =>
        handler.doctype(serializeDoctypeContent(name ?? '', publicId ?? '', systemId ?? '').slice(1)),
      onCharacter: text,
      onWhitespaceCharacter: text,
      onNullCharacter: ignore,
      onComment: ignore,
      onEof: ignore,
    },
  );
  tokenizer.write(html, true);
}
