import type { Metadata } from '../metadata.ts';

/** The parts that surround what a page is about. */
export type Frame = 'menu' | 'header' | 'footer' | 'sidebar' | 'banner' | 'related' | 'surroundings' | 'unseen';

/** `article` is the running text of a page that is mostly that. `content` is all else that is not known to be frame. */
export type Region = Frame | 'article' | 'content';

export const isFrame = (region: Region): region is Frame => region !== 'article' && region !== 'content';

/** The labels of a menu are about this short. Headlines are longer. */
export const LABEL_BYTES = 30;

/** A line of text, or the URL of a link or an image. */
export interface Block {
  readonly text: string;
  readonly region: Region;
  readonly inTable?: boolean;
  /** Set for a line that comes before the page's heading. */
  readonly isLeading?: boolean;
  /** Set for a line that is mostly the text of links or buttons. */
  readonly isLink?: boolean;
  /** For a link or an image: the index of the line that it is in. */
  readonly line?: number;
}

export interface Outline {
  readonly url?: string;
  readonly title: string;
  /** Undefined where there is no page to have any, as for a redirect. */
  readonly metadata?: Metadata;
  readonly isHome?: boolean;
  /** Set if it is HTML. Other bodies are mostly data, in which a small number is there to be read. */
  readonly isPage?: boolean;
  /** Set if much of the body could not be read, so that more may have changed than can be seen. */
  readonly isPartial?: boolean;
  readonly lines: readonly Block[];
  readonly links: readonly Block[];
  readonly images: readonly Block[];
}
