import type { Routes } from '../shell/env.ts';

export const ruleScreens: readonly Routes[] = [];
