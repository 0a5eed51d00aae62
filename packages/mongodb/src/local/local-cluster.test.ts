import { expect, onTestFinished, test } from 'vitest';
import { temporaryDirectory } from '../../../engine/src/testing/databases.ts';
import { cluster } from '../testing/cluster.ts';
import { LocalCluster } from './local-cluster.ts';
import { isRunning } from './members.ts';

test.skipIf(!cluster)(
  'stopping ends every process, even a router that does not answer',
  async () => {
    const local = await LocalCluster.start(temporaryDirectory(), { port: 0, shards: 1 });
    const members = await local.members();
    const running = () => members.filter((member) => isRunning(local.directory, member, member.pid));
    onTestFinished(() => running().map(({ pid }) => process.kill(pid, 'SIGKILL')));
    expect(running()).toEqual(members);
    process.kill(members[0].pid, 'SIGSTOP');
    await local.stop();
    expect(running()).toEqual([]);
  },
  300_000,
);
