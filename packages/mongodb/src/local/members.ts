// The processes of a local cluster, and the file in its directory that lists them.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { WebtableError } from '@webtable/engine';
import { type Db, MongoClient } from 'mongodb';
import { limits } from '../limits.ts';

export const HOST = '127.0.0.1';
const PLAN = 'cluster.json';

/** The router comes first, and has the port that the user chose. The first shard has three members, and the others one. */
function shapeOf(shards: number): [name: string, set: string | undefined][] {
  const others = Array.from({ length: shards - 1 }, (_, index) => `shard${index + 2}`);
  return [
    ['router', undefined],
    ['config', 'config'],
    ['shard1-a', 'shard1'],
    ['shard1-b', 'shard1'],
    ['shard1-c', 'shard1'],
    ...others.map((name): [string, string] => [name, name]),
  ];
}

export interface Planned {
  readonly name: string;
  /** The replica set: `config`, `shard1`, `shard2` and so on. The router is in none. */
  readonly set: string | undefined;
  readonly port: number;
}

export interface Member extends Planned {
  readonly role: 'router' | 'primary' | 'secondary' | 'starting' | 'stopped';
  readonly pid: number | undefined;
}

export const logOf = (directory: string, { name }: Planned): string => path.join(directory, `${name}.log`);

export const pidFileOf = (directory: string, { name }: Planned): string => path.join(directory, `${name}.pid`);

function readIfThere(file: string): string {
  try {
    return fs.readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

/** Whether the process is this member, as its arguments show. An id may have passed to another program. */
export function isRunning(directory: string, member: Planned, pid: number): boolean {
  const command =
    process.platform === 'linux'
      ? readIfThere(`/proc/${pid}/cmdline`)
      : spawnSync('ps', ['-ww', '-o', 'command=', '-p', `${pid}`], { encoding: 'utf8' }).stdout;
  return command?.includes(`--logpath=${logOf(directory, member)}`) === true;
}

/** The id of a member's process, even if it is too busy to answer or does not listen yet. */
export function processOf(directory: string, member: Member): number | undefined {
  const pid = member.pid ?? Number(readIfThere(pidFileOf(directory, member)));
  return pid > 0 && isRunning(directory, member, pid) ? pid : undefined;
}

/** Holds the port until the server is closed. Port 0 takes a free one. */
export async function reserve(port: number): Promise<net.Server> {
  const server = net.createServer().listen(port, HOST);
  await once(server, 'listening').catch((cause: Error) => {
    throw new WebtableError('IO_FAILED', `The cluster needs port ${port}, and cannot have it: ${cause.message}.`);
  });
  return server;
}

export function readPlan(directory: string): Planned[] | undefined {
  const file = path.join(directory, PLAN);
  if (!fs.existsSync(file)) return undefined;
  try {
    const ports: Record<string, unknown> = JSON.parse(fs.readFileSync(file, 'utf8')).ports;
    const shape = shapeOf(1 + Object.keys(ports).filter((name) => /^shard\d+$/.test(name)).length);
    if (shape.every(([name]) => Number.isInteger(ports[name])))
      return shape.map(([name, set]) => ({ name, set, port: ports[name] as number }));
  } catch {}
  throw new WebtableError('CORRUPT', `${file} does not list the ports of a local cluster.`);
}

/** Takes ports in a row, or any that are free if `port` is 0. */
export async function writePlan(directory: string, port: number, shards: number): Promise<Planned[]> {
  const shape = shapeOf(shards);
  fs.mkdirSync(directory, { recursive: true });
  if (fs.readdirSync(directory).length > 0)
    throw new WebtableError(
      'NOT_A_DATABASE',
      `${directory} holds other files. Give the cluster a directory of its own.`,
    );
  const servers: net.Server[] = [];
  try {
    for (const index of shape.keys()) servers.push(await reserve(port && port + index));
    const ports = shape.map(([name], index) => [
      name,
      ((servers[index] as net.Server).address() as net.AddressInfo).port,
    ]);
    fs.writeFileSync(path.join(directory, PLAN), `${JSON.stringify({ ports: Object.fromEntries(ports) })}\n`);
  } finally {
    await Promise.all(servers.map((server) => once(server.close(), 'close')));
  }
  return readPlan(directory) as Planned[];
}

export async function withAdmin<T>(
  { port }: Planned,
  work: (admin: Db, client: MongoClient) => Promise<T>,
): Promise<T> {
  const client = new MongoClient(`mongodb://${HOST}:${port}`, {
    directConnection: true,
    serverSelectionTimeoutMS: limits.memberAnswerMs,
  });
  try {
    return await work(client.db('admin'), client);
  } finally {
    await client.close();
  }
}

async function listens(port: number): Promise<boolean> {
  const socket = net.connect(port, HOST);
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** The server itself is asked, since a process id or a port may have passed to another program. */
export async function inspect(directory: string, planned: Planned): Promise<Member> {
  const stopped: Member = { ...planned, role: 'stopped', pid: undefined };
  if (!(await listens(planned.port))) return stopped;
  return withAdmin(planned, async (admin): Promise<Member> => {
    const { parsed } = await admin.command({ getCmdLineOpts: 1 });
    if (parsed.systemLog?.path !== logOf(directory, planned)) return stopped;
    const { pid } = await admin.command({ serverStatus: 1 });
    const { isWritablePrimary, secondary } = await admin.command({ hello: 1 });
    const role = isWritablePrimary ? 'primary' : secondary ? 'secondary' : 'starting';
    return { ...planned, role: planned.set ? role : 'router', pid: Number(pid) };
  }).catch(() => stopped);
}
