import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type mongoose from 'mongoose';
import { z } from 'zod';
import { writeNote } from '../data-folder.ts';
import { codeOf } from './errors.ts';
import { asSystem, ensureUser, passwordFile } from './mongo-access.ts';
import { LOOPBACK } from './ports.ts';
import type { Ports, ServerSpec } from './server-spec.ts';

const REPLICA_SET = 'stellwerk';
const NOT_YET_INITIALIZED = 94;

const ConfigReply = z.object({
  config: z.looseObject({ members: z.tuple([z.looseObject({ host: z.string() })]) }),
});

/** A replica set of one node, because transactions and change streams need one. */
export function mongoSpec(dataDir: string, password: string): ServerSpec<Ports> {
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
      ...['--keyFile', join(dataDir, passwordFile)],
      // By default, anyone on this machine may create the first user.
      ...['--setParameter', 'enableLocalhostAuthBypass=false'],
      // Its log of slow operations would keep users' values beyond their deletion.
      ...['--slowOpSampleRate', '0'],
      // The defaults are half of the memory and a twentieth of the free disk.
      ...['--wiredTigerCacheSizeGB', '0.5', '--oplogSize', '128'],
      // By default it takes 50 MiB more, for 33,000 sessions. A connection needs up to a few.
      ...['--maxConns', '1000', '--wiredTigerEngineConfigString', 'session_max=4000'],
      ...['--setParameter', 'diagnosticDataCollectionEnabled=false'],
      // On SIGTERM it would wait 15 s for clients to move to another node.
      ...['--setParameter', 'shutdownTimeoutMillisForSignaledShutdown=0'],
    ],

    // Writing it each time also gives it the narrow permissions that MongoDB demands of a key file.
    beforeLaunch: () => void writeNote(dataDir, passwordFile, password),

    ensureServing: (ports) =>
      asSystem(ports, password, async (admin) => {
        const hello = await admin.command({ hello: 1 });
        if (hello.isWritablePrimary === true) return ensureUser(admin, ports, password);
        await makeSoleMember(admin, `${LOOPBACK}:${ports.port}`);
        throw new Error('it is not primary yet');
      }),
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
