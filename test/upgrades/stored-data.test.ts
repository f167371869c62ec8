import { readdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { describe, expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import { connectDatabase, database, disconnectDatabase } from '../../store/database.ts';
import { noteDepartures } from '../../store/format-3/departures.ts';
import { noteInstallationsOfRuns } from '../../store/format-3/installations-of-runs.ts';
import { makeRunsFindable, noteCausesOfStoppedRuns } from '../../store/format-3/findable-runs.ts';
import { continueListsThatAreRead } from '../../store/format-3/lists-that-continue.ts';
import { removeLeftoversOfRehearsals } from '../../store/format-3/rehearsal-leftovers.ts';
import { prepareDatabase, UnknownFormat } from '../../store/format.ts';
import { undeclareEmptyDestinations } from '../../store/format-3/undeclared-destinations.ts';
import { giveUpUnsentClaims } from '../../store/format-3/unsent-claims.ts';
import type { Migration } from '../../store/migrations.ts';
import { Talk } from '../chat/talk.ts';
import { inOrder, output } from '../children/support.ts';
import { eventually } from '../support/eventually.ts';
import { embeddedServers, Instance, ProductProcess } from '../support/instance.ts';
import { calls, finishes, streams } from '../support/model.ts';
import { erpToken, useWorld } from '../support/world.ts';

const world = useWorld(
  { order: { method: 'POST', path: '/orders', idempotencyHeader: 'Idempotency-Key' } },
  embeddedServers,
);

const order = (id: string, rest: object) => ({
  id,
  kind: 'action',
  tool: 'erp.order',
  input: { id },
  ...rest,
});

async function everythingStored(): Promise<Record<string, mongoose.mongo.Document[]>> {
  const client = await mongoose.mongo.MongoClient.connect(world.instance.mongoUri);
  const collections = await client.db().collections();
  const entries = await Promise.all(
    collections.map(async (each) => [each.collectionName, await each.find().toArray()]),
  );
  await client.close();
  return Object.fromEntries(entries);
}

async function command(instance: Instance, ...args: string[]) {
  const product = new ProductProcess(args, instance.environment);
  return { code: await product.exited, output: product.output };
}

test('every record has a workspace and an owner, no secret is stored in the clear, and deleting a run deletes its content', async () => {
  const { api, model } = world;
  model.script(calls('erp__order', { text: 'a private remark' }), finishes({}));
  const key = await api.deploy({
    trigger: { type: 'form', fields: { file: { type: 'file' }, text: { type: 'text' } } },
    steps: [
      {
        id: 'work',
        kind: 'agent',
        instruction: 'Order.',
        reads: ['file', 'text'],
        tools: [{ tool: 'erp.order' }],
      },
    ],
  });
  const run = await api.run(key, {
    file: await api.upload('LICENSE'),
    text: 'a private remark '.repeat(5000),
  });
  expect((await api.request('DELETE', `/runs/${run.id}`)).status).toBe(409);
  await api.decide(run);

  const ofRuns = ['runs', 'journal', 'waits', 'writes', 'files.files', 'values.files'];
  const before = await everythingStored();
  for (const name of [...ofRuns, 'workflows', 'plans', 'installations', 'integrations', 'keys']) {
    const holders = before[name]?.map((record) => record.metadata ?? record) ?? [];
    expect([name, holders.length > 0 && holders.every(({ workspace, owner }) => workspace && owner)]).toEqual(
      [name, true],
    );
  }
  for (const secret of [erpToken, api.key]) expect(JSON.stringify(before)).not.toContain(secret);

  expect((await api.request('DELETE', `/runs/${run.id}`)).status).toBe(204);
  const after = await everythingStored();
  expect([...ofRuns, 'files.chunks', 'values.chunks'].flatMap((name) => after[name])).toEqual([]);
  model.script(finishes({}));
  expect((await api.run(key, { file: await api.upload('LICENSE'), text: 'x' })).number).toBe(2);
});

test('migrations run once and in order, and data of a newer or too old a format is refused', async () => {
  await connectDatabase(world.instance.mongoUri.replace('/stellwerk', '/other'));
  try {
    const note =
      (step: string): Migration =>
      async (db) =>
        void (await db.collection('steps').insertOne({ step }));
    const id = await prepareDatabase([]);
    await prepareDatabase([note('to 3')]);
    await expect(prepareDatabase([note('to 3'), () => Promise.reject(new Error('cut off'))])).rejects.toThrow(
      'cut off',
    );
    expect(await prepareDatabase([note('to 3'), note('to 4')])).toBe(id);
    expect(await database().collection('steps').find().toArray()).toMatchObject([
      { step: 'to 3' },
      { step: 'to 4' },
    ]);
    await expect(prepareDatabase([])).rejects.toThrow(UnknownFormat);
    await expect(prepareDatabase([])).rejects.toThrow(
      'The data has format 4, and this Stellwerk reads up to format 2.',
    );
    const formats = database().collection('format');
    await formats.updateOne({}, { $set: { version: 1 } });
    await expect(prepareDatabase([note('again')])).rejects.toThrow(
      'The data has format 1, and this Stellwerk reads format 2 and later.',
    );
    expect(await formats.findOne()).toMatchObject({ version: 1 });
    expect(await database().collection('steps').countDocuments()).toBe(2);
  } finally {
    await disconnectDatabase();
  }
});

test('a stored list whose results a later step reads goes on past a failed item, and no other does', async () => {
  const { api, instance } = world;
  const workflow = await api.deploy({ steps: [{ id: 'done', kind: 'output', value: 1 }] });
  const list = (id: string, next: string) =>
    `  - { id: ${id}, kind: call, workflow: ${workflow}, each: [1], into: ${id}_results, next: ${next} }`;
  const source = [
    '# The first list is read.',
    'trigger: { type: manual }',
    'steps:',
    list('read', 'unread'),
    list('unread', 'done'),
    "  - { id: done, kind: output, value: '{{ read_results | size }}' }",
  ].join('\n');
  await api.ok('PUT', '/workflows/lists', source);
  await api.ok('POST', '/workflows/lists/publish');
  const tested = await api.ok('POST', '/workflows/lists/runs?wait=60', { draft: true });

  const client = await mongoose.mongo.MongoClient.connect(instance.mongoUri);
  // A migration may be cut off, and then runs again.
  await continueListsThatAreRead(client.db());
  await continueListsThatAreRead(client.db());
  await client.close();
  // A save makes the running process forget the workflows that it remembers.
  await api.ok('PUT', '/workflows/another', {});

  const migrated = {
    steps: [{ onFailure: 'continue' }, expect.not.objectContaining({ onFailure: 'continue' }), {}],
  };
  const draft = await api.ok('GET', '/workflows/lists');
  expect(draft).toMatchObject({ definition: migrated, changed: false, problems: [], warnings: [] });
  expect(draft.source).toContain('# The first list is read.');
  expect((await api.ok('GET', '/workflows/lists/versions/1')).definition).toMatchObject(migrated);
  const plans = (await everythingStored()).plans!.filter(({ key }) => key === 'lists');
  expect(plans.map(({ plan }) => JSON.parse(plan).workflow)).toMatchObject([migrated, migrated]);
  expect((await api.ok('GET', `/runs/${tested.id}`)).output).toBe(1);
});

test('an empty list of destinations from format 2 counts as undeclared, and a named one stays', async () => {
  const tool = (destinations: string[]) => ({ method: 'POST', path: '/orders', destinations });
  await world.putErp({ order: tool([]), send: tool(['to']) });
  const client = await mongoose.mongo.MongoClient.connect(world.instance.mongoUri);
  await undeclareEmptyDestinations(client.db());
  await client.close();
  const [{ tools }] = (await world.api.ok('GET', '/integrations')).items;
  expect([tools.order.destinations, tools.send.destinations]).toEqual([undefined, ['to']]);
});

test('runs of format 2 are found by a value inside a large field, and stopped ones are grouped', async () => {
  const { api, erp } = world;
  erp.on('/orders', ({ json }) => ({ status: json?.id === 'refused' ? 401 : 500 }));
  const trigger = { type: 'form', fields: { data: { type: 'json' } } };
  const input = { data: { scan: 'x'.repeat(20_000), number: 'RE-4711' } };
  const failed = await api.run(
    await api.deploy({ trigger, steps: [order('refused', { approval: false })] }),
    input,
  );
  const child = await api.deploy({ steps: [order('doubted', { approval: false })] });
  const parent = await api.run(await api.deploy({ steps: [{ id: 'call', kind: 'call', workflow: child }] }));
  await api.until(parent, 'interrupted');

  await connectDatabase(world.instance.mongoUri);
  try {
    const added = { terms: 1, cause: 1, 'fields._data.terms': 1 };
    await database().collection('runs').updateMany({}, { $unset: added });
    expect((await api.ok('GET', '/runs?q=re-4711')).items).toEqual([]);
    await makeRunsFindable(database());
    await noteCausesOfStoppedRuns(database());
  } finally {
    await disconnectDatabase();
  }
  expect((await api.ok('GET', '/runs?q=re-4711')).items).toMatchObject([{ id: failed.id }]);
  expect((await api.ok('GET', `/runs/causes?from=${failed.createdAt}`)).items).toMatchObject([
    { cause: 'failed/erp/401', count: 1 },
    { cause: 'outcome_unknown/erp', count: 1 },
  ]);
  await api.ok('POST', `/runs/${parent.id}/cancel`);
});

test('runs of format 2 get the installation of their root, and removed members are known from the audit log', async () => {
  const client = await mongoose.mongo.MongoClient.connect(world.instance.mongoUri);
  const db = client.db('teams');
  const runs = db.collection<{ _id: string; installation?: string } & Record<string, unknown>>('runs');
  const below = (run: string) => ({ workflow: 'child', version: 1, parent: { run, ancestors: [run] } });
  await runs.insertMany([
    { _id: 'a', workflow: 'orders', version: 2 },
    { _id: 'b', ...below('a') },
    { _id: 'c', workflow: 'orders', version: null },
    { _id: 'd', ...below('c') },
  ]);
  const details = JSON.stringify({ id: 'mem_1', name: 'Purchasing' });
  await db.collection('audit').insertOne({ action: 'member.removed', subject: 'a@example.com', details });
  await noteInstallationsOfRuns(db);
  await noteDepartures(db);
  const [after, departures] = [
    await runs.find().toArray(),
    await db.collection('departures').find().toArray(),
  ];
  await client.close();
  expect(after.map(({ installation }) => installation)).toEqual(['orders', 'orders', undefined, undefined]);
  expect(departures).toMatchObject([{ _id: 'mem_1', name: 'Purchasing', names: ['mem_1', 'a@example.com'] }]);
});

test("what a replay of format 2 had stored is removed, and a run's records stay", async () => {
  const client = await mongoose.mongo.MongoClient.connect(world.instance.mongoUri);
  const db = client.db('leftovers');
  const values = new mongoose.mongo.GridFSBucket(db, { bucketName: 'values' });
  for (const run of ['rhi_1', 'run_1']) {
    for (const name of ['journal', 'waits']) await db.collection(name).insertOne({ run });
    await pipeline([run], values.openUploadStream('value', { metadata: { run } }));
  }
  await removeLeftoversOfRehearsals(db);
  const left = await Promise.all(
    ['journal', 'waits', 'values.files', 'values.chunks'].map((name) => db.collection(name).find().toArray()),
  );
  await client.close();
  const ofRun = { run: 'run_1' };
  expect(left).toMatchObject([[ofRun], [ofRun], [{ metadata: ofRun }], [{ files_id: left[2]?.[0]?._id }]]);
});

test('a claim of format 2 whose visit is not in its run is given up as not sent, and any other stays in doubt', async () => {
  const client = await mongoose.mongo.MongoClient.connect(world.instance.mongoUri);
  const db = client.db('claims');
  const [finished, current, unstored] = [1, 2, 3].map((minute) => new Date(minute * 60_000));
  const runs = db.collection<{ _id: string; [field: string]: unknown }>('runs');
  await runs.insertOne({ _id: 'run_1', steps: [{ startedAt: finished }], current: { startedAt: current } });
  await runs.insertOne({ _id: 'run_2', steps: [], current: { startedAt: unstored } });
  const claim = { run: 'run_1', repeats: 0, end: null };
  const writes = db.collection<{ _id: string; [field: string]: unknown }>('writes');
  await writes.insertMany([
    { ...claim, _id: 'ahead of its run', enteredAt: unstored },
    { ...claim, _id: 'of the current visit', enteredAt: current },
    { ...claim, _id: 'of a finished visit', enteredAt: finished },
    { ...claim, _id: 'without a visit' },
    { ...claim, _id: 'a repeat', enteredAt: unstored, repeats: 1 },
    { ...claim, _id: 'answered', enteredAt: unstored, end: { state: 'done' } },
  ]);
  // A migration may be cut off, and then runs again.
  await giveUpUnsentClaims(db);
  await giveUpUnsentClaims(db);
  const ends = Object.fromEntries((await writes.find().toArray()).map(({ _id, end }) => [_id, end]));
  await client.close();
  expect(ends).toEqual({
    'ahead of its run': {
      state: 'refused',
      detail: expect.objectContaining({ en: expect.stringContaining('it was not sent') }),
      final: false,
    },
    'of the current visit': null,
    'of a finished visit': null,
    'without a visit': null,
    'a repeat': null,
    answered: { state: 'done' },
  });
});

describe('a backup', () => {
  test('is restored whole, and an open run asks before it writes what it may have written since', async () => {
    const { api, erp, instance } = world;
    const key = await api.deploy({
      trigger: { type: 'form', fields: { file: { type: 'file' } } },
      steps: [
        {
          id: 'keep',
          kind: 'action',
          tool: 'records.add',
          input: { table: 'kept', values: { text: 'a\u2028b' } },
          next: 'first',
        },
        order('first', { approval: false, next: 'second' }),
        order('second', { approval: false, next: 'third' }),
        order('third', { approval: false }),
      ],
    });
    const upload = await api.upload('examples/files/invoice.pdf');
    const run = await api.run(key, { file: upload });
    // At the backup, this run has used one event, has not used another, and waits for a third.
    const wait = (id: string, event: string) => ({ id, kind: 'wait', event, key: 'R-1', into: id });
    const collector = await api.start(
      await api.deploy({
        steps: inOrder(
          wait('used', 'payment'),
          wait('awaited', 'closing'),
          wait('unused', 'payment'),
          output(['{{ used }}', '{{ awaited }}', '{{ unused }}']),
        ),
      }),
    );
    for (const data of [1, 2]) await api.ok('POST', '/events', { name: 'payment', key: 'R-1', data });
    await eventually(
      'the first event',
      async () => (await api.ok('GET', `/runs/${collector.id}`)).fields.used,
    );
    const file = join(dirname(instance.environment.STELLWERK_DATA), 'backup.gz');
    expect((await command(instance, 'backup', file)).code).toBe(0);
    await api.decide(run);
    await api.ok('POST', `/runs/${collector.id}/cancel`);
    expect(await command(instance, 'restore', file)).toEqual({
      code: 1,
      output: expect.stringContaining('not empty'),
    });

    const restored = await Instance.create({ ...embeddedServers, STELLWERK_ALLOW_HOSTS: erp.host });
    try {
      await writeFile(`${file}.cut`, (await readFile(file)).subarray(0, -20));
      expect(await command(restored, 'restore', `${file}.cut`)).toEqual({
        code: 1,
        output: expect.stringContaining('Nothing was restored'),
      });
      expect(await readdir(dirname(restored.environment.STELLWERK_DATA))).toEqual([]);
      expect((await command(restored, 'restore', file)).code).toBe(0);
      expect(await command(restored, 'backup', `${file}.while-stopped`)).toEqual({
        code: 0,
        output: expect.stringMatching(/Wrote \d\d+ documents/),
      });

      const back = (await restored.boot()).api;
      const resume = (outcome: string) => back.ok('POST', `/runs/${run.id}/resume?wait=60`, { outcome });
      const doubts = (id: string) => ({
        interruption: { reason: 'outcome_unknown', write: { input: { id } } },
      });
      await back.ok('POST', '/events', { name: 'closing', key: 'R-1', data: 3 });
      expect((await back.until(collector, 'completed')).output).toEqual([1, 3, 2]);
      erp.reset();
      expect((await back.ok('GET', `/workflows/${key}/installation`)).paused).toBe(true);
      expect((await (await back.fetch(`/files/${upload.id}`)).arrayBuffer()).byteLength).toBe(upload.size);
      expect(await back.decide(await back.rested(run))).toMatchObject(doubts('first'));
      expect(await resume('done')).toMatchObject(doubts('second'));
      expect(erp.requests).toEqual([]);
      expect((await resume('not_done')).status).toBe('completed');
      expect(erp.requests).toMatchObject(
        ['second', 'third'].map((id) => ({ json: { id }, headers: { authorization: `Bearer ${erpToken}` } })),
      );
    } finally {
      await restored.stop();
    }
  }, 150_000);
});

test('retention deletes ended runs, conversations and the audit log, and keeps open runs', async () => {
  const { api, instance, model } = world;
  model.script(streams('Hello.'));
  const talk = await Talk.begin(api);
  await talk.say('My customer is Quendelmeyer.');
  const entries = async () => (await api.ok('GET', '/audit')).items;
  expect(await entries()).not.toEqual([]);
  const key = await api.deploy({ steps: [order('only', {})] });
  const [ended, open] = [await api.decide(await api.run(key)), await api.run(key)];
  await instance.restart('SIGTERM', { STELLWERK_RETENTION_DAYS: '0.00001', STELLWERK_AUDIT_DAYS: '0.00001' });
  await eventually(
    'the deletion',
    async () => (await api.request('GET', `/runs/${ended.id}`)).status === 404,
  );
  await eventually(
    'the conversation to go',
    async () => (await api.request('GET', talk.path)).status === 404,
  );
  await eventually('the log to be empty', async () => (await entries()).length === 0);
  expect(JSON.stringify(await everythingStored())).not.toContain('Quendelmeyer');
  expect((await api.rested(open)).status).toBe('waiting');
});
