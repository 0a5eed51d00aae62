#!/usr/bin/env node
// A module that imports what this Node lacks fails before any code runs, so the program is loaded after the check.
import manifest from '../package.json' with { type: 'json' };
import { requireNode } from './node-version.mjs';

requireNode(manifest.engines.node);
await import('./program.ts');
