import type { Routes } from '../shell/env.ts';
import { crawls } from './crawls.tsx';
import { confirmForget, forgetSite } from './forget.tsx';
import { run } from './runs.tsx';
import { saveSettings, settings } from './settings.tsx';
import { revisit, start, stop } from './start.tsx';

export const crawlScreens: readonly Routes[] = [
  crawls,
  run,
  settings,
  start,
  revisit,
  stop,
  saveSettings,
  confirmForget,
  forgetSite,
];
