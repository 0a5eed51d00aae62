import type { Routes } from '../shell/env.ts';
import { alertActions } from './actions.tsx';
import { alerts } from './alerts.tsx';

export const alertScreens: readonly Routes[] = [alerts, alertActions];
