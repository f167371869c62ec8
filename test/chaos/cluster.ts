import { appendFileSync, mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mongoSpec } from '../../workers/embedded/mongo.ts';
import { endOrphans } from '../../workers/embedded/orphans.ts';
import { startEmbeddedServers } from '../../workers/embedded/servers.ts';
import { temporalSpec } from '../../workers/embedded/temporal.ts';
import type { Lifetime } from '../../workers/lifetime.ts';
import { Client } from '../support/client.ts';
import { freePort } from '../support/instance.ts';
import { RoleProcess, ServerTarget } from './processes.ts';

export interface Cluster {
  client: Client;
  api: RoleProcess;
  /** The single process is both the API and the only worker. */
  workers: RoleProcess[];
  temporal: ServerTarget;
  mongo: ServerTarget;
  /** Spares the data and the logs from the clean-up, and gives their folder. */
  keepFolder(): string;
}

type Settings = Record<string, string>;

const adminKey = 'chaos-admin-key';

/** A new data folder and a port, with all of a cluster that follows from them. */
async function prepare(lifetime: Lifetime, settings: Settings) {
  const dataDir = realpathSync(mkdtempSync(join(tmpdir(), 'stellwerk-chaos-')));
  mkdirSync(join(dataDir, 'logs'));
  let isKept = false;
  lifetime.atEnd(async () => isKept || rm(dataDir, { recursive: true, force: true }));
  const port = await freePort();
  return {
    dataDir,
    logFile: (name: string) => join(dataDir, 'logs', `${name}.log`),
    environment: {
      ...settings,
      PORT: String(port),
      STELLWERK_DATA: dataDir,
      STELLWERK_SECRET: 'a-secret-that-protects-nothing-but-test-data',
      STELLWERK_ADMIN_KEY: adminKey,
    },
    parts: {
      client: new Client(`http://127.0.0.1:${port}`, adminKey),
      temporal: new ServerTarget('temporal', dataDir),
      mongo: new ServerTarget('mongo', dataDir),
      keepFolder() {
        isKept = true;
        return dataDir;
      },
    },
  };
}

/** `stellwerk start`: one process that is API and worker, and that runs Temporal and MongoDB itself. */
export async function startSingleProcess(lifetime: Lifetime, settings: Settings): Promise<Cluster> {
  const { dataDir, logFile, environment, parts } = await prepare(lifetime, settings);
  const single = new RoleProcess('start', { ...environment, STELLWERK_RANDOM_PORTS: '1' }, logFile('start'));
  lifetime.stopping.throwIfAborted();
  lifetime.atEnd(async () => {
    await single.stop();
    // Its servers outlive the kill. They are known by this data folder in their arguments.
    for (const { signature } of [temporalSpec(dataDir), mongoSpec(dataDir, '')]) await endOrphans(signature);
  });
  await single.start();
  return { ...parts, api: single, workers: [single] };
}

/** Temporal, MongoDB, one API and some workers, each a process of its own on loopback. */
export async function startCluster(
  lifetime: Lifetime,
  workerCount: number,
  settings: Settings,
): Promise<Cluster> {
  const { dataDir, logFile, parts, ...prepared } = await prepare(lifetime, settings);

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
    ...prepared.environment,
    TEMPORAL_ADDRESS: servers.temporal!.address,
    MONGODB_URI: servers.mongoUri!,
  };
  const api = new RoleProcess('api', environment, logFile('api'));
  const workers = Array.from(
    { length: workerCount },
    (_, index) => new RoleProcess('worker', environment, logFile(`worker-${index + 1}`)),
  );
  lifetime.stopping.throwIfAborted();
  lifetime.atEnd(() => Promise.all([api, ...workers].map((role) => role.stop())));
  await Promise.all([api, ...workers].map((role) => role.start()));
  return { ...parts, api, workers };
}
