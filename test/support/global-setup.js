import { fork } from 'node:child_process';
import { once } from 'node:events';
import { findProgram } from '../../dist/workers/embedded/programs.js';
import { shortLifeFlags } from './short-life-flags.js';

export default async function setUp() {
  // Jest starts its workers with the flags of this process.
  process.execArgv.push(...shortLifeFlags);

  // The two servers are installed here, with progress shown, before any test's clock runs.
  for (const name of ['temporal', 'mongod']) await findProgram(name, console.log);

  // In a process group of its own, the keeper is spared by Ctrl-C and can clean up after jest.
  const keeper = fork(new URL('server-keeper.js', import.meta.url), { detached: true, execArgv: [] });
  const [{ port, notes }] = await once(keeper, 'message');
  process.env.SERVER_KEEPER_PORT = port;
  process.env.SERVER_KEEPER_NOTES = notes;
  globalThis.serverKeeper = keeper;
}
