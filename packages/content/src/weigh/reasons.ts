import type { Frame } from './blocks.ts';
import type { EditedPart } from './edits.ts';

const FRAMES: Record<Frame, string> = {
  menu: 'the menu',
  header: 'the header',
  footer: 'the footer',
  sidebar: 'the sidebar',
  banner: 'a banner',
  related: 'related links',
  surroundings: 'what surrounds the main text',
  unseen: 'a part that is not shown',
};

export const inFrame = (frame: Frame): string => `only ${FRAMES[frame]}`;

export const MINOR = {
  title: 'only the title',
  description: 'only the description',
  canonical: 'only the canonical',
  hreflang: 'only the hreflang links',
  noindex: 'only where it says noindex',
  clock: 'a clock',
  today: "today's date",
  age: 'only how long ago something was',
  counter: 'a counter that moves at every visit',
  address: 'an address that differs at every visit',
  flips: 'this block comes and goes',
  repeated: 'text that the whole site repeats',
  invisible: 'only characters that are not shown',
  link: 'only where a link in the text leads',
  image: 'only an illustration',
  imageAddress: 'the same image at another address',
} as const;

export const MAJOR = {
  price: 'a price changed',
  table: 'a table changed',
  partial: 'not all of the page can be read',
  revised: 'its date of revision changed',
  article: 'the main text changed',
  noindex: 'it can no longer be indexed',
  indexable: 'it can now be indexed',
  canonicalLeaves: 'its canonical names another site',
  canonicalReturns: 'its canonical no longer names another site',
  canonicalOther: 'its canonical names another page',
} as const;

export const PARTS: Record<Exclude<EditedPart, 'metadata'>, string> = {
  text: 'the text changed',
  title: 'the title changed',
  links: 'a link changed',
  images: 'an image changed',
};

/** One reason for several minor edits: "only the menu and the footer; a clock". */
export function joinReasons(reasons: Iterable<string>): string {
  const order = [...Object.keys(FRAMES).map((frame) => inFrame(frame as Frame)), ...Object.values<string>(MINOR)];
  const distinct = [...new Set(reasons)].sort((a, b) => order.indexOf(a) - order.indexOf(b));
  const parts = distinct.filter((reason) => reason.startsWith('only ')).map((reason) => reason.slice('only '.length));
  const listed = parts.length > 0 ? [`only ${new Intl.ListFormat('en-GB').format(parts)}`] : [];
  return [...listed, ...distinct.filter((reason) => !reason.startsWith('only '))].join('; ');
}
