/** Whether all of `text` fits a pattern, given as the literal pieces between its `*`s. It never backtracks. */
export function fitsPieces(pieces: readonly string[], text: string): boolean {
  const first = pieces[0] as string;
  if (pieces.length === 1) return text === first;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (let index = 1; index < pieces.length - 1; index++) {
    const piece = pieces[index] as string;
    at = text.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  const last = pieces.at(-1) as string;
  return text.length - last.length >= at && text.endsWith(last);
}

/** A test of whether text fits any of the patterns, in which `*` stands for anything and all else for itself. */
export function anyGlob(patterns: readonly string[]): (text: string) => boolean {
  const split = patterns.map((pattern) => pattern.split('*'));
  return (text) => split.some((pieces) => fitsPieces(pieces, text));
}
