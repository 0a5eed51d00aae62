/** The length of the white space character that starts at a place in valid UTF-8, or 0. White space is what `\s` matches. */
export function spaceBytesAt(text: Uint8Array, at: number): number {
  const first = text[at] as number;
  if (first <= 0x20) return first === 0x20 || (first >= 0x09 && first <= 0x0d) ? 1 : 0;
  return first < 0xc2 ? 0 : wideSpaceBytesAt(text, at);
}

function wideSpaceBytesAt(text: Uint8Array, at: number): number {
  const code = codePointAt(text, at);
  if (code < 0x1680) return code === 0xa0 ? 2 : 0;
  return (code >= 0x2000 && code <= 0x200a) || OTHER_SPACES.includes(code) ? 3 : 0;
}

const OTHER_SPACES = [0x1680, 0x2028, 0x2029, 0x202f, 0x205f, 0x3000, 0xfeff];

/**
 * Copies printable ASCII with single spaces, four bytes at a time, as far as that is all there is. It returns how many
 * bytes to keep, which do not end in a space. The byte before `start` must be none.
 */
export function copyTidyAscii(text: DataView, start: number, end: number, out: DataView, outStart: number): number {
  let at = start;
  let endsInSpace = 0;
  for (; at + 4 <= end; at += 4) {
    // Each test sets the top bit of every byte that passes it.
    const four = text.getInt32(at, true);
    const unprintable = four | ~((four + 0x60606060) | 0);
    const spaces = ~(((four ^ 0x20202020) + 0x7f7f7f7f) | 0) & TOP_BITS;
    const secondSpaces = spaces & ((spaces << 8) | (endsInSpace << 7));
    if ((unprintable & TOP_BITS) | secondSpaces) break;
    out.setInt32(outStart + at - start, four, true);
    endsInSpace = spaces >>> 31;
  }
  return at - start - endsInSpace;
}

const TOP_BITS = 0x80808080 | 0;

/** The character that starts at a place in valid UTF-8. */
export function codePointAt(text: Uint8Array, at: number): number {
  const first = text[at] as number;
  if (first < 0x80) return first;
  const more = first < 0xe0 ? 1 : first < 0xf0 ? 2 : 3;
  let code = first & (0x3f >> more);
  for (let next = 1; next <= more; next++) code = (code << 6) | ((text[at + next] as number) & 0x3f);
  return code;
}
