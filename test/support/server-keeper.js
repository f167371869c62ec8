// The process that runs one Temporal and one MongoDB for all test files. It starts them when the first test
// asks, and stops them when jest ends, however that happens. Each connection to it is lent a database.
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** Temporal's lists of executions and schedules are up to a second behind. */
const listLagMs = 1500;
const shutdownGraceMs = 15_000;

const dataDir = mkdtempSync(join(tmpdir(), 'stellwerk-servers-'));
/** It has a file for each process that a test has running, named by its id. */
const notes = join(dataDir, 'processes');
mkdirSync(notes);
/** Using a database again spares the next instance the making of its collections and indexes. */
const emptiedDatabases = [];
let starting;
let databases = 0;

async function startServers() {
  process.env.STELLWERK_RANDOM_PORTS = '1';
  // Temporal then collects its garbage a quarter as often, at the price of more memory.
  process.env.GOGC = '400';
  const { startEmbeddedServers } = await import('../../dist/workers/embedded/servers.js');
  return startEmbeddedServers({ dataDir, temporal: true, mongo: true, report: console.error });
}

async function lendDatabase(socket) {
  const returned = new Promise((resolve) => socket.on('close', resolve).on('error', resolve).resume());
  const { temporal, mongoUri } = await (starting ??= startServers());
  const uri = emptiedDatabases.pop() ?? mongoUri.replace('/stellwerk', `/stellwerk-${++databases}`);
  const settings = { TEMPORAL_ADDRESS: temporal.address, TEMPORAL_UI_URL: temporal.uiUrl, MONGODB_URI: uri };
  socket.write(JSON.stringify(settings));
  await returned;
  const databaseId = await emptyDatabase(uri);
  emptiedDatabases.push(uri);
  await sleep(listLagMs);
  if (databaseId) await clearTaskQueue(temporal.address, `stellwerk-${databaseId}`);
}

/** Gives the id after which Stellwerk named its task queue. The next instance draws a new one. */
async function emptyDatabase(uri) {
  const { mongo } = await import('mongoose');
  const client = new mongo.MongoClient(uri);
  const format = await client.db().collection('format').findOne();
  for (const collection of await client.db().collections()) await collection.deleteMany();
  await client.close();
  return format?.databaseId;
}

/** Schedules and timers that are left would cost the other test files time. */
async function clearTaskQueue(address, taskQueue) {
  const { Client, Connection, WorkflowNotFoundError } = await import('@temporalio/client');
  const connection = await Connection.connect({ address });
  const { schedule, workflow } = new Client({ connection });
  for await (const { scheduleId } of schedule.list())
    if (scheduleId.includes(taskQueue)) await schedule.getHandle(scheduleId).delete();
  const query = `TaskQueue = "${taskQueue}" AND ExecutionStatus = "Running"`;
  for await (const { workflowId } of workflow.list({ query })) {
    await workflow
      .getHandle(workflowId)
      .terminate()
      .catch((error) => {
        // A child may have ended with its parent.
        if (!(error instanceof WorkflowNotFoundError)) throw error;
      });
  }
  await connection.close();
}

/** False if the process has ended. */
function signal(pid, name) {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

/** A process that jest left behind is asked first, so that it stops its own embedded servers. */
async function endProcess(pid) {
  signal(pid, 'SIGTERM');
  const deadline = Date.now() + shutdownGraceMs;
  while (signal(pid, 'SIGCONT')) {
    if (Date.now() > deadline) return signal(pid, 'SIGKILL');
    await sleep(100);
  }
}

const server = createServer((socket) =>
  lendDatabase(socket).catch((error) => {
    if (process.connected) console.error('The shared servers failed:', error);
    socket.destroy();
  }),
);
await once(server.listen(0, '127.0.0.1'), 'listening');
process.send({ port: server.address().port, notes });

await Promise.race([once(process, 'disconnect'), once(process, 'SIGTERM')]);
await Promise.all(readdirSync(notes).map(Number).map(endProcess));
await starting?.then((servers) => servers.stop(), console.error);
rmSync(dataDir, { recursive: true, force: true });
process.exit();
