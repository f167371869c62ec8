import { beforeEach, describe, expect, test } from '@jest/globals';
import { ValueTooLarge } from '../../engine/failures.ts';
import type { NewRun } from '../../engine/new-run.ts';
import type { AttemptEnd, DoneEnd, EntryType, WaitRecord, WriteRecord } from '../../engine/records.ts';
import type { FinishedStep, ParentLink, RunState, Waiting } from '../../engine/run-state.ts';
import type { EventSearch, SentEvent } from '../../engine/sent-events/store.ts';
import { applyChange, type RunChange } from '../../engine/state.ts';
import { plainSeating } from '../../engine/waits/seats.ts';
import { limits } from '../../schemas/limits.ts';
import { bookingPlan, useMemoryStore, useMongoStore } from './support/stores.ts';

// Holds both stores to what engine/run-store.ts promises. The simulation says something about the product only
// as far as the store in memory behaves like the one on MongoDB.

const at = (seconds: number) => new Date(Date.UTC(2027, 2, 1, 8, 0, seconds));
const stored = (value: unknown) => ({ json: JSON.stringify(value) });
const idsOf = (records: { _id: string }[]) => records.map(({ _id }) => _id);
const sorted = (ids: string[]) => ids.toSorted();
const race = <T>(work: (index: number) => Promise<T>) =>
  Promise.all(Array.from({ length: 8 }, (_, i) => work(i)));

async function all<T>(stream: AsyncIterable<T>): Promise<T[]> {
  const items = [];
  for await (const item of stream) items.push(item);
  return items;
}

const approval: Waiting = { id: 'apr_1', type: 'approval', deciders: ['owner'], files: [] };
const interruption: Waiting = { ...approval, type: 'interruption' };
const backoff: Waiting = { ...interruption, deciders: [], expiresAt: at(9) };

describe.each([
  ['in memory', useMemoryStore],
  ['on MongoDB', useMongoStore],
])('the store %s', (_name, useStore) => {
  const subject = useStore();
  const { runs, tree, values, journal, writes, waits, loadPlan } = subject.store;

  // Each test has a workspace of its own, and makes its keys from that.
  let tests = 0;
  let workspace: string;
  beforeEach(() => void (workspace = `workspace${++tests}`));
  const holderOf = (run: string) => ({ workspace, owner: 'owner', run });

  const create = (given: Partial<NewRun> = {}) =>
    runs.create({
      workspace,
      owner: 'owner',
      viewers: [],
      plan: subject.plan,
      version: 1,
      files: [],
      input: {},
      fields: {},
      ...given,
    });
  const change = async (run: RunState, set: RunChange['set']) => (await runs.change(run, { set }))!;

  test('calls that are made at once each get their own outcome', async () => {
    const [first, second, stale] = await Promise.all([create(), create(), create()]);
    await change(stale, { status: 'running' });
    const entry = (name: string) => ({
      _id: `${workspace}/${name}`,
      ...holderOf(first._id),
      type: 'read' as const,
      content: stored(name),
      createdAt: at(0),
    });
    const outcomes = await Promise.all([
      journal.insert(entry('taken')),
      runs.change(first, { set: { status: 'running' } }),
      journal.insert(entry('taken')),
      runs.change(stale, { set: { status: 'failed' } }),
      journal.insert(entry('free')),
      runs.change(second, { set: { status: 'waiting' } }),
    ]);
    expect(outcomes).toMatchObject([true, { status: 'running' }, false, null, true, { status: 'waiting' }]);
    const standings = await Promise.all([first, second, stale].map(({ _id }) => runs.findProgress([_id])));
    expect(standings).toMatchObject([[{ _id: first._id }], [{ status: 'waiting' }], [{ status: 'running' }]]);
  });

  describe('runs', () => {
    test('create stores a queued run, which find and findByKey give back', async () => {
      const fields = { amount: { value: 5, origins: ['trigger'] }, note: { noValue: 'It is blank.' } };
      const run = await create({ idempotencyKey: workspace, input: { amount: 5 }, fields, checkAt: at(1) });
      expect(run).toMatchObject({
        workflow: 'booking',
        number: 1,
        status: 'queued',
        current: { step: 'first', visit: 1, tries: 1 },
        input: stored({ amount: 5 }),
        fields: { _amount: { value: stored(5), origins: ['trigger'] }, _note: fields.note },
        checkAt: at(1),
      });
      expect(run).toMatchObject({ ...(await runs.find(run._id))! });
      expect(await runs.findByKey(workspace)).toEqual(await runs.find(run._id));
      expect([await runs.find('run_none'), await runs.findByKey('none')]).toEqual([null, null]);
    });

    test('runs that are created at once get numbers without a gap', async () => {
      const created = await race(() => create());
      expect(created.map(({ number }) => number).sort()).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
      expect((await create({ workspace: `${workspace}-other` })).number).toBe(1);
    });

    test('of those with one idempotency key, one is stored and all get that', async () => {
      const created = await race((amount) => create({ idempotencyKey: workspace, input: { amount } }));
      expect(new Set(created.map(({ _id, input }) => JSON.stringify([_id, input]))).size).toBe(1);
      expect((await create()).number).toBe(2);
    });

    test('change stores what applyChange says, and keeps the other fields', async () => {
      const { _id } = await create({
        fields: { kept: { noValue: 'Kept.' }, replaced: { value: 1, origins: [] } },
      });
      const run = (await runs.find(_id))!;
      const next: RunChange = {
        set: {
          status: 'waiting',
          waiting: approval,
          checkAt: null,
          current: { ...run.current, until: at(5) },
        },
        fields: { _replaced: { noValue: 'Gone.' }, _added: { value: stored({ $set: 1 }), origins: [] } },
        finished: { ...run.current, status: 'completed', endedAt: at(2) },
      };
      const after = await runs.change(run, next);
      expect(after).toEqual(applyChange(run, next));
      expect(after).toMatchObject({
        revision: run.revision + 1,
        position: 1,
        fields: { _kept: { noValue: 'Kept.' } },
      });
      expect(await runs.find(_id)).toEqual(after);
    });

    test('change can replace all fields at once', async () => {
      const run = await create({ fields: { old: { noValue: 'Old.' } } });
      const fields = { _new: { noValue: 'New.' } };
      expect((await change(run, { fields })).fields).toEqual(fields);
      expect((await runs.find(run._id))?.fields).toEqual(fields);
    });

    test('change leaves alone what it is given as undefined, and clears what it is given as null', async () => {
      const run = await change(await create(), { reason: 'Kept.', idle: 'sleeping' });
      expect(await change(run, { reason: undefined, idle: null })).toMatchObject({
        reason: 'Kept.',
        idle: null,
      });
    });

    test('of changes that rest on one revision, exactly one is stored', async () => {
      const run = await create();
      const finished: FinishedStep = { ...run.current, status: 'completed', endedAt: at(2) };
      const results = await race((index) => runs.change(run, { set: { reason: String(index) }, finished }));
      expect(results.filter(Boolean)).toEqual([await runs.find(run._id)]);
      expect(await runs.findFinishedStep(run._id, 1)).toBeUndefined();
      expect(await runs.change({ ...run, _id: 'run_none' }, { set: {} })).toBeNull();
    });

    test('findFinishedStep gives the step at a position, and findFinishedSteps all', async () => {
      let run = await create();
      const steps = ['second', 'third'].map((next): FinishedStep => ({
        ...run.current,
        status: 'completed',
        endedAt: at(2),
        next,
      }));
      for (const finished of steps) run = (await runs.change(run, { set: {}, finished }))!;
      const found = await Promise.all([0, 1, 2].map((position) => runs.findFinishedStep(run._id, position)));
      expect(found).toEqual([...steps, undefined]);
      expect(await runs.findFinishedStep('run_none', 0)).toBeUndefined();
      expect([await runs.findFinishedSteps(run._id), await runs.findFinishedSteps('run_none')]).toEqual([
        steps,
        [],
      ]);
    });

    test('findProgress gives status and step, and like find leaves out what is deleted', async () => {
      const first = await create();
      const current = { ...first.current, givenUp: { message: 'It failed.' } };
      await change(first, { status: 'running', current });
      const deleted = await change(await create(), { deleted: true });
      expect(await runs.findProgress([first._id, deleted._id, 'run_none'])).toMatchObject([
        { _id: first._id, status: 'running', current },
      ]);
      expect(await runs.find(deleted._id)).toBeNull();
    });

    test('markDue gives an open run a new revision, so that an older change fails', async () => {
      const run = await change(await create(), { status: 'waiting', idle: 'sleeping', checkAt: null });
      await runs.markDue(run._id, { checkAt: at(3), status: 'running', idle: null }, 'first');
      const due = { checkAt: at(3), status: 'running', idle: null, revision: run.revision + 1 };
      expect(await runs.find(run._id)).toEqual({ ...run, ...due });
      expect(await runs.change(run, { set: {} })).toBeNull();
    });

    test.each<[string, RunChange['set'], string?]>([
      ['has ended', { status: 'failed' }, undefined],
      ['waits for a decision', { status: 'waiting', waiting: approval }, undefined],
      ['is at another step', { status: 'running' }, 'second'],
    ])('markDue leaves a run alone that %s', async (_case, set, atStep) => {
      const run = await change(await create(), set);
      await runs.markDue(run._id, { checkAt: at(3), status: 'running' }, atStep);
      expect(await runs.find(run._id)).toEqual(run);
    });

    test('setCheckTime keeps the revision, and yields to a change that came first', async () => {
      const run = await change(await create(), { status: 'running' });
      await runs.setCheckTime(run, null);
      expect(await runs.find(run._id)).toEqual({ ...run, checkAt: null });
      await change(run, { checkAt: at(4) });
      await runs.setCheckTime(run, null);
      expect((await runs.find(run._id))?.checkAt).toEqual(at(4));
    });

    test('loadPlan gives the plan', async () => {
      expect(await loadPlan(subject.plan)).toEqual(bookingPlan);
    });
  });

  describe('the tree', () => {
    const visitOf = (parent: RunState, step = 'call') => `${parent._id}/${step}/1`;

    async function childOf(parent: RunState, set: RunChange['set'] = {}, link: Partial<ParentLink> = {}) {
      const ancestors = [parent._id, ...(parent.parent?.ancestors ?? [])];
      const usual = {
        run: parent._id,
        ancestors,
        step: 'call',
        visit: visitOf(parent),
        ticket: '1',
        breadth: 1,
      };
      return change(await create({ parent: { ...usual, ...link } }), set);
    }

    test('createBranch stores one branch for each key under the number of its run, and findBranches gives those of a visit', async () => {
      const root = await create();
      let made = 0;
      const branchOf = (name: string, visit = visitOf(root)) => {
        const key = `${visit}/${name}`;
        return runs.createBranch({
          ...root,
          _id: `${root._id}b${++made}`,
          idempotencyKey: key,
          branch: { name, of: root._id, key, filled: [] },
          parent: { run: root._id, ancestors: [root._id], step: 'call', visit, ticket: '1', breadth: 1 },
        });
      };
      const twins = await race(() => branchOf('left'));
      expect(new Set(twins.map((twin) => twin?._id)).size).toBe(1);
      const right = await branchOf('right');
      await branchOf('left', `${visitOf(root)}0`);
      const child = await childOf(root);
      expect([right?.number, child.number]).toEqual([1, 2]);
      expect(await runs.find(right!._id)).toEqual(right);
      expect(sorted(idsOf(await tree.findBranches(visitOf(root))))).toEqual(
        sorted(idsOf([twins[0]!, right!])),
      );
    });

    test('addFiles gives each file once to a run and its ancestors, and changes no revision', async () => {
      const root = await create();
      const [child, sibling] = [await childOf(root), await childOf(root)];
      const files = ['a', 'b'].map((id) => ({ id, name: id, type: 'text/plain', size: 1 }));
      await race(() => tree.addFiles(child, files));
      expect(await Promise.all([root, child, sibling].map(({ _id }) => runs.find(_id)))).toEqual([
        { ...root, files },
        { ...child, files },
        sibling,
      ]);
    });

    test("findChildren gives one visit's children, oldest first, and hasChildIn looks at the same", async () => {
      const root = await create();
      const children = [
        await childOf(root, { status: 'waiting' }),
        await childOf(root, { status: 'completed' }),
      ];
      await childOf(root, { status: 'failed' }, { visit: visitOf(root, 'other') });
      await childOf(children[0]!, { status: 'failed' });
      expect(await tree.findChildren(visitOf(root))).toEqual(children);
      expect(await tree.hasChildIn(visitOf(root), ['failed', 'waiting'])).toBe(true);
      expect(await tree.hasChildIn(visitOf(root), ['failed', 'running'])).toBe(false);
    });

    test('findBusyChildren leaves out those that have ended, sleep or wait for a decision', async () => {
      const root = await create();
      const busy = [
        await childOf(root),
        await childOf(root, { status: 'running' }),
        await childOf(root, { status: 'running', idle: 'backing_off' }),
        await childOf(root, { status: 'interrupted', waiting: interruption }),
        await childOf(root, { status: 'interrupted', waiting: backoff, idle: 'sleeping' }),
      ];
      await childOf(root, { status: 'running', idle: 'sleeping' });
      await childOf(root, { status: 'waiting', waiting: approval });
      await childOf(root, { status: 'failed' });
      expect(sorted(idsOf(await tree.findBusyChildren(visitOf(root))))).toEqual(idsOf(busy));
    });

    test('findChildrenFailedBefore gives some that failed under another ticket', async () => {
      const root = await create();
      const earlier = [await childOf(root, { status: 'failed' }), await childOf(root, { status: 'failed' })];
      await childOf(root, { status: 'failed' }, { ticket: '2' });
      await childOf(root, { status: 'cancelled' });
      expect(sorted(idsOf(await tree.findChildrenFailedBefore(visitOf(root), '2', 9)))).toEqual(
        idsOf(earlier),
      );
      expect(await tree.findChildrenFailedBefore(visitOf(root), '2', 1)).toHaveLength(1);
    });

    test("readChildEnds gives how each of a visit's children has ended", async () => {
      const root = await create();
      const ends: RunChange['set'][] = [
        { status: 'completed', output: stored('B-1'), outputOrigins: ['erp.book'] },
        { status: 'failed', error: { step: 'first', message: 'It broke.' } },
        { status: 'rejected', reason: 'Too much.' },
      ];
      for (const [item, end] of ends.entries()) await childOf(root, end, { item });
      await childOf(root, {}, { visit: visitOf(root, 'other') });
      expect(await all(tree.readChildEnds(root._id, visitOf(root)))).toMatchObject(
        ends.map((end, item) => ({ ...end, parent: { item }, current: { step: 'first' } })),
      );
    });

    test('idsOfChildrenBeside gives at most so many children of the other visits', async () => {
      const root = await create();
      const [before, own, after] = [
        await childOf(root, {}, { visit: visitOf(root, 'ask') }),
        await childOf(root),
        await childOf(root, {}, { visit: `${visitOf(root)}0` }),
      ];
      await childOf(own);
      expect(sorted(await tree.idsOfChildrenBeside(root._id, visitOf(root), 9))).toEqual(
        idsOf([before, after]),
      );
      expect(sorted(await tree.idsOfChildrenBeside(root._id, undefined, 9))).toEqual(
        idsOf([before, own, after]),
      );
      expect(await tree.idsOfChildrenBeside(root._id, visitOf(root), 1)).toHaveLength(1);
    });

    test('findDescendants and idsOfDescendants reach every level, and give each run once', async () => {
      const root = await create();
      const child = await childOf(root, { status: 'running' });
      const below = [
        await childOf(child, { status: 'completed' }),
        await childOf(child, { status: 'running' }),
      ];
      await childOf(await create(), { status: 'running' });
      expect(sorted(idsOf(await tree.findDescendants(root._id, ['running'], 9)))).toEqual(
        idsOf([child, below[1]!]),
      );
      expect(await tree.findDescendants(root._id, ['running'], 1)).toHaveLength(1);
      expect(sorted(await tree.idsOfDescendants([child._id, root._id]))).toEqual(idsOf([child, ...below]));
      expect(await tree.idsOfDescendants([root._id], 2)).toHaveLength(2);
      expect(await tree.idsOfDescendants([])).toEqual([]);
    });

    test('findWaitingBelow gives those that wait for a person themselves, oldest first', async () => {
      const root = await create();
      const middle = await childOf(root, { status: 'interrupted' });
      const waiting = { status: 'interrupted', waiting: interruption } as const;
      const found = [await childOf(middle, waiting), await childOf(root, waiting)];
      await childOf(root, { status: 'interrupted', waiting: backoff });
      await childOf(root, { status: 'waiting', waiting: approval });
      expect(await tree.findWaitingBelow(root._id, 'interrupted', 9)).toEqual(found);
      expect(await tree.findWaitingBelow(root._id, 'interrupted', 1)).toEqual([found[0]]);
    });
  });

  describe('values', () => {
    test.each([
      ['operators as keys', { $set: { 'a.b': null }, constructor: [1.5, 'ä\u0000'] }],
      ['a number beyond 53 bits', { id: 12345678901234567890n }],
      ['a large text', 'x'.repeat(100_000)],
      ['null', null],
    ])('%s comes back as it was stored', async (_case, value) => {
      expect(await values.load(await values.store(value, holderOf('run')))).toEqual(value);
    });

    test('a value beyond the limit is refused, and an answer beyond it loses only its body', async () => {
      const body = 'x'.repeat(limits.valueBytes);
      await expect(values.store(body, holderOf('run'))).rejects.toThrow(ValueTooLarge);
      const answer = { body, isJson: false, origins: ['erp.book'] };
      const kept = await values.load(await values.storeAnswer(answer, holderOf('run')));
      expect(kept).toEqual({ ...answer, body: '', lost: new ValueTooLarge().phrase });
    });
  });

  describe('the journal', () => {
    const entry = (key: string, type: EntryType = 'turn', seconds = 0) => {
      const _id = `${workspace}${key}`;
      return { _id, ...holderOf(_id.split('/')[0]!), type, content: stored(key), createdAt: at(seconds) };
    };

    test('of entries with one key, the first stands', async () => {
      const entries = Array.from({ length: 8 }, (_, seconds) => entry('/a', 'turn', seconds));
      const won = await race((index) => journal.insert(entries[index]!));
      expect(entries.filter((_, index) => won[index])).toEqual([await journal.find(`${workspace}/a`)]);
      expect(await journal.findUnder(workspace, 'turn')).toHaveLength(1);
      expect(await journal.find(`${workspace}/b`)).toBeNull();
    });

    test('findUnder gives one type, and does not take visit 10 for visit 1', async () => {
      const inside = [entry('/step/1/turn1'), entry('/step/1/turn1/deeper')];
      const outside = [
        entry('/step/1'),
        entry('/step/10/turn1'),
        entry('/step/1-/x'),
        entry('/step/1/x', 'read'),
      ];
      for (const each of [...inside, ...outside]) await journal.insert(each);
      expect(sorted(idsOf(await journal.findUnder(`${workspace}/step/1`, 'turn')))).toEqual(idsOf(inside));
    });

    test('findOfRuns gives one type of several runs, oldest first', async () => {
      const entries = [entry('b/x', 'read', 1), entry('a/x', 'read', 2), entry('b/y', 'read', 3)];
      for (const each of [...entries, entry('a/y'), entry('c/x', 'read')]) await journal.insert(each);
      expect(await journal.findOfRuns([`${workspace}a`, `${workspace}b`], 'read')).toEqual(entries);
    });
  });

  describe('writes', () => {
    const claimOf = (attempt: number, key = '/step/1/call'): WriteRecord => ({
      _id: `${workspace}${key}`,
      ...holderOf(`${workspace}${key}`.split('/')[0]!),
      tool: 'erp.book',
      input: stored({}),
      idempotencyKey: 'key',
      attempt,
      runAttempt: 1,
      repeats: 0,
      afterRestore: false,
      sentAt: at(attempt),
      quietAt: at(attempt + 15),
      end: null,
    });
    const done = (body: string): DoneEnd => ({ state: 'done', answer: stored({ body }) });
    const unknown: AttemptEnd = { state: 'unknown', detail: 'It timed out.' };
    const refused: AttemptEnd = { state: 'refused', detail: 'It is busy.', final: false };
    const current = () => writes.find(claimOf(1)._id);

    test('each attempt is won by one of those who race for it, and only in order', async () => {
      expect(await writes.claim(claimOf(2))).toBe(false);
      expect(await current()).toBeNull();
      for (const attempt of [1, 2]) {
        const won = await race((index) => writes.claim({ ...claimOf(attempt), runAttempt: index }));
        expect(won.filter(Boolean)).toHaveLength(1);
        expect(await current()).toEqual({ ...claimOf(attempt), runAttempt: won.indexOf(true) });
      }
      expect(await Promise.all([1, 2, 4].map((attempt) => writes.claim(claimOf(attempt))))).toEqual([
        false,
        false,
        false,
      ]);
    });

    test('a claim replaces the end and the values of the attempt before, and keeps its sender', async () => {
      const sender = { identity: 'account', workflows: ['booking'] };
      await writes.claim({ ...claimOf(1), sender, memory: stored({ draft: 1 }), end: refused });
      expect((await current())?.end).toEqual(refused);
      const next = { ...claimOf(2), input: stored({ amount: 6 }) };
      await writes.claim(next);
      expect(await current()).toEqual({ ...next, sender, memory: stored({ draft: 1 }) });
    });

    test('a failure counts only while its attempt is the open claim', async () => {
      await writes.claim(claimOf(1));
      await writes.claim(claimOf(2));
      await writes.recordEnd(claimOf(1), refused);
      expect((await current())?.end).toBeNull();
      await writes.recordEnd(claimOf(2), unknown);
      await writes.recordEnd(claimOf(2), refused);
      expect((await current())?.end).toEqual(unknown);
    });

    test('the first success counts from any attempt, and no claim is won after it', async () => {
      await writes.claim(claimOf(1));
      await writes.claim({ ...claimOf(2), end: refused });
      await writes.recordEnd(claimOf(1), done('first'));
      await writes.recordEnd(claimOf(2), done('second'));
      await writes.recordEnd(claimOf(2), unknown);
      expect(await writes.claim(claimOf(3))).toBe(false);
      expect(await current()).toEqual({ ...claimOf(2), end: done('first') });
    });

    test('a success that races with the next claim is never lost', async () => {
      await race(async (index) => {
        const [first, second] = [claimOf(1, `/${index}`), claimOf(2, `/${index}`)];
        await writes.claim(first);
        const calls = [() => writes.claim(second), () => writes.recordEnd(first, done('late'))];
        await Promise.all((index % 2 ? calls : calls.reverse()).map((call) => call()));
        expect((await writes.find(first._id))?.end).toEqual(done('late'));
      });
    });

    test('replaceEnd changes only a write that is done, and no end makes a record', async () => {
      await writes.recordEnd(claimOf(1), done('stray'));
      await writes.replaceEnd(claimOf(1)._id, done('stray'));
      expect(await current()).toBeNull();
      await writes.claim(claimOf(1));
      await writes.replaceEnd(claimOf(1)._id, done('early'));
      expect((await current())?.end).toBeNull();
      await writes.recordEnd(claimOf(1), { ...done('first'), settledBy: 'lookup' });
      await writes.replaceEnd(claimOf(1)._id, done('added to'));
      expect((await current())?.end).toEqual(done('added to'));
    });

    test('findUnder, readOfRuns and findUnfinished select by visit, run and end', async () => {
      const [open, failed, made, ofOther] = [
        claimOf(1, 'a/step/1/call'),
        { ...claimOf(1, 'a/step/10/call'), end: refused },
        { ...claimOf(1, 'b/step/1/call'), end: done('') },
        claimOf(1, 'c/step/1/call'),
      ];
      for (const claim of [open, failed, made, ofOther]) await writes.claim(claim);
      const both = [open.run, made.run];
      expect(await writes.findUnder(`${open.run}/step/1`)).toEqual([open]);
      expect(sorted(idsOf(await all(writes.readOfRuns(both))))).toEqual(idsOf([open, failed, made]));
      expect(sorted(idsOf(await writes.findUnfinished(both)))).toEqual(idsOf([open, failed]));
    });
  });

  describe('sent events', () => {
    const { sentEvents } = subject.store;
    // Expiry goes by the owner alone, so each test has an owner of its own.
    const sender = () => ({ workspace, owner: `${workspace}-owner` });
    const eventOf = (id: number | string, seconds: number, rest: Partial<SentEvent> = {}): SentEvent => ({
      _id: `${workspace}-${id}`,
      ...sender(),
      name: 'payment',
      topic: 'topic',
      data: stored(id),
      bytes: 1,
      origins: [],
      createdAt: at(seconds),
      ...rest,
    });
    const oldest = (search: Partial<EventSearch> = {}) =>
      sentEvents.findOldestUnused({
        ...sender(),
        topic: 'topic',
        run: workspace,
        from: at(0),
        to: undefined,
        ...search,
      });
    const use = (key: string, id: string, run = workspace) =>
      journal.insert({
        _id: `${workspace}/${key}`,
        ...holderOf(run),
        type: 'event',
        content: stored(id),
        usedEvent: { run, topic: 'topic', id: `${workspace}-${id}` },
        createdAt: at(0),
      });

    test('of events with one idempotency key, one is stored, and it is due until it is delivered', async () => {
      const given = await race((index) =>
        sentEvents.insert(eventOf(index, 1, { idempotencyKey: workspace, deliverAt: at(3) })),
      );
      const { deliverAt, ...first } = (await oldest())!;
      expect([deliverAt, new Set(idsOf(given))]).toEqual([at(3), new Set([first._id])]);
      await sentEvents.markDelivered(first._id);
      expect(await oldest()).toEqual(first);
    });

    test("findLatestTime looks at the sender's runs and at their events of the topic, between two times", async () => {
      const { createdAt } = await create(sender());
      const after = (ms: number) => new Date(createdAt.getTime() + ms);
      const latest = (from: number, to: number, rest = {}) =>
        sentEvents.findLatestTime(eventOf('new', 0, rest), after(from), after(to));
      await sentEvents.insert(eventOf('a', 0, { createdAt: after(5) }));
      await sentEvents.insert(eventOf('b', 0, { createdAt: after(7), topic: 'other' }));
      expect([await latest(0, 4), await latest(0, 5), await latest(0, 9)]).toEqual([0, 5, 5].map(after));
      expect([await latest(1, 4), await latest(0, 9, { owner: 'other' })]).toEqual([undefined, undefined]);
    });

    test('findOldestUnused keeps to the sender, the topic and both times, and skips what the run has used', async () => {
      const foreign = [{ owner: 'other' }, { workspace: 'other' }, { topic: 'other' }];
      for (const [index, rest] of foreign.entries()) await sentEvents.insert(eventOf(index, 0, rest));
      const [c, b, a] = [eventOf('c', 2), eventOf('b', 2), eventOf('a', 1)];
      for (const event of [c, b, a]) await sentEvents.insert(event);
      expect([await oldest({ to: at(1) }), await oldest({ from: at(2) })]).toEqual([a, b]);
      await use('first', 'a');
      expect([await oldest(), await oldest({ to: at(1) }), await oldest({ run: 'other' })]).toEqual([
        b,
        null,
        a,
      ]);
    });

    test('a run uses an event once, and a receipt that has lost uses none', async () => {
      await sentEvents.insert(eventOf('b', 1));
      const won = await race((index) => use(`visit${index}/event1`, 'a'));
      expect(won.filter(Boolean)).toHaveLength(1);
      expect(await journal.findOfRuns([workspace], 'event')).toHaveLength(1);
      expect(await use(`visit${won.indexOf(true)}/event1`, 'b')).toBe(false);
      expect(await oldest()).toEqual(eventOf('b', 1));
      expect(await use('elsewhere', 'a', `${workspace}-other`)).toBe(true);
    });

    test('the running subscribers of a topic are found, and marked as due once', async () => {
      const subscribe = async (subscription: string, set: RunChange['set'] = {}, given = sender()) => {
        const run = await create(given);
        return change(run, { status: 'running', current: { ...run.current, subscription }, ...set });
      };
      const [first, second] = [await subscribe('topic'), await subscribe('topic')];
      const others = [
        await subscribe('other'),
        await subscribe('topic', { status: 'failed' }),
        await subscribe('topic', {}, { workspace, owner: 'other' }),
      ];
      const event = eventOf('a', 0);
      expect(sorted(await sentEvents.findSubscribers(event, 9))).toEqual(idsOf([first, second]));
      expect(await sentEvents.findSubscribers(event, 1)).toHaveLength(1);
      await sentEvents.markSubscribersDue(event, at(5));
      await sentEvents.markSubscribersDue(event, at(6));
      const { subscription: _subscription, ...current } = first.current;
      expect(await runs.find(first._id)).toEqual({
        ...first,
        current,
        checkAt: at(5),
        revision: first.revision + 1,
      });
      expect(await sentEvents.findSubscribers(event, 9)).toEqual([]);
      for (const run of others) expect(await runs.find(run._id)).toEqual(run);
    });

    test('findPlansInUse gives the oldest root run that is open or has failed', async () => {
      const begin = async (seconds: number, set: RunChange['set']) =>
        change(await create({ ...sender(), createdAt: at(seconds) }), set);
      const ended = await begin(1, { status: 'completed' });
      await begin(2, { status: 'failed', deleted: true });
      const parent = {
        run: ended._id,
        ancestors: [ended._id],
        step: 'a',
        visit: 'a',
        ticket: '1',
        breadth: 1,
      };
      await begin(3, { parent });
      await begin(3, { status: 'failed', undo: { stage: 'started', run: 'undo' } });
      const [failed, open] = [await begin(4, { status: 'failed' }), await begin(5, { status: 'waiting' })];
      const inUse = () => sentEvents.findPlansInUse(sender().owner);
      expect(await inUse()).toEqual([{ plan: subject.plan, run: failed._id, since: at(4) }]);
      await change(failed, { status: 'cancelled' });
      expect(await inUse()).toEqual([{ plan: subject.plan, run: open._id, since: at(5) }]);
    });

    test("removeUnneeded leaves young events, needed ones and other members'", async () => {
      const events = [
        eventOf('before the need', 1),
        eventOf('needed', 2),
        eventOf('another name', 3, { name: 'refund' }),
        eventOf('needed by any name', 4, { name: 'refund' }),
        eventOf('young', 5),
        eventOf('foreign', 1, { owner: 'other' }),
      ].map((event) => ({ ...event, topic: event._id }));
      for (const event of events) await sentEvents.insert(event);
      const areLeft = () =>
        Promise.all(events.map(async ({ owner, topic }) => !!(await oldest({ owner, topic }))));
      const needs = [
        { name: 'payment', run: 'a', since: at(2) },
        { run: 'b', since: at(4) },
      ];
      await sentEvents.removeUnneeded(sender().owner, at(5), needs);
      expect(await areLeft()).toEqual([false, true, false, true, true, true]);
      await sentEvents.removeUnneeded(sender().owner, at(5), []);
      expect(await areLeft()).toEqual([false, false, false, false, true, true]);
    });
  });

  describe('waits', () => {
    const waitOf = (id: number | string, key: string, proposal?: string): WaitRecord => ({
      _id: `${workspace}-${id}`,
      ...holderOf('run'),
      key: `${workspace}/${key}`,
      type: 'approval',
      step: null,
      request: stored({}),
      deciders: ['owner'],
      files: [],
      proposal: proposal && `${workspace}/${proposal}`,
      createdAt: at(0),
    });

    test('of waits with one key, one is stored', async () => {
      const won = await race((index) => waits.insert(waitOf(index, 'same')));
      const found = await race((index) => waits.find(waitOf(index, 'same')._id));
      expect(won.filter(Boolean)).toHaveLength(1);
      expect(found.filter(Boolean)).toEqual([waitOf(won.indexOf(true), 'same')]);
      expect(await waits.findByKey(`${workspace}/same`)).toEqual(found.find(Boolean));
      expect(await waits.findByKey(`${workspace}/other`)).toBeNull();
    });

    test('findForProposal gives the waits for the same call', async () => {
      const same = [waitOf('a', 'a', 'call'), waitOf('b', 'b', 'call')];
      for (const wait of [...same, waitOf('c', 'c', 'other'), waitOf('d', 'd')]) await waits.insert(wait);
      expect(sorted(idsOf(await waits.findForProposal(`${workspace}/call`)))).toEqual(idsOf(same));
    });

    test('an outcome brings the seats as they were at its time', async () => {
      const wait = { ...waitOf('a', 'a'), seating: plainSeating(['owner']) };
      await waits.insert(wait);
      await waits.recordOutcome(wait._id, stored('first'), plainSeating(['deputy']));
      await waits.recordOutcome(wait._id, stored('second'), plainSeating(['late']));
      expect((await waits.find(wait._id))?.seating).toEqual(plainSeating(['deputy']));
    });

    test('the first outcome stands', async () => {
      const wait = waitOf('a', 'a');
      await waits.recordOutcome(wait._id, stored('before it exists'));
      await waits.insert(wait);
      await waits.recordOutcome(wait._id, stored('first'));
      await race((index) => waits.recordOutcome(wait._id, stored(index)));
      expect(await waits.find(wait._id)).toEqual({ ...wait, outcome: stored('first') });
    });
  });
});
