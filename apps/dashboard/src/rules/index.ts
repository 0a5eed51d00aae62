import type { Routes } from '../shell/env.ts';
import { hostRules, saveHostRules } from './host.tsx';
import { ignore, saveIgnore } from './ignore.tsx';
import { values } from './values.tsx';

export const ruleScreens: readonly Routes[] = [ignore, saveIgnore, hostRules, saveHostRules, values];
