// Node has no flock, and a process id can be reused. So the lock is a listening socket in the directory: the kernel
// closes it when its process dies, and anyone who shares the directory can tell by connecting.
//
// A contender listens first and looks for others second. Of two that overlap, at least one sees the other.
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { ioFailure, systemCode, WebtableError } from '../../errors.ts';

export const LOCK_NAME = /^lock-(\d+)-[\da-f]{8}$/;

const ATTEMPTS = 5;
/** A socket's whole path holds 103 bytes on macOS, and the lock's name takes up to 25. */
const MAX_DIRECTORY_BYTES = 75;

/** What file systems answer that have no sockets, or whose sockets cannot be connected to. */
const NO_SOCKETS = ['EPERM', 'ENOTSUP', 'EOPNOTSUPP', 'ENOSYS', 'EINVAL', 'EIO', 'ECONNREFUSED', 'ENOTSOCK'];

type Release = () => Promise<void>;

async function listen(address: string): Promise<Release> {
  const server = net.createServer((socket) => socket.destroy()).unref();
  // `exclusive` keeps a cluster worker from borrowing its primary's socket. Other users must be able to probe it.
  await once(server.listen({ path: address, exclusive: true, writableAll: true }), 'listening');
  return () => new Promise((resolve) => server.close(() => resolve()));
}

/** The error that says that nobody listens there, if nobody does. */
async function refusalAt(address: string): Promise<unknown> {
  const socket = net.connect(address);
  try {
    await once(socket, 'connect');
    return undefined;
  } catch (error) {
    return ['ECONNREFUSED', 'ENOENT', 'ENOTSOCK'].includes(systemCode(error) ?? '') ? error : undefined;
  } finally {
    socket.destroy();
  }
}

function locked(directory: string, holder?: string): WebtableError {
  const who = holder ? `Process ${LOCK_NAME.exec(holder)?.[1]}` : 'Another process';
  return new WebtableError('LOCKED', `${who} is writing to ${directory}, and a database takes one writer at a time.`);
}

/** What it means if no socket can be made in a directory. */
function cannotLock(directory: string, cause: unknown): WebtableError {
  const code = systemCode(cause) ?? '';
  if (!NO_SOCKETS.includes(code)) return ioFailure(`take the lock of ${directory}`, cause);
  return new WebtableError(
    'IO_FAILED',
    `The file system of ${directory} cannot hold the writer's lock, which is a Unix socket (${code}). FAT and exFAT drives, network shares and folders shared with a virtual machine often cannot. Move the database to a local disk; it can still be read where it is.`,
    { cause },
  );
}

/** The name of another live lock. Dead ones are cleared away. */
async function findRival(directory: string, own: string): Promise<string | undefined> {
  for (const name of fs.readdirSync(directory)) {
    if (name === own || !LOCK_NAME.test(name)) continue;
    if (!(await refusalAt(path.join(directory, name)))) return name;
    fs.rmSync(path.join(directory, name), { force: true });
  }
  return undefined;
}

async function contend(directory: string, reachedAs: string): Promise<Release> {
  for (let attempt = 1; ; attempt++) {
    const name = `lock-${process.pid}-${randomBytes(4).toString('hex')}`;
    const close = await listen(path.join(reachedAs, name)).catch((error: unknown) => {
      throw cannotLock(directory, error);
    });
    const release = async (): Promise<void> => {
      fs.rmSync(path.join(directory, name), { force: true });
      await close();
    };
    // Where a live lock looks dead, two writers would both get in.
    const refusal = await refusalAt(path.join(reachedAs, name));
    if (refusal && systemCode(refusal) !== 'ENOENT') {
      await release();
      throw cannotLock(directory, refusal);
    }
    const rival = await findRival(reachedAs, name);
    // Between its bind and its listen our socket looked dead, and someone may have removed it.
    if (!rival && fs.existsSync(path.join(directory, name))) return release;
    await release();
    if (attempt === ATTEMPTS) throw locked(directory, rival);
    await setTimeout(5 + Math.random() * 40);
  }
}

export async function lockDirectory(directory: string): Promise<Release> {
  if (process.platform === 'win32') {
    const id = createHash('sha256').update(fs.realpathSync.native(directory).toLowerCase()).digest('hex');
    return listen(`\\\\.\\pipe\\webtable-${id}`).catch((error: unknown) => {
      throw systemCode(error) === 'EADDRINUSE' ? locked(directory) : error;
    });
  }
  if (Buffer.byteLength(directory) <= MAX_DIRECTORY_BYTES) return contend(directory, directory);
  const shortcut = `/tmp/webtable-${randomBytes(8).toString('hex')}`;
  fs.symlinkSync(directory, shortcut);
  try {
    return await contend(directory, shortcut);
  } finally {
    fs.unlinkSync(shortcut);
  }
}
