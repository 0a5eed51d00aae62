/** A `minor` change is one that most readers would not want to be told of. When in doubt, a change is `major`. */
export type Weight = 'major' | 'minor';

export interface Weighed {
  readonly weight: Weight;
  /** Why, in a few words that can follow a colon: "only the footer". */
  readonly reason: string;
}
