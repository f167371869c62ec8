import { fork, spawn } from 'node:child_process';
import { EventEmitter, on, once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterEach, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { Client, Connection } from '@temporalio/client';
import mongoose from 'mongoose';
import { SetupError } from '../../workers/embedded/errors.ts';
import { lockDataFolder } from '../../workers/embedded/lock.ts';
import { findProgram } from '../../workers/embedded/programs.ts';
import { startEmbeddedServers, type EmbeddedServers } from '../../workers/embedded/servers.ts';
import { eventually } from '../support/eventually.ts';
import { freePort } from '../support/instance.ts';

type Addresses = Omit<EmbeddedServers, 'stop'>;
type Records = Record<'temporal' | 'mongo', { pid: number; port: number }>;

const INSTALL_TIMEOUT_MS = 10 * 60_000;
const reports = new EventEmitter();
const report = (line: string) => void reports.emit('line', line);
const cleanUps: (() => unknown)[] = [];
let dataDir: string;

beforeAll(async () => {
  process.env.STELLWERK_RANDOM_PORTS = '1';
  await findProgram('temporal', report);
  await findProgram('mongod', report);
}, INSTALL_TIMEOUT_MS);

beforeEach(() => {
  dataDir = mkdtempSync(join(tmpdir(), 'stellwerk #1 data '));
});

afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  rmSync(dataDir, { recursive: true, force: true });
});

test('data survives a restart, even when other programs have taken the ports and the password is lost', async () => {
  const first = await start();
  await writeData(first);
  await first.stop();
  rmSync(join(dataDir, 'mongo.key'));
  for (const { port } of Object.values(records())) {
    const squatter = createServer((connection) => connection.destroy()).listen(port, '127.0.0.1');
    await once(squatter, 'listening');
    cleanUps.push(() => squatter.close());
  }

  const second = await start();

  expect(second.mongoUri).not.toBe(first.mongoUri);
  expect(second.temporal?.address).not.toBe(first.temporal?.address);
  await expectData(second);
  const withOldPassword = Object.assign(new URL(second.mongoUri!), {
    password: new URL(first.mongoUri!).password,
  });
  await expect(withMongo(withOldPassword.href, countNotes)).rejects.toThrow('Authentication failed');
});

test('a database that had no password gets one, and is closed to whoever lacks it', async () => {
  const folder = join(realpathSync(dataDir), 'mongo');
  const port = await freePort();
  const anonymous = (at: number) => `mongodb://127.0.0.1:${at}/stellwerk?directConnection=true`;
  mkdirSync(folder);
  const args = ['--dbpath', folder, '--replSet', 'stellwerk', '--port', String(port), '--nounixsocket'];
  const open = spawn(await findProgram('mongod', report), args, { stdio: 'ignore' });
  cleanUps.push(() => open.kill('SIGKILL'));
  await withMongo(anonymous(port), async (db) => {
    const members = [{ _id: 0, host: `127.0.0.1:${port}` }];
    await db.admin().command({ replSetInitiate: { _id: 'stellwerk', members } });
    await eventually('a primary', async () => (await db.command({ hello: 1 })).isWritablePrimary);
    await db.collection('notes').insertOne({ text: 'kept' });
  });

  // The open server still runs, as it would after its Stellwerk was killed.
  const servers = await startEmbeddedServers({ dataDir, temporal: false, mongo: true, report });
  cleanUps.push(() => servers.stop());

  expect(await withMongo(servers.mongoUri!, countNotes)).toBe(1);
  const stranger = anonymous(records().mongo.port);
  await expect(withMongo(stranger, countNotes)).rejects.toThrow('requires authentication');
  const file = join(dataDir, 'mongo.key');
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const visible = [
    servers.printableMongoUri,
    JSON.stringify(await withMongo(servers.mongoUri!, (db) => db.admin().command({ getCmdLineOpts: 1 }))),
    readFileSync(join(dataDir, 'logs/mongo.log')),
    readFileSync(join(dataDir, 'servers.json')),
  ];
  expect(visible.join()).not.toContain(readFileSync(file, 'utf8').trim());
});

test('a killed instance leaves nothing in the way, not even a frozen server', async () => {
  const instance = fork(fileURLToPath(new URL('instance.mjs', import.meta.url)), [dataDir], {
    env: process.env,
  });
  cleanUps.push(() => instance.connected && instance.disconnect());
  const [first] = (await once(instance, 'message')) as [Addresses];
  await writeData(first);
  await expect(lockDataFolder(dataDir)).rejects.toThrow(
    `in use by another Stellwerk (process ${instance.pid})`,
  );
  instance.kill('SIGKILL');
  await once(instance, 'exit');
  process.kill(records().mongo.pid, 'SIGSTOP');

  const second = await start();
  await (await lockDataFolder(dataDir)).release();

  // The old ports are free only if the orphans have gone.
  expect(second).toMatchObject({ temporal: { ...first.temporal }, mongoUri: first.mongoUri });
  await expectData(second);
});

test('killed servers come back at the same addresses', async () => {
  const servers = await start();
  await writeData(servers);
  const lines = on(reports, 'line');

  for (const { pid } of Object.values(records())) process.kill(pid, 'SIGKILL');

  const seen: string[] = [];
  for await (const [line] of lines) {
    seen.push(line);
    if (seen.filter((text) => text.includes('is back')).length === 2) break;
  }
  expect(seen).toContainEqual(expect.stringContaining('MongoDB ended unexpectedly (SIGKILL)'));
  await expectData(servers);
});

test('a server that cannot start is reported with its own words', async () => {
  mkdirSync(join(dataDir, 'temporal'));
  writeFileSync(join(dataDir, 'temporal/temporal.db'), 'This is no database. '.repeat(100));

  const starting = start();

  await expect(starting).rejects.toThrow(SetupError);
  await expect(starting).rejects.toThrow(/Temporal did not start.*not a database.*temporal\.log/s);
});

async function start(): Promise<EmbeddedServers> {
  const servers = await startEmbeddedServers({ dataDir, temporal: true, mongo: true, report });
  cleanUps.push(() => servers.stop());
  return servers;
}

function records(): Records {
  return JSON.parse(readFileSync(join(dataDir, 'servers.json'), 'utf8'));
}

const countNotes = (db: mongoose.mongo.Db) => db.collection('notes').countDocuments();

async function withMongo<T>(uri: string, use: (db: mongoose.mongo.Db) => Promise<T>): Promise<T> {
  const client = new mongoose.mongo.MongoClient(uri);
  return use(client.db()).finally(() => client.close());
}

function writeData(addresses: Addresses): Promise<void> {
  return withClients(addresses, async (temporal, db) => {
    await temporal.workflow.start('invoice', { workflowId: 'kept', taskQueue: 'nobody' });
    await db.collection('notes').insertOne({ text: 'kept' });
  });
}

function expectData(addresses: Addresses): Promise<void> {
  return withClients(addresses, async (temporal, db) => {
    expect((await temporal.workflow.getHandle('kept').describe()).status.name).toBe('RUNNING');
    // Only the primary of a replica set runs a transaction.
    const { deletedCount } = await db.client.withSession((session) =>
      session.withTransaction(() => db.collection('notes').deleteOne({ text: 'kept' }, { session })),
    );
    expect(deletedCount).toBe(1);
  });
}

async function withClients(
  { temporal, mongoUri = '' }: Addresses,
  use: (temporal: Client, db: mongoose.mongo.Db) => Promise<void>,
): Promise<void> {
  if (!temporal) throw new Error('Temporal was not started.');
  const connection = await Connection.connect({ address: temporal.address });
  const mongo = new mongoose.mongo.MongoClient(mongoUri);
  try {
    await use(new Client({ connection }), mongo.db());
  } finally {
    await Promise.all([connection.close(), mongo.close()]);
  }
}
