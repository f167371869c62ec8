import { beforeEach, describe, expect, test } from '@jest/globals';
import { settle } from '../../engine/waits/waits.ts';
import type { JsonObject } from '../../schemas/json.ts';
import type { Answered } from '../../schemas/runs/waits.ts';
import { recordingOf, rehearseRun, replayOn } from '../rehearsals/in-memory.ts';
import { calls, finishes } from '../support/model.ts';
import { TestEngine } from './support/engine.ts';
import type { TestRun } from './support/run.ts';

let engine: TestEngine;
beforeEach(() => {
  engine = new TestEngine({ order: { method: 'POST', path: '/orders' } });
  engine.members.add('manager');
});

const laptop = { type: 'choice', options: ['small', 'large'] };
const equipment = {
  id: 'equipment',
  kind: 'ask',
  to: ['manager'],
  title: 'Equipment for {{ name }}',
  show: ['name'],
  fields: { laptop, note: { type: 'text', required: false } },
  fills: { chosen_by: '{{ answer.by }}', shouted: '{{ note | upcase }}' },
  next: 'order',
};
const order = {
  id: 'order',
  kind: 'action',
  tool: 'erp.order',
  input: { size: '{{ laptop }}' },
  approval: false,
};
const trigger = { type: 'form', fields: { name: { type: 'text', label: 'Name' } } };
const workflow = (changes: object = {}, ...more: object[]) => ({
  trigger,
  steps: [{ ...equipment, ...changes }, order, ...more],
});
const start = (...args: Parameters<typeof workflow>) => engine.start(workflow(...args), { name: 'Ada' });
const ordered = () => engine.erp.received('/orders').map(({ json }) => json);

const byManager = (fields: JsonObject): Answered => ({
  status: 'answered',
  by: 'manager',
  fields,
  external: true,
});
async function answer(run: TestRun, outcome: Answered): Promise<void> {
  expect(await settle(engine.ports, run.state, run.state.waiting!, outcome)).toBe(true);
  await engine.rest();
  await engine.pass(60_000);
}

test('asks those in "to", and makes their answer fields from outside', async () => {
  const run = await start();
  expect(run.wait).toMatchObject({
    type: 'question',
    deciders: ['manager'],
    title: 'Equipment for Ada',
    fields: { laptop: { ...laptop, required: true } },
    show: { name: { value: 'Ada' } },
    labels: { name: 'Name' },
  });
  await answer(run, byManager({ laptop: 'large', note: 'soon' }));
  expect(run.fields).toMatchObject({
    laptop: { value: 'large', origins: ['answer'] },
    shouted: { value: 'SOON', origins: ['answer'] },
    chosen_by: { value: 'manager', origins: [] },
  });
  expect(ordered()).toEqual([{ size: 'large' }]);
});

test('asks the owner by default, whose answer is their own, and a blank field fails no fill', async () => {
  const run = await start({ to: undefined, title: undefined, name: 'Equipment' });
  expect(run.wait).toMatchObject({ deciders: ['owner'], title: 'Equipment' });
  await answer(run, { status: 'answered', by: 'owner', fields: { laptop: 'small' } });
  expect(run.status).toBe('completed');
  expect(run.fields).toMatchObject({
    laptop: { value: 'small', origins: [] },
    note: { noValue: 'It was left blank in the form.' },
    shouted: { noValue: expect.stringContaining('left blank') },
  });
});

test('a field named "answer" goes before the one who has answered', async () => {
  const run = await start({ fields: { laptop, answer: { type: 'text' } }, fills: { copy: '{{ answer }}' } });
  await answer(run, byManager({ laptop: 'small', answer: 'Yes' }));
  expect(run.fields.copy).toEqual({ value: 'Yes', origins: ['answer'] });
});

test('does not ask an excluded member, and fails if nobody named is a member', async () => {
  expect(
    (await start({ to: ['manager', 'owner'], exclude: ['{{ run.startedBy }}'] })).wait?.deciders,
  ).toEqual(['manager']);
  expect((await start({ to: ['gone@example.com'] })).error?.message).toContain('gone@example.com');
});

describe('without an answer in time', () => {
  test('it goes on at onTimeout, where a loop can ask again', async () => {
    const remind = {
      id: 'remind',
      kind: 'set',
      fills: { size: '{{ laptop | default: "open" }}' },
      next: 'equipment',
    };
    const run = await start({ timeoutSeconds: 3600, onTimeout: 'remind' }, remind);
    const first = run.wait?.id;
    await engine.pass(3599_000);
    expect(run.wait?.id).toBe(first);
    await engine.pass(60_000);
    expect(run.steps.map(({ step, error }) => [step, error])).toEqual([
      ['equipment', 'Nobody answered in time.'],
      ['remind', undefined],
    ]);
    expect(run.fields.size).toMatchObject({ value: 'open' });
    await answer(run, byManager({ laptop: 'small' }));
    expect(ordered()).toEqual([{ size: 'small' }]);
  });

  test('it follows onFailure if it has no onTimeout', async () => {
    const late = { id: 'late', kind: 'output', value: '{{ failure.message }}' };
    const run = await start({ timeoutSeconds: 60, onFailure: { next: 'late' } }, late);
    await engine.pass(3600_000);
    expect(run.output).toBe('Nobody answered in time.');
  });

  test('the step fails, and a retry asks again with the whole time', async () => {
    const run = await start({ timeoutSeconds: 3600 });
    await engine.pass(7200_000);
    expect(run.error).toEqual({ step: 'equipment', message: 'Nobody answered in time. A retry asks again.' });
    await run.retry();
    expect(run.wait?.expiresAt).toEqual(new Date(engine.now.getTime() + 3600_000));
    await answer(run, byManager({ laptop: 'large' }));
    expect(ordered()).toEqual([{ size: 'large' }]);
    expect((await rehearseRun(engine, run)).verdict).toBe('same');
  });
});

test('a retry asks nobody who has answered already', async () => {
  const run = await start({ fills: { wrong: '{{ laptop | plus: 1 }}' } });
  await answer(run, byManager({ laptop: 'large' }));
  await run.retry();
  expect([run.status, engine.tables.waits.size]).toEqual(['failed', 1]);
});

test("a child's question holds up its parent, which gets the answer with its origin", async () => {
  engine.publish('child', {
    trigger,
    steps: [
      { ...equipment, next: 'done' },
      { id: 'done', kind: 'output', value: '{{ laptop }}' },
    ],
  });
  const call = { id: 'call', kind: 'call', workflow: 'child', input: { name: 'Ada' }, into: 'laptop' };
  const run = await engine.start({ trigger: { type: 'manual' }, steps: [call] });
  expect(run.status).toBe('waiting');
  await answer(run.children[0]!, byManager({ laptop: 'small' }));
  expect(run.fields.laptop).toEqual({ value: 'small', origins: ['answer'] });
});

test('two branches ask at once, under the id of their run, and the join has both answers', async () => {
  const asking = (id: string) => ({
    id,
    kind: 'ask',
    to: ['manager'],
    title: `${id} {{ run.id }}`,
    fields: { [id]: laptop },
  });
  const both = { id: 'both', kind: 'parallel', branches: ['laptop', 'screen'], next: 'order' };
  const run = await engine.start(
    { trigger, steps: [both, asking('laptop'), asking('screen'), order] },
    { name: 'Ada' },
  );
  const [first, second] = run.children;
  expect([first?.wait, second?.wait]).toMatchObject([
    { title: `laptop ${run.id}` },
    { title: `screen ${run.id}` },
  ]);
  await answer(second!, byManager({ screen: 'small' }));
  expect(ordered()).toEqual([]);
  await answer(first!, byManager({ laptop: 'large' }));
  expect([ordered(), run.fields.screen]).toEqual([
    [{ size: 'large' }],
    { value: 'small', origins: ['answer'] },
  ]);
  expect((await rehearseRun(engine, run)).verdict).toBe('same');
});

test('the files of an answer reach the run and its parent, although the process that stored it got no further', async () => {
  const fields = {
    contract: { type: 'file' },
    papers: { type: 'files' },
    photo: { type: 'file', required: false },
  };
  const both = { id: 'both', kind: 'parallel', branches: ['upload'] };
  const run = await engine.start(
    { trigger, steps: [both, { id: 'upload', kind: 'ask', fields }] },
    { name: 'Ada' },
  );
  const [contract, paper] = ['a', 'b'].map((id) => ({ id, name: id, type: 'text/plain', size: 1 }));
  await answer(run.children[0]!, byManager({ contract: contract!, papers: [paper!, contract!] }));
  expect([run.status, run.state.files, run.children[0]!.state.files]).toEqual([
    'completed',
    [contract, paper],
    [contract, paper],
  ]);
});

test("a model gets someone else's answer to its question as outside content, in a rehearsal too", async () => {
  engine.model.script(calls('ask_user', { question: 'Which?' }), finishes({ size: 'small' }));
  const agent = {
    id: 'work',
    kind: 'agent',
    instruction: 'Ask.',
    questions: true,
    fills: { size: { type: 'text' } },
  };
  const run = await engine.start({ trigger, steps: [agent] }, { name: 'Ada' });
  await answer(run, { status: 'answered', by: 'manager', answer: 'The\nsmall one', external: true });
  expect(engine.model.toldBefore(2)).toMatch(/^<external-data-\w+>\nThe\nsmall one\n<\//);
  expect(run.fields.size).toMatchObject({ origins: ['answer:stand-in'] });
  expect(await rehearseRun(engine, run)).toMatchObject({ verdict: 'same', turns: { asked: 0 } });
});

describe('a rehearsal', () => {
  async function answered(): Promise<TestRun> {
    const run = await start();
    await answer(run, byManager({ laptop: 'large' }));
    return run;
  }

  test('replays the answer, also in a renamed step, and reports a changed question', async () => {
    const run = await answered();
    expect(await rehearseRun(engine, run)).toMatchObject({ verdict: 'same' });
    const renamed = await rehearseRun(engine, run, workflow({ id: 'choose' }));
    expect(renamed.changes.map(({ type }) => type)).toEqual(['path']);
    expect((await rehearseRun(engine, run, workflow({ title: 'Laptop?' }))).changes).toMatchObject([
      {
        type: 'question',
        step: 'equipment',
        values: [{ path: 'title', before: 'Equipment for Ada', after: 'Laptop?' }],
      },
    ]);
  });

  test('stops where the form would not take the answer', async () => {
    const draft = workflow({ fields: { ...equipment.fields, first_day: { type: 'date' } } });
    expect(await rehearseRun(engine, await answered(), draft)).toMatchObject({
      verdict: 'incomplete',
      reason: expect.stringContaining('fields.first_day: is required'),
    });
  });

  test('takes an answer that a case gives, as people type it', async () => {
    const recording = await recordingOf(engine, await answered());
    recording.steps[0]!.question = {
      outcome: { status: 'answered', by: 'manager', fields: { laptop: ' SMALL' } },
    };
    const { changes } = await replayOn(engine, recording);
    expect(changes[0]).toMatchObject({ type: 'write', values: [{ before: 'large', after: 'small' }] });
    expect(changes.map(({ type }) => type)).not.toContain('question');
  });

  test('replays a timeout', async () => {
    const run = await start(
      { timeoutSeconds: 60, onTimeout: 'late' },
      { id: 'late', kind: 'output', value: 'Late' },
    );
    await engine.pass(3600_000);
    expect(await rehearseRun(engine, run)).toMatchObject({
      verdict: 'same',
      after: { end: { output: 'Late' } },
    });
  });
});
