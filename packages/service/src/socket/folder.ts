// The socket lies in a folder of the database that only its owner may enter, because a socket's own mode is ignored by
// some systems, and cannot be set before it listens. The folder is there only while it is in use.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';

/** A socket's whole path holds 103 bytes on macOS. */
const MAX_PATH_BYTES = 103;
const NAME = /^(socket|input)-(\d+)-[\da-f]{8}$/;

const folderOf = (directory: string): string => path.resolve(directory, 'service');

/** Whether a folder may be trusted with a command's credentials: it is this user's or, for root, the database's owner's. */
function isTrusted(folder: string): boolean {
  const [status, user] = [fs.lstatSync(folder), process.getuid?.()];
  if (user === undefined) return true;
  const owners = user === 0 ? [0, fs.statSync(path.dirname(folder)).uid] : [user];
  return status.isDirectory() && owners.includes(status.uid) && (status.mode & 0o077) === 0;
}

/** A new path in the folder, which is made if need be. */
export function newPath(directory: string, kind: 'socket' | 'input'): string {
  const folder = folderOf(directory);
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  // A copy of the directory may have been given other modes.
  fs.chmodSync(folder, 0o700);
  if (!isTrusted(folder)) throw new Error(`${folder} belongs to another user`);
  return path.join(folder, `${kind}-${process.pid}-${randomBytes(4).toString('hex')}`);
}

/** Removes a file, and the folder if that empties it. Whatever cannot be removed is cleared away by the next holder. */
export function removePath(file: string): void {
  try {
    fs.rmSync(file, { force: true });
    fs.rmdirSync(path.dirname(file));
  } catch {}
}

function entriesOf(folder: string): { file: string; kind: string; pid: number }[] {
  return fs.readdirSync(folder).flatMap((name) => {
    const [, kind, pid] = NAME.exec(name) ?? [];
    return kind ? [{ file: path.join(folder, name), kind, pid: Number(pid) }] : [];
  });
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Calls `use` with an address for a socket's file: a pipe's name on Windows, and a brief link for a path that is too long. */
async function reach<T>(file: string, use: (address: string) => Promise<T>): Promise<T> {
  if (process.platform === 'win32') return use(`\\\\.\\pipe\\webtable-${path.basename(file)}`);
  if (Buffer.byteLength(file) <= MAX_PATH_BYTES) return use(file);
  const shortcut = `/tmp/webtable-${randomBytes(8).toString('hex')}`;
  fs.symlinkSync(path.dirname(file), shortcut);
  return use(path.join(shortcut, path.basename(file))).finally(() => fs.unlinkSync(shortcut));
}

/** For the process that has the database's lock. Resolves to a function that stops listening. */
export async function listen(directory: string, onConnection: (socket: net.Socket) => void): Promise<() => void> {
  const own = newPath(directory, 'socket');
  for (const { file, kind, pid } of entriesOf(path.dirname(own)))
    if (kind === 'socket' || !isRunning(pid)) fs.rmSync(file, { force: true });
  // A connection that cannot be accepted is tried again by its own process.
  const server = net.createServer((socket) => onConnection(socket.on('error', () => {}))).on('error', () => {});
  await reach(own, (address) => once(server.listen({ path: address, exclusive: true }), 'listening'));
  if (process.platform === 'win32') fs.writeFileSync(own, '');
  return () => {
    server.close();
    removePath(own);
  };
}

export interface Connection {
  readonly socket: net.Socket;
  readonly pid: number;
}

/** Undefined unless a process listens there that this user may reach and trust. */
export async function connect(directory: string): Promise<Connection | undefined> {
  const folder = folderOf(directory);
  try {
    const found = isTrusted(folder) ? entriesOf(folder).find(({ kind }) => kind === 'socket') : undefined;
    if (!found) return undefined;
    return await reach(found.file, async (address) => {
      const socket = net.connect(address).on('error', () => {});
      await once(socket, 'connect');
      return { socket, pid: found.pid };
    });
  } catch {
    // The lock then says whether another process is writing.
    return undefined;
  }
}
