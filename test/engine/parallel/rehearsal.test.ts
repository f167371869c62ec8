import { expect, test } from '@jest/globals';
import { parseJson, stringifyJson } from '../../../schemas/json.ts';
import { Case, caseFormat } from '../../../schemas/rehearsals/recording.ts';
import { call, inOrder, output } from '../../children/support.ts';
import { recordingOf, rehearseRun, replayOn } from '../../rehearsals/in-memory.ts';
import { finishes } from '../../support/model.ts';
import { engine, publishSteps, useEngine } from '../children/support.ts';
import { workflowOf } from '../support/workflow.ts';
import { branchOf, order, parallel, set } from './support.ts';

useEngine();
const same = { verdict: 'same', reason: undefined };
const both = (desk: object = {}, laptop: object = {}) =>
  workflowOf(
    parallel(['desk', 'laptop'], { next: 'badge' }),
    order('desk', desk),
    order('laptop', laptop),
    order('badge'),
  );

test('a run with nested branches, a loop, an approval, a model and a call is the same as its case', async () => {
  engine.model.script(finishes({ size: 'large' }), finishes({ size: 'small' }));
  const run = await engine.start(
    workflowOf(
      set('begin', { round: 0 }, { next: 'all' }),
      parallel(['desk', 'inner'], { next: 'again' }),
      order('desk', { approval: true, next: 'pause' }),
      { id: 'pause', kind: 'wait', seconds: 30 },
      parallel(['think', 'sub', 'count'], { id: 'inner' }),
      {
        id: 'think',
        kind: 'agent',
        instruction: 'Choose.',
        reads: ['round'],
        fills: { size: { type: 'text' } },
      },
      call(publishSteps(order('chair'), output('called'))),
      set('count', { round: '{{ round | plus: 1 }}' }),
      {
        id: 'again',
        kind: 'condition',
        rules: [{ field: 'round', op: 'lt', value: 2, next: 'all' }],
        otherwise: 'done',
      },
      output('{{ desk }} {{ size }} {{ got }}'),
    ),
  );
  await branchOf(run, 'desk').approve();
  await branchOf(run, 'desk').approve({ edits: { what: 'table' } });
  const recording = await recordingOf(engine, run);
  expect(recording.steps.slice(1, 9).map(({ step, branch = '' }) => `${branch}/${step}`)).toEqual(
    '/all desk/desk desk/pause inner/inner think/think sub/sub count/count /again'.split(' '),
  );
  const saved = Case.parse(parseJson(stringifyJson({ format: caseFormat, ...recording })));
  const { after, ...judged } = await replayOn(engine, saved, { isCase: true, hasBudget: false });
  expect(judged).toMatchObject({ ...same, turns: { reused: 2, asked: 0 } });
  expect(await replayOn(engine, after)).toMatchObject(same);
});

test('a run that has failed, was retried or was rejected in a branch is the same', async () => {
  engine.erp.on('/orders', (_request, count) => (count === 2 ? { status: 400 } : { body: { id: count } }));
  const run = await engine.start(both());
  expect([run.status, await rehearseRun(engine, run)]).toMatchObject(['failed', same]);
  await run.retry();
  expect([run.status, await rehearseRun(engine, run)]).toMatchObject(['completed', same]);

  const rejected = await engine.start(both({ approval: true }));
  await branchOf(rejected, 'desk').reject();
  expect([rejected.status, await rehearseRun(engine, rejected)]).toMatchObject(['rejected', same]);
});

test('a changed write in a branch is found', async () => {
  const { verdict, changes } = await rehearseRun(
    engine,
    await engine.start(both()),
    both({}, { input: { what: 'tablet' } }),
  );
  expect(verdict).toBe('changed');
  expect(changes.filter(({ type }) => type === 'write')).toMatchObject([
    { step: 'laptop', values: [{ before: 'laptop', after: 'tablet' }] },
  ]);
});

test('steps that a draft moves into branches keep their recorded answers', async () => {
  const run = await engine.start(workflowOf(...inOrder(order('desk'), order('laptop'), order('badge'))));
  const { changes, reason } = await rehearseRun(engine, run, both());
  expect([changes.map(({ type }) => type), reason]).toEqual([['path'], undefined]);
});

test('a replay that ends in a branch does not take the writes and fields around it for lost', async () => {
  const run = await engine.start(both());
  const find = { id: 'find', kind: 'action', tool: 'erp.find' };
  const { steps, trigger } = both({ next: 'find' });
  const { verdict, changes, reason } = await rehearseRun(engine, run, { trigger, steps: [...steps, find] });
  expect([verdict, changes.map(({ type }) => type)]).toEqual(['incomplete', ['path']]);
  expect(reason).toMatch(/^At "find"/);
});
