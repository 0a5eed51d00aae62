import type { Command } from 'commander';
import { addChangesCommand } from './changes.ts';
import { addClockCommand } from './clock.ts';
import { addEraseCommand } from './erase.ts';
import { addReindexCommand } from './reindex.ts';
import { addRetentionCommand } from './retention.ts';
import { addRulesCommand } from './rules.ts';
import { addSearchCommand } from './search.ts';
import { addValuesCommand } from './values.ts';

export function addHistoryCommands(program: Command): void {
  addChangesCommand(program);
  addSearchCommand(program);
  addRulesCommand(program);
  addValuesCommand(program);
  addRetentionCommand(program);
  addEraseCommand(program);
  addReindexCommand(program);
  addClockCommand(program);
}
