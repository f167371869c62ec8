import { expect, test } from '@jest/globals';
import { compileInEnglish } from '../compiler/support.ts';
import { recordingOf, rehearseRun, replayOn } from '../rehearsals/in-memory.ts';
import { TestEngine } from './support/engine.ts';
import { workflowOf } from './support/workflow.ts';

const output = (value: unknown) => ({ id: 'done', kind: 'output', value });
const compile = (definition: object) => compileInEnglish({ key: 'k', name: 'K', ...definition }, new Map());

test('templates and rules know the run', async () => {
  const rule = { field: 'run.startedBy', op: 'eq', value: '{{ run.owner }}', next: 'done' };
  const run = await new TestEngine().start(
    workflowOf({ id: 'check', kind: 'condition', rules: [rule] }, output('{{ run }}')),
  );
  const url = `https://stellwerk.test/runs/${run.id}`;
  expect(run.output).toEqual({ id: run.id, number: 1, url, owner: 'owner', startedBy: 'owner' });
});

test("a child has its own id and its root's people, also in a list and in a rehearsal", async () => {
  const engine = new TestEngine();
  engine.publish('child', {
    trigger: { type: 'form', fields: { from: { type: 'text' } } },
    steps: [output('{{ from }} {{ run.id }} {{ run.startedBy }}')],
  });
  const call = { id: 'call', kind: 'call', workflow: 'child', each: [1], input: { from: '{{ run.id }}' } };
  const run = await engine.start(workflowOf({ ...call, into: 'all', next: 'done' }, output('{{ run.url }}')));
  const [child] = run.children;
  expect(child!.output).toBe(`${run.id} ${child!.id} owner`);
  expect(await rehearseRun(engine, run)).toMatchObject({
    verdict: 'same',
    after: { end: { output: run.output } },
  });
});

test('a case says who started its run, or that nobody did', async () => {
  const engine = new TestEngine();
  const run = await engine.start(workflowOf(output('{{ run.startedBy | default: "a trigger" }}')));
  const recording = await recordingOf(engine, run);
  const outputFor = async (facts?: object) =>
    (await replayOn(engine, { ...recording, facts })).after.end.output;
  expect(await outputFor({ startedBy: 'clerk@example.com' })).toBe('clerk@example.com');
  expect(await outputFor()).toBe('a trigger');
});

test('a field named "run" goes first, even before it has a value', async () => {
  const run = await new TestEngine().start(
    workflowOf(
      { id: 'count', kind: 'set', fills: { run: '{{ run | default: 0 | plus: 1 }}' }, next: 'done' },
      output('{{ run }}'),
    ),
  );
  expect(run.output).toBe(1);
});

test('publishing knows the keys of "run", and warns where nobody starts it', () => {
  expect(compile(workflowOf(output('{{ run.startedby }}'))).problems).toEqual([
    { path: 'steps[0].value', message: expect.stringContaining('"startedBy"') },
  ]);
  const warningsOf = (value: string) =>
    compile({ trigger: { type: 'webhook' }, steps: [output(value)] }).warnings;
  expect(warningsOf('{{ run.startedBy }}')).toEqual([
    { path: 'steps[0].value', message: expect.stringContaining('no value when the trigger starts the run') },
  ]);
  expect(warningsOf('{{ run.startedBy | default: run.owner }}')).toEqual([]);
});
