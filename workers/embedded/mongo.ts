import { existsSync } from 'node:fs';
import { join } from 'node:path';
import mongoose from 'mongoose';
import { z } from 'zod';
import { codeOf } from './errors.ts';
import { LOOPBACK } from './ports.ts';
import type { Ports, ServerSpec } from './server-spec.ts';

const REPLICA_SET = 'stellwerk';
const NOT_YET_INITIALIZED = 94;
const PROBE_TIMEOUT_MS = 2_000;
const COMMAND_TIMEOUT_MS = 30_000;

const ConfigReply = z.object({
  config: z.looseObject({ members: z.tuple([z.looseObject({ host: z.string() })]) }),
});

/** A write that can be retried costs a second record, and a sole node is seldom back in time for the retry. */
export const mongoUri = ({ port }: Ports) =>
  `mongodb://${LOOPBACK}:${port}/stellwerk?directConnection=true&retryWrites=false`;

/** A replica set of one node, because transactions and change streams need one. */
export function mongoSpec(dataDir: string): ServerSpec<Ports> {
  const folder = join(dataDir, 'mongo');
  return {
    name: 'mongo',
    title: 'MongoDB',
    program: 'mongod',
    folder,
    signature: ['--dbpath', folder, '--replSet', REPLICA_SET],
    listeningLine: /"Waiting for connections"/,
    hasData: () => existsSync(join(folder, 'WiredTiger')),
    choosePorts: async (reserve) => ({ port: await reserve('port') }),

    args: ({ port }) => [
      ...['--bind_ip', LOOPBACK, '--port', String(port), '--nounixsocket', '--quiet'],
      // Its log of slow operations would keep users' values beyond their deletion.
      ...['--slowOpSampleRate', '0'],
      // The defaults are half of the memory and a twentieth of the free disk.
      ...['--wiredTigerCacheSizeGB', '0.5', '--oplogSize', '512'],
      // By default it takes 50 MiB more, for 33,000 sessions. A connection needs up to a few.
      ...['--maxConns', '1000', '--wiredTigerEngineConfigString', 'session_max=4000'],
      ...['--setParameter', 'diagnosticDataCollectionEnabled=false'],
      // On SIGTERM it would wait 15 s for clients to move to another node.
      ...['--setParameter', 'shutdownTimeoutMillisForSignaledShutdown=0'],
    ],

    async ensureServing(ports) {
      const client = new mongoose.mongo.MongoClient(mongoUri(ports), {
        serverSelectionTimeoutMS: PROBE_TIMEOUT_MS,
        socketTimeoutMS: COMMAND_TIMEOUT_MS,
      });
      try {
        const admin = client.db('admin');
        const hello = await admin.command({ hello: 1 });
        if (hello.isWritablePrimary === true) return;
        await makeSoleMember(admin, `${LOOPBACK}:${ports.port}`);
        throw new Error('it is not primary yet');
      } finally {
        await client.close();
      }
    },
  };
}

async function makeSoleMember(admin: mongoose.mongo.Db, host: string): Promise<void> {
  const members = [{ _id: 0, host }];
  try {
    const { config } = ConfigReply.parse(await admin.command({ replSetGetConfig: 1 }));
    // The set knows its member by address. On a new port, the node does not find itself in it.
    if (config.members[0].host !== host)
      await admin.command({ replSetReconfig: { ...config, members }, force: true });
  } catch (error) {
    if (codeOf(error) !== NOT_YET_INITIALIZED) throw error;
    await admin.command({ replSetInitiate: { _id: REPLICA_SET, members } });
  }
}
