import { Client } from '@temporalio/client';
import { NativeConnection, Runtime, makeTelemetryFilterString, DefaultLogger } from '@temporalio/worker';
import type { Logger } from 'pino';
import { connectDatabase, describeServer, disconnectDatabase } from '../store/database.ts';
import { prepareDatabase, UnknownFormat } from '../store/format.ts';
import { messageOf, SetupError } from './embedded/errors.ts';
import type { Settings } from './settings.ts';
import { temporalCredentialsOf } from './temporal-credentials.ts';

/** Connects and migrates. Gives the database's id. */
export async function openDatabase(uri: string): Promise<string> {
  await connectDatabase(uri).catch((error: unknown) => {
    // The address may hold a password.
    const cause = (error as Error).message.replace(/\/\/\S*@/, '//');
    throw new SetupError(
      `MongoDB cannot be reached: ${cause}. Check MONGODB_URI, or unset it to use the embedded server.`,
    );
  });
  try {
    const { isReplicaSet, isRecent } = await describeServer();
    if (!isRecent)
      throw new SetupError('MongoDB must be version 8.0 or newer. Upgrade the server of MONGODB_URI.');
    if (isReplicaSet) return await prepareDatabase();
    throw new SetupError(
      'MongoDB must be a replica set; one node is enough. Start it with --replSet and run rs.initiate().',
    );
  } catch (error) {
    await disconnectDatabase();
    throw error instanceof UnknownFormat ? new SetupError(error.message) : error;
  }
}

/** A failed run is the product's news and not the SDK's, so only the SDK's errors are shown by default. */
function routeSdkLogs(log: Logger): void {
  const logger = new DefaultLogger('WARN', ({ level, message, meta }) => {
    const details = {
      cause: meta?.error instanceof Error ? meta.error.message : undefined,
      run: meta?.workflowId as unknown,
    };
    if (level === 'ERROR') log.error(details, message);
    else log.debug({ ...meta, ...details }, message);
  });
  const filter = makeTelemetryFilterString({ core: 'WARN', other: 'ERROR' });
  Runtime.install({ logger, shutdownSignals: [], telemetryOptions: { logging: { filter, forward: {} } } });
}

export async function openTemporal(settings: Settings, address: string, log: Logger) {
  routeSdkLogs(log);
  const namespace = settings.TEMPORAL_ADDRESS ? settings.TEMPORAL_NAMESPACE : 'default';
  const credentials = settings.TEMPORAL_ADDRESS ? temporalCredentialsOf(settings) : {};
  const connection = await NativeConnection.connect({ address, ...credentials }).catch((error: unknown) => {
    const remedy = credentials.tls
      ? 'Check TEMPORAL_ADDRESS, TEMPORAL_API_KEY and the TEMPORAL_TLS variables.'
      : 'Check TEMPORAL_ADDRESS and whether it needs TEMPORAL_TLS, or unset it to use the embedded server.';
    throw new SetupError(
      `Temporal cannot be reached at ${address}. ${remedy} The cause: ${messageOf(error)}`,
    );
  });
  await connection.workflowService.describeNamespace({ namespace }).catch(async (error: unknown) => {
    await connection.close();
    throw new SetupError(
      `Temporal at ${address} refuses the namespace "${namespace}": ${(error as Error).message}. Create it, or check TEMPORAL_NAMESPACE and the credentials.`,
    );
  });
  return { connection, namespace, client: new Client({ connection, namespace }) };
}
