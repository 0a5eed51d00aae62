import type { Erasure, ErasurePlan } from '@webtable/history';
import { type Command, checkedHistory, reporting } from './command.ts';

export interface EraseInput {
  /** A URL or a domain, as a person types it. */
  readonly target: string;
  /** Counts, and changes nothing. */
  readonly dryRun?: boolean;
}

/** Its result is what was stored when it began. */
export const erase: Command<EraseInput, ErasurePlan, ErasurePlan> = {
  access: ({ dryRun }) => (dryRun ? 'read' : 'write'),

  async run(context, { target, dryRun }) {
    const history = await checkedHistory(context);
    const plan = context.earlier ?? (await history.erasures.plan(target));
    if (dryRun) return plan;
    context.checkpoint(plan);
    await (await import('@webtable/crawler')).erase(history, plan, reporting(context));
    return plan;
  },
};

export const undoErase: Command<Pick<EraseInput, 'target'>, Erasure, Erasure> = {
  async run({ history, earlier, checkpoint }, { target }) {
    const { erasures } = await history();
    const erasure = earlier ?? (await erasures.find(target));
    checkpoint(erasure);
    await erasures.undo(erasure);
    return erasure;
  },
};
