import { contentLimits } from '@webtable/content';
import { limits as historyLimits } from './limits.ts';

export const limits = Object.freeze({
  ...contentLimits,
  ...historyLimits,
  parcelBytes: contentLimits.threadBatchBytes,
});
