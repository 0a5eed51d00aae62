import { siteBroken, siteBrokenPages } from './broken.tsx';
import { siteIndexing, siteOrphans, siteTitles } from './page-problems.tsx';
import { siteRedirects, siteRemoved } from './problems.tsx';
import { siteRanks } from './ranks.tsx';
import { siteStatuses } from './statuses.tsx';
import { siteSummary } from './summary.tsx';
import { siteTree } from './tree.tsx';

export const siteScreens = [
  ...[siteSummary, siteTree, siteStatuses, siteBroken, siteBrokenPages, siteRedirects, siteRemoved],
  ...[siteIndexing, siteTitles, siteOrphans, siteRanks],
];
