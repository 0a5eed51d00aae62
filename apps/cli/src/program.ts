import { Command } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { addAlertCommands } from './alerts/alerts.ts';
import { addExportCommand } from './archives/export.ts';
import { addImportCommand } from './archives/import.ts';
import { addBigtableCommand } from './bigtable/command.ts';
import { addClusterCommands } from './cluster/cluster.ts';
import { addCopyCommand } from './cluster/copy.ts';
import { addCrawlCommand } from './crawling/crawl.ts';
import { addSiteCommands } from './crawling/sites.ts';
import { addDemoCommand } from './demo/command.ts';
import { addEngineCommands } from './engine/index.ts';
import { addHistoryCommands } from './history/index.ts';
import { addDiffCommand } from './queries/diff.ts';
import { addLinksCommand } from './queries/links.ts';
import { addPageCommands } from './queries/pages.ts';
import { addReportCommand } from './reports/report.ts';
import { addServeCommand } from './serving/serve.ts';
import { report } from './terminal/failure.ts';
import { tell } from './terminal/output.ts';
import { limitHeapGrowth } from './v8-settings.ts';

const program = new Command('webtable')
  .description('Keeps the history of websites: what a page said then, what changed, and who linked to it.')
  .version(manifest.version)
  .exitOverride()
  .configureOutput({
    outputError: (message) =>
      tell(
        message
          .trim()
          .replace(/^error: (.)/, (_, first: string) => first.toUpperCase())
          .replaceAll('\n', ' '),
      ),
  })
  .addHelpText(
    'after',
    '\nExample:\n  webtable crawl https://example.org/ --serve\n\nEach command has a --help of its own.',
  );

// New buffers count as growth, so in Bigtable's server, whose heap is small, a full collection would follow every 8 MB read.
program.hook('preAction', (_, command) => {
  if (command.name() !== 'bigtable') limitHeapGrowth();
});

addCrawlCommand(program);
addServeCommand(program);
addDemoCommand(program);
addPageCommands(program);
addLinksCommand(program);
addDiffCommand(program);
addReportCommand(program);
addHistoryCommands(program);
addSiteCommands(program);
addAlertCommands(program);
addImportCommand(program);
addExportCommand(program);
addEngineCommands(program);
addBigtableCommand(program);
addCopyCommand(program);
addClusterCommands(program);

// A reader such as `head` may leave before the end.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : report(error)));

await program.parseAsync().catch((error: unknown) => {
  process.exitCode = report(error);
});
