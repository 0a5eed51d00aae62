import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { WebtableError } from '@webtable/engine';
import { limits } from '../limits.ts';
import { HOST, logOf, type Planned, pidFileOf, reserve } from './members.ts';

export function addressOf(plan: readonly Planned[], set: string): string {
  return `${set}/${plan.flatMap((member) => (member.set === set ? `${HOST}:${member.port}` : [])).join(',')}`;
}

function ownArguments(directory: string, plan: readonly Planned[], { name, set }: Planned): string[] {
  if (!set)
    return ['--configdb', addressOf(plan, 'config'), '--setParameter=mongosShutdownTimeoutMillisForSignaledShutdown=0'];
  const data = path.join(directory, name);
  fs.mkdirSync(data, { recursive: true });
  return [
    set === 'config' ? '--configsvr' : '--shardsvr',
    `--replSet=${set}`,
    `--dbpath=${data}`,
    `--wiredTigerCacheSizeGB=${limits.localCacheGigabytes}`,
    `--oplogSize=${limits.localOplogMegabytes}`,
    // A read at a time that a shard has not reached waits for a write there. With no secondary, that is the next flush.
    ...(plan.filter((member) => member.set === set).length === 1
      ? [`--journalCommitInterval=${limits.localJournalMs}`]
      : []),
    // The members share the cores, where more threads would only wait for each other.
    '--setParameter=replWriterThreadCount=1',
    '--setParameter=shutdownTimeoutMillisForSignaledShutdown=0',
  ];
}

/** Starts one member, which outlives this process. */
export async function launch(directory: string, plan: readonly Planned[], member: Planned): Promise<ChildProcess> {
  await once((await reserve(member.port)).close(), 'close');
  const program = member.set ? 'mongod' : 'mongos';
  const child = spawn(
    program,
    [
      ...ownArguments(directory, plan, member),
      `--bind_ip=${HOST}`,
      `--port=${member.port}`,
      '--nounixsocket',
      `--logpath=${logOf(directory, member)}`,
      `--pidfilepath=${pidFileOf(directory, member)}`,
      '--logappend',
      '--quiet',
      // On loopback it would only cost time.
      '--networkMessageCompressors=disabled',
      '--setParameter=diagnosticDataCollectionEnabled=false',
    ],
    { detached: true, stdio: 'ignore' },
  );
  await once(child, 'spawn').catch((cause: Error) => {
    throw new WebtableError(
      'NOT_FOUND',
      `Could not run ${program}. Install MongoDB 8.0, and put mongod and mongos on the PATH.`,
      { cause },
    );
  });
  child.unref();
  return child;
}
