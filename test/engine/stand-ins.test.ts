import { beforeEach, describe, expect, test } from '@jest/globals';
import { settle } from '../../engine/waits/waits.ts';
import { destinationOfStandIn } from '../../schemas/runs/approval-reasons.ts';
import { undo } from '../../engine/undo/start.ts';
import { rehearseRun } from '../rehearsals/in-memory.ts';
import { calls, finishes } from '../support/model.ts';
import { TestEngine } from './support/engine.ts';
import { TestRun } from './support/run.ts';

let engine: TestEngine;
beforeEach(() => {
  engine = new TestEngine({
    send: { method: 'POST', path: '/sent', destinations: ['to', 'copy.to'] },
    note: { method: 'POST', path: '/notes', destinations: [] },
  });
});

const ask = (next: string, rest: object = {}) => ({
  id: 'ask',
  kind: 'ask',
  fields: { who: { type: 'text' } },
  next,
  ...rest,
});
const send = (rest: object = {}) => ({
  id: 'send',
  kind: 'action',
  tool: 'erp.send',
  input: { to: '{{ who }}' },
  approval: false,
  ...rest,
});
const start = (...steps: object[]) => engine.start({ trigger: { type: 'form', fields: {} }, steps });
const sent = () => engine.erp.received('/sent').map(({ json }) => json);
const heldBack = { type: 'approval', tool: 'erp.send', show: { [destinationOfStandIn.label]: {} } };

async function answer(run: TestRun, by: string): Promise<TestRun> {
  const external = by === 'owner' ? undefined : true;
  const outcome = { status: 'answered', by, answer: 'there', fields: { who: 'there' }, external } as const;
  await settle(engine.ports, run.state, run.state.waiting!, outcome);
  await engine.pass(60_000);
  return run;
}

describe("a write whose destination a stand-in's answer has shaped", () => {
  test('waits for approval, is made once it has that, and is rehearsed alike', async () => {
    const run = await answer(await start(ask('send'), send()), 'deputy');
    expect([run.wait, sent()]).toMatchObject([{ ...heldBack, origins: { to: ['answer:stand-in'] } }, []]);
    await run.approve();
    expect(sent()).toEqual([{ to: 'there' }]);
    expect((await rehearseRun(engine, run)).verdict).toBe('same');
  });

  test.each<[string, object[]]>([
    ['the owner is named', [ask('send', { to: ['{{ run.owner }}'] }), send()]],
    [
      'its "when" does not match',
      [ask('send'), send({ approval: { when: { field: 'who', op: 'eq', value: 'x' } } })],
    ],
    ['the destination is inside an input', [ask('send'), send({ input: { copy: { to: '{{ who }}' } } })]],
    [
      'the answer went through another field',
      [
        ask('set'),
        { id: 'set', kind: 'set', fills: { copy: { to: '{{ who }}' } }, next: 'send' },
        send({ input: { copy: '{{ copy }}' } }),
      ],
    ],
  ])('waits also if %s', async (_name, steps) => {
    const run = await answer(await start(...steps), 'deputy');
    expect([run.wait, sent()]).toMatchObject([heldBack, []]);
  });

  test('waits in a called workflow inside a branch', async () => {
    engine.publish('child', {
      trigger: { type: 'form', fields: { who: { type: 'text' } } },
      steps: [send()],
    });
    const call = { id: 'call', kind: 'call', workflow: 'child', input: { who: '{{ who }}' } };
    const run = await answer(
      await start(ask('all'), { id: 'all', kind: 'parallel', branches: ['call'] }, call),
      'deputy',
    );
    expect([run.children[0]?.children[0]?.wait, sent()]).toMatchObject([heldBack, []]);
  });

  test('waits if a model has taken it from the answer to its own question', async () => {
    engine.model.script(calls('ask_user', { question: 'To whom?' }), finishes({ who: 'there' }));
    const agent = {
      id: 'work',
      kind: 'agent',
      instruction: 'Ask.',
      questions: true,
      fills: { who: { type: 'text' } },
      next: 'send',
    };
    const run = await answer(await start(agent, send()), 'deputy');
    expect([run.wait, sent()]).toMatchObject([heldBack, []]);
  });

  test("waits as a fixed value of an agent's tool", async () => {
    engine.model.script(calls('erp__send', {}));
    const tools = [{ tool: 'erp.send', fixed: { to: '{{ who }}', copy: { to: 'here' } }, approval: false }];
    const run = await answer(
      await start(ask('work'), { id: 'work', kind: 'agent', instruction: 'Send it.', tools }),
      'deputy',
    );
    expect([run.wait, sent()]).toMatchObject([heldBack, []]);
  });

  test.each([false, true])(
    'waits as an undo, unless that has "allowExternal" (%s)',
    async (allowExternal) => {
      const note = send({
        tool: 'erp.note',
        undo: { tool: 'erp.send', input: { to: '{{ input.to }}' }, allowExternal },
        next: 'fail',
      });
      const fail = { id: 'fail', kind: 'output', value: 'It went wrong.', fail: true };
      const run = await answer(await start(ask('send'), note, fail), 'deputy');
      const started = await undo(engine.ports, run.state);
      await engine.rest();
      const { wait } = new TestRun(engine, 'undoRun' in started ? String(started.undoRun) : '');
      expect([wait, sent()]).toMatchObject(allowExternal ? [null, [{ to: 'there' }]] : [heldBack, []]);
    },
  );
});

test.each<[string, string, object]>([
  ['the owner answers', 'owner', {}],
  ['it has "allowExternal"', 'deputy', { allowExternal: true }],
  [
    'the answer shapes no destination',
    'deputy',
    { input: { to: 'here', copy: { to: 'here', text: '{{ who }}' } } },
  ],
])('a write needs no approval if %s', async (_name, by, rest) => {
  const run = await answer(await start(ask('send'), send(rest)), by);
  expect([run.status, sent().length]).toEqual(['completed', 1]);
});
