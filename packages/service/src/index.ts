export type { CommandEvent } from './commands/command.ts';
export type { CrawlInput } from './commands/crawl.ts';
export type { CommandName, InputOf, ResultOf } from './commands/index.ts';
export { editedSite, type SiteEdit } from './commands/sites.ts';
export type { Job, Progress } from './job.ts';
export { readDatabase } from './read.ts';
export { runDeliveries } from './schedules/alerts.ts';
export { repeatCrawl, runSchedules, type Schedules } from './schedules/crawls.ts';
export { type RunOptions, Service } from './service.ts';
