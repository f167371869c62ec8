import type { RequestListener } from 'node:http';
import { findDatabaseHosts } from '../store/hosts.ts';
import { OwnServers, senderHeader, serverAt, type OwnServer } from '../tools/http/guard/own-servers.ts';
import { LOOPBACK } from './embedded/ports.ts';
import type { Settings } from './settings.ts';

interface Found {
  databaseId: string;
  temporal: string;
  /** All that the embedded Temporal serves HTTP or its API on. */
  temporalPorts?: number[];
  servesApi: boolean;
}

/** Every server of this Stellwerk that this process knows of. The database must be connected. */
export async function findOwnServers(settings: Settings, found: Found): Promise<OwnServers> {
  const { HOST, PORT, STELLWERK_MONITOR_HOST, STELLWERK_MONITOR_PORT, TEMPORAL_UI_URL } = settings;
  const backends = [found.temporal, ...(await findDatabaseHosts())].map((host) => `https://${host}`);
  const servers: OwnServer[] = [
    { ...serverAt(settings.url), isShared: true },
    ...(found.servesApi ? [{ host: HOST, port: PORT }] : []),
    ...(STELLWERK_MONITOR_PORT ? [{ host: STELLWERK_MONITOR_HOST, port: STELLWERK_MONITOR_PORT }] : []),
    ...[...backends, ...(TEMPORAL_UI_URL ? [TEMPORAL_UI_URL] : [])].map(serverAt),
    ...(found.temporalPorts ?? []).map((port) => ({ host: LOOPBACK, port })),
  ];
  return new OwnServers(servers, found.databaseId);
}

const refusal = JSON.stringify({
  title: 'Misdirected Request',
  status: 421,
  detail: "This is one of Stellwerk's own servers, which no tool may reach.",
});

/** Turns away the requests that any process of this Stellwerk sent through its guard. */
export function refusingOwnTools({ senderId }: OwnServers, app: RequestListener): RequestListener {
  return (request, response) => {
    if (request.headers[senderHeader] !== senderId) app(request, response);
    else response.writeHead(421, { 'Content-Type': 'application/problem+json' }).end(refusal);
  };
}
