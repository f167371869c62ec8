// An instance for a test to kill: locks the folder, starts the servers and says where they are.
import { register } from 'node:module';

register('./typescript-hooks.mjs', import.meta.url);
const { lockDataFolder } = await import('../../workers/embedded/lock.ts');
const { startEmbeddedServers } = await import('../../workers/embedded/servers.ts');

const dataDir = process.argv[2];
const lock = await lockDataFolder(dataDir);
const { temporal, mongoUri } = await startEmbeddedServers({
  dataDir,
  temporal: true,
  mongo: true,
  report() {},
});
process.on('disconnect', () => lock.release().then(() => process.exit()));
process.send({ temporal, mongoUri });
