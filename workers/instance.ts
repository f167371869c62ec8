import { setMaxListeners } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import { pino } from 'pino';
import { createApp } from '../api/app.ts';
import { Accounts } from '../domain/accounts/accounts.ts';
import { Background } from '../domain/background.ts';
import { EagerStarts } from '../domain/eager-starts.ts';
import { refreshesInFlight } from '../domain/connections/refresh.ts';
import { Outbound } from '../domain/outbound.ts';
import { Executions } from '../domain/runs/executions.ts';
import { SearchAttributes } from '../domain/runs/search-attributes.ts';
import { ping } from '../domain/temporal-calls.ts';
import { TemporalSchedules } from '../domain/triggers/temporal-schedules.ts';
import { Vault } from '../domain/vault.ts';
import { ensureFirstAdmin } from '../domain/workspaces/first-admin.ts';
import { Changes } from '../store/changes.ts';
import { disconnectDatabase } from '../store/database.ts';
import { setFileQuota } from '../store/file-quota.ts';
import { announceUse, assumeSoleUse } from '../store/sole-use.ts';
import { accountSettingsOf, mailerOf } from './account-settings.ts';
import { openDatabase, openTemporal } from './connections.ts';
import { writeNote } from './data-folder.ts';
import { SetupError } from './embedded/errors.ts';
import { lockDataFolder } from './embedded/lock.ts';
import { startEmbeddedServers } from './embedded/servers.ts';
import type { Lifetime } from './lifetime.ts';
import { listen } from './listener.ts';
import { environmentProviderOf, searchOf } from './model-settings.ts';
import { startObserving } from './observing/observing.ts';
import { findOwnServers, refusingOwnTools } from './own-servers.ts';
import { adminKeyOf, reviewStoredSecrets, secretOf, warningsAboutSecrets } from './secrets.ts';
import type { Settings } from './settings.ts';
import { startWorkerRole } from './worker-role.ts';

export type Role = 'start' | 'api' | 'worker';

export interface Addresses {
  url?: string;
  /** The first admin's one-time link, until it is used. */
  setupUrl?: string;
  temporal: string;
  temporalUi?: string;
  /** Only that of the embedded server, and without its password. */
  mongo?: string;
}

async function findServers(
  role: Role,
  settings: Settings,
  lifetime: Lifetime,
  report: (line: string) => void,
) {
  const { dataDir, TEMPORAL_ADDRESS, MONGODB_URI } = settings;
  let embedded;
  if (role === 'start') {
    const lock = await lockDataFolder(dataDir);
    lifetime.atEnd(() => lock.release());
    const wanted = { temporal: !TEMPORAL_ADDRESS, mongo: !MONGODB_URI };
    const servers = await startEmbeddedServers({ dataDir, ...wanted, report, signal: lifetime.stopping });
    lifetime.atEnd(() => servers.stop());
    embedded = servers;
  }
  const temporal = TEMPORAL_ADDRESS ?? embedded?.temporal?.address;
  const mongo = MONGODB_URI ?? embedded?.mongoUri;
  if (!temporal || !mongo) {
    throw new SetupError(
      `"stellwerk ${role}" needs TEMPORAL_ADDRESS and MONGODB_URI. For embedded servers, use "stellwerk start".`,
    );
  }
  return { temporal, mongo, embedded };
}

/** Wires up one process. What it starts is handed to `lifetime`, which stops it in reverse order. */
export async function startInstance(
  role: Role,
  settings: Settings,
  lifetime: Lifetime,
  report: (line: string) => void,
): Promise<Addresses> {
  // By default the heap may grow to four times what is in use before it is swept.
  setFlagsFromString('--heap-growing-percent=30');
  // Helper threads take more from the other processes on these cores than they save this one.
  setFlagsFromString('--no-parallel-scavenge');
  // Every duty and every long poll listens for the shutdown.
  setMaxListeners(0, lifetime.stopping);
  const listener = role === 'worker' ? undefined : await listen(settings);
  const log = pino(
    { level: settings.STELLWERK_LOG_LEVEL, base: undefined },
    pino.destination({ dest: 2, sync: true }),
  );
  const observing = await startObserving(settings, lifetime, log);
  const servers = await findServers(role, settings, lifetime, report);
  warningsAboutSecrets(settings).forEach((warning) => report(warning));
  const vault = new Vault(secretOf(settings), settings.STELLWERK_PREVIOUS_SECRET);

  const databaseId = await openDatabase(servers.mongo);
  // Named after the database, so that two Stellwerks in one namespace never take each other's work.
  const taskQueue = `stellwerk-${databaseId}`;
  lifetime.atEnd(disconnectDatabase);
  setFileQuota(settings.STELLWERK_FILE_QUOTA_MIB);
  if (servers.mongo === servers.embedded?.mongoUri) assumeSoleUse();
  await announceUse();
  const { connection, namespace, client } = await openTemporal(settings, servers.temporal, log);
  const ownServers = await findOwnServers(settings, {
    databaseId,
    temporal: servers.temporal,
    temporalPorts: servers.embedded?.temporal?.ports,
    servesApi: !!listener,
  });
  const eagerStarts = new EagerStarts();
  const common = {
    executions: new Executions(client, taskQueue, eagerStarts, new SearchAttributes(log)),
    background: new Background(client, taskQueue, eagerStarts),
    pingTemporal: () => ping(client),
    vault,
    log,
    outbound: new Outbound(
      {
        hosts: settings.STELLWERK_ALLOW_HOSTS,
        webHosts: settings.STELLWERK_ALLOW_WEB_HOSTS,
        isForAll: settings.STELLWERK_HOSTS_FOR === 'all',
      },
      ownServers,
    ),
    serviceSettings: settings.services,
    pollSeconds: settings.STELLWERK_POLL_SECONDS,
    environmentProvider: environmentProviderOf(settings),
    mailer: mailerOf(settings),
    search: searchOf(settings),
    publicUrl: settings.url,
  };
  lifetime.atEnd(async () => {
    await Promise.allSettled(refreshesInFlight.values());
  });
  (await reviewStoredSecrets(settings, vault)).forEach((line) => report(line));

  if (role !== 'api') {
    const services = {
      ...common,
      schedules: new TemporalSchedules(client, taskQueue),
      patienceMs: settings.STELLWERK_PATIENCE_SECONDS * 1000,
      retentionDays: settings.STELLWERK_RETENTION_DAYS,
      auditDays: settings.STELLWERK_AUDIT_DAYS,
    };
    await startWorkerRole(services, { client, connection, namespace, taskQueue, eagerStarts }, lifetime);
  }
  let setupUrl;
  if (listener) {
    setupUrl = await ensureFirstAdmin(settings.url, {
      key: adminKeyOf(settings, role === 'start'),
      email: settings.STELLWERK_ADMIN_EMAIL,
    });
    const changes = new Changes(role === 'start');
    lifetime.atEnd(() => changes.close());
    const uiUrl = settings.TEMPORAL_UI_URL?.replace(/\/+$/, '') ?? servers.embedded?.temporal?.uiUrl;
    const services = {
      ...common,
      temporalUi: uiUrl && `${uiUrl}/namespaces/${encodeURIComponent(namespace)}`,
      changes,
      accounts: new Accounts(accountSettingsOf(settings), log),
      maxMembers: settings.STELLWERK_MAX_MEMBERS,
    };
    const app = createApp(services, lifetime.stopping, {
      proxies: settings.STELLWERK_PROXIES,
      requestsPerMinute: settings.STELLWERK_REQUESTS_PER_MINUTE,
    });
    listener.serve(refusingOwnTools(ownServers, observing.timed(app)));
    lifetime.atEnd(() => listener.close());
  }
  observing.ready(common, ownServers);
  if (role === 'start') writeNote(settings.dataDir, 'url', settings.url);
  const { temporal, embedded } = servers;
  return {
    url: listener && settings.url,
    setupUrl,
    temporal,
    temporalUi: embedded?.temporal?.uiUrl,
    mongo: embedded?.printableMongoUri,
  };
}
