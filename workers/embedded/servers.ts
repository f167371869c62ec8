import { mkdir, realpath } from 'node:fs/promises';
import { choosePassword, mongoUri, printableMongoUri } from './mongo-access.ts';
import { mongoSpec } from './mongo.ts';
import { LOOPBACK } from './ports.ts';
import type { Ports } from './server-spec.ts';
import { Supervisor } from './supervisor.ts';
import { temporalSpec } from './temporal.ts';

interface EmbeddedOptions {
  /** The caller holds its lock: any server still running on it is taken for a leftover, and ended. */
  dataDir: string;
  temporal: boolean;
  mongo: boolean;
  report: (line: string) => void;
  /** Abandons the start, which then rejects with the signal's reason. Started servers ignore it. */
  signal?: AbortSignal;
}

export interface EmbeddedServers {
  temporal?: { address: string; uiUrl: string; ports: number[] };
  /** It holds the password. */
  mongoUri?: string;
  printableMongoUri?: string;
  stop(): Promise<void>;
}

/** Starts the servers side by side, and resolves once they serve. If one fails, none is left running. */
export async function startEmbeddedServers(options: EmbeddedOptions): Promise<EmbeddedServers> {
  const { report, signal } = options;
  await mkdir(options.dataDir, { recursive: true, mode: 0o700 });
  // Leftover servers are known by this path, so it must not depend on how the folder was named.
  const dataDir = await realpath(options.dataDir);
  const temporal = options.temporal ? new Supervisor(temporalSpec(dataDir), dataDir, report) : undefined;
  const password = choosePassword(dataDir);
  const mongo = options.mongo ? new Supervisor(mongoSpec(dataDir, password), dataDir, report) : undefined;
  const stop = async () => {
    await Promise.all([temporal, mongo].map(async (server) => server?.stop()));
  };

  const failed = new AbortController();
  const abandoned = signal ? AbortSignal.any([signal, failed.signal]) : failed.signal;
  const start = async <P extends Ports>(server?: Supervisor<P>) => server?.start(abandoned);
  const starts = [start(temporal), start(mongo)] as const;
  try {
    const [temporalPorts, mongoPorts] = await Promise.all(starts);
    return {
      temporal: temporalPorts && {
        address: `${LOOPBACK}:${temporalPorts.port}`,
        uiUrl: `http://${LOOPBACK}:${temporalPorts.uiPort}`,
        ports: Object.values(temporalPorts),
      },
      mongoUri: mongoPorts && mongoUri(mongoPorts, password),
      printableMongoUri: mongoPorts && printableMongoUri(mongoPorts),
      stop,
    };
  } catch (error) {
    failed.abort(error);
    await Promise.allSettled(starts);
    await stop();
    throw abandoned.reason;
  }
}
