import { describe, expect, test } from '@jest/globals';
import { drive } from '../../../engine/drive.ts';
import { closeRun } from '../../../engine/stopping.ts';
import { limits } from '../../../schemas/limits.ts';
import { answers, call, form, output, picks, supervising } from '../../children/support.ts';
import { finishes } from '../../support/model.ts';
import { engine, publish, publishSteps, statusesOf, useEngine, valueIn } from '../children/support.ts';
import { workflowOf } from '../support/workflow.ts';
import { branchOf, order, parallel, set } from './support.ts';

useEngine();
const start = (...steps: object[]) => engine.start(workflowOf(...steps));
const ordered = () => engine.erp.received('/orders').map(({ json }) => json?.what);
const asks = { approval: true };

/** The service refuses these orders until they are taken out of the set. */
function refusing(...names: string[]): Set<unknown> {
  const refused = new Set<unknown>(names);
  engine.erp.on('/orders', ({ json }) =>
    refused.has(json?.what)
      ? { status: 400, body: { error: 'sold out' } }
      : { body: { id: `${json?.what}-1` } },
  );
  return refused;
}

test('all branches begin at once, and the run goes on with their fields when the last has ended', async () => {
  refusing();
  const run = await start(
    parallel(['desk', 'laptop', 'badge'], { next: 'done' }),
    order('desk', asks),
    order('laptop', asks),
    order('badge'),
    output('{{ desk }} {{ laptop }} {{ badge }}'),
  );
  expect([run.status, ordered()]).toEqual(['waiting', ['badge']]);
  await branchOf(run, 'laptop').approve();
  expect([run.status, run.fields]).toEqual(['waiting', {}]);
  await branchOf(run, 'desk').approve();
  expect(run.output).toBe('desk-1 laptop-1 badge-1');
  expect(run.fields.desk).toEqual({ value: 'desk-1', origins: ['erp.order'] });
  expect(run.steps.map(({ step }) => step)).toEqual(['all', 'done']);
});

test('a branch sees the fields as they were before, also one that its sibling has filled anew', async () => {
  const run = await engine.start(
    {
      trigger: form({ name: { type: 'text' } }),
      steps: [
        parallel(['rename', 'pause']),
        set('rename', { name: 'Bo' }),
        { id: 'pause', kind: 'wait', seconds: 60, next: 'greet' },
        set('greet', { greeting: 'Hello {{ name }}' }),
      ],
    },
    { name: 'Al' },
  );
  expect(run.fields).toEqual({
    name: { value: 'Bo', origins: [] },
    greeting: { value: 'Hello Al', origins: ['trigger'] },
  });
});

test('a branch takes no number, and its templates name the run that users see', async () => {
  const steps = [
    parallel(['inner']),
    parallel(['tell'], { id: 'inner' }),
    set('tell', { told: '{{ run.id }} {{ run.number }}' }),
  ];
  await start(...steps);
  const run = await engine.start('main');
  expect([run.state.number, valueIn(run, 'told')]).toEqual([2, `${run.id} 2`]);
  expect(branchOf(branchOf(run, 'inner'), 'tell').state).toMatchObject({ number: 2, branch: { of: run.id } });
});

test('agents and calls work in branches', async () => {
  engine.model.script(finishes({ size: 'large' }));
  const run = await start(
    parallel(['think', 'sub'], { next: 'done' }),
    { id: 'think', kind: 'agent', instruction: 'Choose.', fills: { size: { type: 'text' } } },
    call(publishSteps(output('called'))),
    output('{{ size }} {{ got }}'),
  );
  expect(run.output).toBe('large called');
  expect(branchOf(run, 'sub').children[0]!.state).toMatchObject({
    number: 1,
    parent: { visibleRun: run.id },
  });
});

test('a supervisor gets the result of the step that it names, also from a branch', async () => {
  const steps = [
    parallel(['first', 'second'], { next: 'done' }),
    set('first', { a: 'wanted' }),
    set('second', { b: 2 }),
    output('other'),
  ];
  const workflow = publish({ name: 'Ticket', trigger: form({}), steps });
  engine.model.script(picks(), answers);
  const run = await engine.start(supervising([{ workflow, respondWith: 'first' }]));
  expect(JSON.stringify(valueIn(run, 'outcome').history)).toContain('wanted');
});

describe('loops', () => {
  const around = (most: number, inside: object = {}) => [
    set('begin', { round: 0 }, { next: 'all' }),
    parallel(['count', 'desk'], { next: 'again', maxVisits: 1000 }),
    set('count', { round: '{{ round | plus: 1 }}' }, { maxVisits: 1000 }),
    order('desk', { input: { what: '{{ round }}' }, ...inside }),
    {
      id: 'again',
      kind: 'condition',
      rules: [{ field: 'round', op: 'lt', value: most, next: 'all' }],
      maxVisits: 1000,
    },
  ];

  test('a loop around the step starts its branches anew', async () => {
    const run = await start(...around(3));
    expect([run.status, ordered()]).toEqual(['completed', [0, 1, 2]]);
  });

  test('maxVisits counts the visits of a step in the whole run', async () => {
    const run = await start(...around(3, { maxVisits: 2 }));
    expect(run.error?.message).toContain('"desk" has run 2 times');
    expect(ordered()).toEqual([0, 1]);
  });

  test("the steps of branches count towards the run's limit", async () => {
    const run = await engine.accept(workflowOf(...around(3)));
    const visits = { ...run.state.visits, _earlier: limits.stepsPerRun - 5 };
    engine.tables.runs.set(run.id, { ...run.state, visits });
    await engine.rest();
    expect(run.error?.message).toContain(`limit of ${limits.stepsPerRun} steps`);
    expect(ordered()).toEqual([0]);
  });
});

describe('a branch that fails', () => {
  const steps = (rest: object = {}) => [
    parallel(['desk', 'chair'], { next: 'done', ...rest }),
    order('desk', asks),
    order('chair', { next: 'laptop' }),
    order('laptop'),
    output('{{ desk }} {{ chair }} {{ laptop | default: "none" }}'),
  ];

  test('lets the others end, fails the step, and goes on alone at a retry', async () => {
    const refused = refusing('laptop');
    const run = await start(...steps());
    expect(run.status).toBe('waiting');
    await branchOf(run, 'desk').approve();
    expect(run.error).toEqual({
      step: 'all',
      message: expect.stringMatching(/^The branch "chair" failed at step "laptop": .*sold out/),
    });
    await run.retry();
    expect(run.status).toBe('failed');
    refused.clear();
    await run.retry();
    expect(run.output).toBe('desk-1 chair-1 laptop-1');
    expect(ordered()).toEqual(['chair', 'laptop', 'desk', 'laptop', 'laptop']);
    expect(run.children).toHaveLength(2);
  });

  test('is retried inside another branch too', async () => {
    const refused = refusing('laptop');
    const run = await start(
      parallel(['inner', 'desk']),
      parallel(['chair', 'laptop'], { id: 'inner' }),
      order('desk'),
      order('chair'),
      order('laptop'),
    );
    refused.clear();
    await run.retry();
    expect(Object.keys(run.fields).sort()).toEqual(['chair', 'desk', 'laptop']);
    expect(ordered().sort()).toEqual(['chair', 'desk', 'laptop', 'laptop']);
  });

  test('leads on with what has been filled, if the step has onFailure', async () => {
    refusing('laptop');
    const run = await start(...steps({ onFailure: 'continue' }));
    await branchOf(run, 'desk').approve();
    expect(run.output).toBe('desk-1 chair-1 none');

    const told = await start(
      ...steps({ onFailure: { next: 'tell' } }),
      set('tell', { told: '{{ failure.step }}: {{ chair }}' }),
    );
    await branchOf(told, 'desk').approve();
    expect([told.status, valueIn(told, 'told')]).toEqual(['completed', 'all: chair-1']);
  });

  test('does not lead on if its step has written', async () => {
    const unusable = order('laptop', { fills: { laptop: '{{ result.id | plus: 1 }}' } });
    const run = await start(
      parallel(['inner'], { onFailure: 'continue', next: 'desk' }),
      parallel(['laptop'], { id: 'inner' }),
      unusable,
      order('desk'),
    );
    expect(run.error?.message).toContain('does not go on past a step that has written');
    expect(ordered()).toEqual(['laptop']);
  });

  test('does not lead on, nor end as rejected, while a write is in doubt', async () => {
    engine.erp.on('/orders', () => 'drop');
    const run = await start(
      parallel(['laptop', 'desk'], { onFailure: 'continue', next: 'chair' }),
      order('laptop'),
      order('desk', asks),
      order('chair'),
    );
    await closeRun(engine.ports, { run: branchOf(run, 'laptop').id, attempt: 1 });
    await branchOf(run, 'desk').reject();
    expect(run.error?.message).toMatch(
      new RegExp(`cancelled this branch.*unknown: see erp.order in the journal of ${run.id}\\.`),
    );
    await run.retry();
    await run.resume({ outcome: 'done' });
    expect([run.status, ordered()]).toEqual(['rejected', ['laptop']]);
  });

  test('is not retried by a slow worker that is still at an earlier try', async () => {
    refusing('laptop');
    const run = await engine.accept(workflowOf(parallel(['laptop']), order('laptop')));
    const stale = { ...run.state, status: 'running' as const };
    await engine.rest();
    await run.retry();
    const { store } = engine.ports;
    let reads = 0;
    const find = async (id: string) => (reads++ === 0 ? stale : store.runs.find(id));
    await drive(
      { ...engine.ports, store: { ...store, runs: { ...store.runs, find } } },
      { run: run.id, attempt: 1, position: 0 },
    );
    expect(branchOf(run, 'laptop').state).toMatchObject({ status: 'failed', attempt: 2 });
  });
});

test('a rejection ends the run once the others have ended, also if one of them has failed', async () => {
  refusing('chair');
  const run = await start(
    parallel(['desk', 'laptop', 'chair'], { next: 'badge', onFailure: 'continue' }),
    order('desk', asks),
    order('laptop', asks),
    order('chair'),
    order('badge'),
  );
  await branchOf(run, 'desk').reject({ comment: 'Too dear' });
  expect(run.status).toBe('waiting');
  await branchOf(run, 'laptop').approve();
  expect(run).toMatchObject({ status: 'rejected', reason: 'Rejected by owner: Too dear' });
  expect(ordered()).toEqual(['chair', 'laptop']);
});

test('a cancel stops every branch', async () => {
  const run = await start(
    parallel(['desk', 'inner']),
    order('desk', asks),
    parallel(['laptop'], { id: 'inner' }),
    order('laptop', asks),
  );
  await run.cancel();
  expect(statusesOf([run, ...run.children, ...branchOf(run, 'inner').children])).toEqual(
    Array(4).fill('cancelled'),
  );
  expect(ordered()).toEqual([]);
});

test('two doubts are settled on the run, each by the id of its interruption', async () => {
  engine.erp.on('/orders', (_request, count) => (count <= 2 ? 'drop' : {}));
  const run = await start(
    parallel(['desk', 'laptop']),
    order('desk', { fills: {} }),
    order('laptop', { fills: {} }),
  );
  expect(run.status).toBe('interrupted');
  await expect(run.resume({ outcome: 'done' })).rejects.toThrow('2 branches of this run');
  const [desk, laptop] = run.children.map(({ wait }) => wait!.id);
  await run.resume({ outcome: 'not_done', interruption: laptop });
  await expect(run.resume({ outcome: 'not_done', interruption: laptop })).rejects.toThrow('is over');
  await run.resume({ outcome: 'done', interruption: desk });
  expect([run.status, ordered()]).toEqual(['completed', ['desk', 'laptop', 'laptop']]);
});

test('two workers at the same step start each branch once', async () => {
  const run = await engine.accept(workflowOf(parallel(['desk', 'laptop']), order('desk'), order('laptop')));
  const key = { run: run.id, attempt: 1, position: 0 };
  await Promise.all([drive(engine.ports, key), drive(engine.ports, key)]);
  await engine.rest();
  expect([run.status, run.children.length, ordered()]).toEqual(['completed', 2, ['desk', 'laptop']]);
});

test('after a restore, the first write of each new branch is in doubt', async () => {
  const run = await engine.accept(workflowOf(parallel(['desk', 'laptop']), order('desk'), order('laptop')));
  engine.tables.runs.set(run.id, { ...run.state, restored: true });
  await engine.rest();
  expect(run.children.map(({ wait }) => wait)).toMatchObject(Array(2).fill({ reason: 'outcome_unknown' }));
  expect(ordered()).toEqual([]);
});
