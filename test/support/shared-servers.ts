import { rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export interface LentDatabase {
  /** The variables that lead Stellwerk to this database and to the shared Temporal. */
  settings: Record<string, string>;
  /** The keeper then empties the database, and ends its executions and schedules. */
  giveBack(): void;
}

/** Only jest has shared servers. The benchmarks and the chaos run start their own. */
export const hasSharedServers = !!process.env.SERVER_KEEPER_PORT;

const cheapPasswordsPath = fileURLToPath(new URL('cheap-passwords.cjs', import.meta.url));

/** An empty database from `server-keeper.js`, for as long as the connection to the keeper lasts. */
export function borrowDatabase(): Promise<LentDatabase> {
  const socket = connect(Number(process.env.SERVER_KEEPER_PORT), '127.0.0.1');
  return new Promise((resolve, reject) => {
    socket.on('error', reject).on('end', () => reject(new Error('The shared servers did not start.')));
    socket.once('data', (text) => {
      const settings = {
        ...JSON.parse(String(text)),
        STELLWERK_SECRET: 'a secret that protects only test data',
        NODE_OPTIONS: `--require "${cheapPasswordsPath}"`,
      };
      resolve({ settings, giveBack: () => socket.destroy() });
    });
  });
}

/**
 * Leaves the keeper a note with the id of a process, so that it can end the process if jest dies first.
 * Gives the function to call once the process has ended.
 */
export function endWithJest(pid: number): () => void {
  const note = join(String(process.env.SERVER_KEEPER_NOTES), String(pid));
  writeFileSync(note, '');
  return () => rmSync(note, { force: true });
}
