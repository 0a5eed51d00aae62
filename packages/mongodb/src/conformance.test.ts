import { open } from '@webtable/engine';
import { describe, onTestFinished } from 'vitest';
import { describeConformance } from '../../engine/src/testing/conformance/index.ts';
import { cluster, connect, empty, newName } from './testing/cluster.ts';

const client = connect();
const free = [];

async function locate() {
  const name = free.pop() ?? newName();
  onTestFinished(async () => {
    await empty(client, name);
    free.push(name);
  });
  return `${cluster.url}/${name}`;
}

describe.skipIf(!cluster)('on a cluster', () => describeConformance({ locate, open }));
