/** A place in each of two sequences that may belong together, and what it is worth to keep them so. */
export interface Match {
  readonly i: number;
  readonly j: number;
  readonly weight: number;
}

interface Step {
  readonly match: Match;
  readonly total: number;
  readonly before: Step | undefined;
}

/**
 * The matches of the greatest total weight that are in order on both sides. They must be given by rising `i`, and by
 * falling `j` within one `i`. Every `j` is less than `length`.
 */
export function heaviestChain(matches: Iterable<Match>, length: number): Match[] {
  // A Fenwick tree of the best chain that ends at each `j`.
  const ends = new Array<Step | undefined>(length + 1).fill(undefined);
  const bestBefore = (j: number): Step | undefined => {
    let best: Step | undefined;
    for (let at = j; at > 0; at -= at & -at) if ((ends[at]?.total ?? 0) > (best?.total ?? 0)) best = ends[at];
    return best;
  };
  for (const match of matches) {
    const before = bestBefore(match.j);
    const step = { match, total: (before?.total ?? 0) + match.weight, before };
    for (let at = match.j + 1; at <= length; at += at & -at) if (step.total > (ends[at]?.total ?? 0)) ends[at] = step;
  }
  const chain: Match[] = [];
  for (let step = bestBefore(length); step; step = step.before) chain.push(step.match);
  return chain.reverse();
}
