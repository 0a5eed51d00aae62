import { type Token, Tokenizer } from 'parse5';
import { limits } from '../limits.ts';

/** parse5's tokenizer compares each attribute with all those before it in its tag, so their number is limited. */
export class BoundedTokenizer extends Tokenizer {
  protected override _leaveAttrName(): void {
    if ((this.currentToken as Token.TagToken).attrs.length < limits.attributesPerTag) super._leaveAttrName();
  }
}
