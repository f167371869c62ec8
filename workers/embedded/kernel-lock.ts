import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { constants, open, realpath } from 'node:fs/promises';
import { createServer } from 'node:net';
import { codeOf, SetupError } from './errors.ts';

const MACOS_O_EXLOCK = 0x20;
const SOCKET_NAME_BYTES = 108;

export interface Lock {
  release(): Promise<void>;
}

/**
 * Locks a folder, unless someone holds it. The kernel drops the lock when its process ends, so there
 * is no stale lock to recognise after `kill -9` or a reboot.
 */
export async function tryLock(folder: string): Promise<Lock | undefined> {
  if (process.platform !== 'linux' && process.platform !== 'darwin') {
    throw new SetupError('Stellwerk runs on Linux and macOS. On Windows, use WSL or Docker.');
  }
  try {
    return await (process.platform === 'linux' ? bindAbstractSocket(folder) : openExclusively(folder));
  } catch (error) {
    if (codeOf(error) === 'EADDRINUSE' || codeOf(error) === 'EAGAIN') return undefined;
    throw error;
  }
}

/** Node.js has no flock(), but a name in Linux's abstract socket namespace has one owner, too. */
async function bindAbstractSocket(folder: string): Promise<Lock> {
  const digest = createHash('sha256')
    .update(await realpath(folder))
    .digest('hex');
  // Versions of Node.js pad a shorter name differently, and would not see each other's locks.
  const name = `\0stellwerk-${digest}`.padEnd(SOCKET_NAME_BYTES, '-');
  const socket = createServer((connection) => connection.destroy()).listen(name);
  await once(socket, 'listening');
  socket.unref();
  return { release: () => new Promise((resolve) => socket.close(() => resolve())) };
}

async function openExclusively(folder: string): Promise<Lock> {
  const handle = await open(folder, constants.O_RDONLY | constants.O_NONBLOCK | MACOS_O_EXLOCK);
  return { release: () => handle.close() };
}
