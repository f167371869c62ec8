import { appendFileSync, mkdirSync, mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startEmbeddedServers } from '../../workers/embedded/servers.ts';
import type { Lifetime } from '../../workers/lifetime.ts';
import { Client } from '../support/client.ts';
import { freePort } from '../support/instance.ts';
import { RoleProcess, ServerTarget } from './processes.ts';

export interface Cluster {
  client: Client;
  api: RoleProcess;
  workers: RoleProcess[];
  temporal: ServerTarget;
  mongo: ServerTarget;
  /** Spares the data and the logs from the clean-up, and gives their folder. */
  keepFolder(): string;
}

const adminKey = 'chaos-admin-key';

/** Temporal, MongoDB, one API and some workers, each a process of its own on loopback. */
export async function startCluster(
  lifetime: Lifetime,
  workerCount: number,
  settings: Record<string, string>,
): Promise<Cluster> {
  const dataDir = mkdtempSync(join(tmpdir(), 'stellwerk-chaos-'));
  const logFile = (name: string) => join(dataDir, 'logs', `${name}.log`);
  mkdirSync(join(dataDir, 'logs'));
  let isKept = false;
  lifetime.atEnd(async () => isKept || rm(dataDir, { recursive: true, force: true }));

  // Leaves Temporal's usual ports to a developer's own instance.
  process.env.STELLWERK_RANDOM_PORTS = '1';
  const starting = startEmbeddedServers({
    dataDir,
    temporal: true,
    mongo: true,
    report: (line) => appendFileSync(logFile('supervisor'), `${new Date().toISOString()} ${line}\n`),
    signal: lifetime.stopping,
  });
  lifetime.atEnd(async () => (await starting).stop());
  const servers = await starting;

  const environment = {
    ...settings,
    PORT: String(await freePort()),
    TEMPORAL_ADDRESS: servers.temporal!.address,
    MONGODB_URI: servers.mongoUri!,
    STELLWERK_DATA: dataDir,
    STELLWERK_SECRET: 'a-secret-that-protects-nothing-but-test-data',
    STELLWERK_ADMIN_KEY: adminKey,
  };
  const api = new RoleProcess('api', environment, logFile('api'));
  const workers = Array.from(
    { length: workerCount },
    (_, index) => new RoleProcess('worker', environment, logFile(`worker-${index + 1}`)),
  );
  lifetime.stopping.throwIfAborted();
  lifetime.atEnd(() => Promise.all([api, ...workers].map((role) => role.stop())));
  await Promise.all([api, ...workers].map((role) => role.start()));

  return {
    client: new Client(`http://127.0.0.1:${environment.PORT}`, adminKey),
    api,
    workers,
    temporal: new ServerTarget('temporal', dataDir),
    mongo: new ServerTarget('mongo', dataDir),
    keepFolder() {
      isKept = true;
      return dataDir;
    },
  };
}
