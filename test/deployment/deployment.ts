import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll } from '@jest/globals';
import { readRecords } from '../../workers/embedded/records.ts';
import { startEmbeddedServers } from '../../workers/embedded/servers.ts';
import { Client } from '../support/client.ts';
import { freePort, ProductProcess } from '../support/instance.ts';
import { ScriptedModel } from '../support/model.ts';
import { Service } from '../support/service.ts';
import { endWithJest } from '../support/shared-servers.ts';
import { Temporal } from '../support/temporal.ts';
import { makeCertificates, serverName, startRelay } from './tls-relay.ts';

export const apiKey = 'temporal-api-key';
export const erpToken = 'erp-secret-token';

const tools = {
  order: { method: 'POST', path: '/orders', idempotencyHeader: 'Idempotency-Key', timeoutSeconds: 4 },
  find: { method: 'GET', path: '/found', readOnly: true },
};

type Environment = Record<string, string>;
type Stop = () => Promise<unknown>;

async function deploy(folder: string, stops: Stop[]) {
  const stoppedLater = <T extends { stop: Stop }>(part: T) => (stops.push(() => part.stop()), part);
  const service = async () => stoppedLater(await Service.start());
  const [erp, collector, model] = [await service(), await service(), new ScriptedModel(await service())];
  // These servers are not the shared ones, since a test takes a search attribute away from Temporal.
  process.env.STELLWERK_RANDOM_PORTS = '1';
  const wanted = { dataDir: folder, temporal: true, mongo: true, report: () => undefined };
  const servers = stoppedLater(await startEmbeddedServers(wanted));
  for (const { pid } of Object.values(readRecords(folder))) {
    const forget = endWithJest(pid);
    stops.unshift(async () => forget());
  }
  const address = servers.temporal!.address;
  await makeCertificates(folder);

  const common = {
    ...model.environment,
    MONGODB_URI: servers.mongoUri!,
    STELLWERK_DATA: folder,
    STELLWERK_SECRET: 'a-secret-that-protects-nothing-but-test-data',
    STELLWERK_ADMIN_KEY: 'test-admin-key',
    STELLWERK_ALLOW_HOSTS: erp.host,
    STELLWERK_LOG_LEVEL: 'debug',
    TEMPORAL_TLS_SERVER_NAME: serverName,
    TEMPORAL_TLS_SERVER_CA_CERT_PATH: join(folder, 'ca.pem'),
    NODE_OPTIONS: `--require "${fileURLToPath(new URL('tell-loaded.cjs', import.meta.url))}"`,
  };
  const withKey = {
    ...common,
    TEMPORAL_ADDRESS: stoppedLater(await startRelay(address, folder, apiKey)).address,
    TEMPORAL_API_KEY: apiKey,
  };
  const withCertificate = {
    ...common,
    TEMPORAL_ADDRESS: stoppedLater(await startRelay(address, folder)).address,
    TEMPORAL_TLS_CLIENT_CERT_PATH: join(folder, 'client.pem'),
    TEMPORAL_TLS_CLIENT_KEY_DATA: readFileSync(join(folder, 'client.key'), 'utf8').replaceAll('\n', '\\n'),
  };

  async function start(role: string, environment: Environment, isObserved = true) {
    const [PORT, monitorPort] = [String(await freePort()), String(await freePort())];
    const observed = { STELLWERK_MONITOR_PORT: monitorPort, OTEL_EXPORTER_OTLP_ENDPOINT: collector.url };
    const process = new ProductProcess([role], { ...environment, ...(isObserved && observed), PORT });
    stops.push(() => process.end('SIGKILL'));
    await process.ready();
    const api = new Client(`http://127.0.0.1:${PORT}`, common.STELLWERK_ADMIN_KEY);
    return { process, api, monitor: `http://127.0.0.1:${monitorPort}` };
  }
  // All at once, on an empty database.
  const [first, second, ...workers] = await Promise.all([
    start('api', withKey),
    start('api', withCertificate, false),
    start('worker', withKey),
    start('worker', withCertificate),
  ]);
  const auth = { type: 'bearer', token: erpToken };
  await first.api.ok('PUT', '/integrations/erp', { baseUrl: erp.url, auth, tools });
  const temporal = new Temporal(address);
  stops.push(() => temporal.close());
  return { first, second, workers, erp, model, collector, temporal, withKey, withCertificate };
}

export type Deployment = Awaited<ReturnType<typeof deploy>>;

/** Two APIs and two workers, each a process. One of each reaches Temporal with an API key, and one with mTLS. */
export function useDeployment(): Deployment {
  const [deployment, stops] = [{} as Deployment, [] as Stop[]];
  let folder: string;
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'stellwerk-deployment-'));
    Object.assign(deployment, await deploy(folder, stops));
  }, 180_000);
  afterAll(async () => {
    for (const stop of stops.reverse()) await stop();
    rmSync(folder, { recursive: true, force: true });
  });
  return deployment;
}
