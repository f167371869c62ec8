import { describe, expect, test } from '@jest/globals';
import { changeFor } from '../../engine/state.ts';
import { phrase } from '../../schemas/phrase.ts';
import { calls, finishes } from '../support/model.ts';
import { TestEngine } from './support/engine.ts';

const tools = {
  book: { method: 'POST', path: '/bookings' },
  book_keyed: { method: 'POST', path: '/bookings', idempotencyHeader: 'Idempotency-Key' },
};
const trigger = { type: 'form', fields: { amount: { type: 'number' } } };

const booking = (action: object = {}) => ({
  trigger,
  steps: [
    {
      id: 'book',
      kind: 'action',
      tool: 'erp.book',
      input: { amount: '{{ amount }}' },
      fills: { booking: '{{ result.id }}' },
      next: 'done',
      ...action,
    },
    { id: 'done', kind: 'output', value: 'Booked as {{ booking }}' },
  ],
});

const bodiesAt = ({ erp }: TestEngine) => erp.requests.map(({ json }) => json);

describe('an approval', () => {
  test("holds the write back, which then goes out with the approver's edits", async () => {
    const engine = new TestEngine(tools);
    const run = await engine.start(booking(), { amount: 5 });
    expect(run.wait).toMatchObject({ type: 'approval', tool: 'erp.book', input: { amount: 5 } });
    expect(bodiesAt(engine)).toEqual([]);

    await run.approve({ edits: { amount: 4 } });
    expect(bodiesAt(engine)).toEqual([{ amount: 4 }]);
    expect(run.output).toBe('Booked as R-1');
    expect(run.fields.booking).toMatchObject({ value: 'R-1' });
    expect(run.steps.map(({ step }) => step)).toEqual(['book', 'done']);
  });

  test('that is rejected or expires ends the run without a write', async () => {
    const engine = new TestEngine(tools);
    const rejected = await engine.start(booking({ approval: { timeoutSeconds: 60 } }), { amount: 5 });
    const expired = await engine.start('main', { amount: 6 });
    await rejected.reject({ comment: 'Too much.' });
    await engine.pass(59_999);
    expect(expired.status).toBe('waiting');
    await engine.pass(1);
    expect(rejected).toMatchObject({ status: 'rejected', reason: 'Rejected by owner: Too much.' });
    expect(expired).toMatchObject({ status: 'rejected', reason: 'The approval expired.' });
    expect(bodiesAt(engine)).toEqual([]);
  });

  test('does not help a run whose owner has left meanwhile', async () => {
    const engine = new TestEngine(tools);
    const run = await engine.start(booking(), { amount: 5 });
    engine.onConnect = () => void engine.members.clear();
    await run.approve();
    expect(run.wait).toMatchObject({ type: 'interruption', reason: 'permission' });
    expect(bodiesAt(engine)).toEqual([]);
  });
});

describe('a failure', () => {
  const refusing = () => {
    const engine = new TestEngine(tools);
    engine.erp.on('/bookings', () => ({ status: 400, body: { error: 'closed' } }));
    return engine;
  };

  test('is stored in both languages, and reaches templates in English', async () => {
    const [book] = booking({ approval: false, onFailure: { next: 'report' } }).steps;
    const report = { id: 'report', kind: 'output', value: '{{ failure.message }}' };
    const engine = refusing();
    const run = await engine.start({ trigger, steps: [book, booking().steps[1], report] }, { amount: 5 });
    expect(run.output).toMatch(/^erp\.book failed: /);
    expect(engine.tables.steps.get(run.id)?.[0]?.error).toEqual({
      en: run.output,
      de: expect.stringMatching(/^erp\.book ist fehlgeschlagen: /),
    });
  });

  test('late in a very long run keeps only its English, so that the run fits its document', async () => {
    const { state } = await refusing().start(booking(), { amount: 5 });
    const event = { type: 'step_failed', message: phrase('It failed.', 'Es ist fehlgeschlagen.') } as const;
    const { set, finished } = changeFor({ ...state, position: 2000 }, event, new Date());
    expect(finished?.error).toBe('It failed.');
    expect(set.error?.message).toEqual(event.message);
  });
});

describe('a write', () => {
  test('that meets a busy service is tried again after 1 s and 2 s', async () => {
    const engine = new TestEngine(tools);
    const times: number[] = [];
    engine.erp.on('/bookings', (_request, count) => {
      times.push(engine.now.getTime());
      return count < 3 ? { status: 429 } : { body: { id: 'B-1' } };
    });
    const run = await engine.start(booking({ approval: false }), { amount: 5 });
    expect(run.output).toBe('Booked as B-1');
    expect(times.map((time) => time - times[0]!)).toEqual([0, 1000, 3000]);
  });

  test('whose answer is lost is repeated under its idempotency key', async () => {
    const engine = new TestEngine(tools);
    engine.erp.on('/bookings', (_request, count) => (count === 1 ? 'drop' : { body: { id: 'B-1' } }));
    const run = await engine.start(booking({ tool: 'erp.book_keyed', approval: false }), { amount: 5 });
    const [first, second] = engine.erp.requests.map(({ headers }) => headers['idempotency-key']);
    expect(first).toEqual(expect.any(String));
    expect(second).toBe(first);
    expect(run.output).toBe('Booked as B-1');
  });

  test("whose answer is lost, and that has no key, waits for a person's word", async () => {
    const engine = new TestEngine(tools);
    engine.erp.on('/bookings', () => 'drop');
    const run = await engine.start(booking({ approval: false }), { amount: 5 });
    expect(run.wait).toMatchObject({ reason: 'outcome_unknown', write: { input: { amount: 5 } } });
    await expect(run.resume()).rejects.toThrow('is required: check the service');
    await run.resume({ outcome: 'done', result: { id: 'B-7' } });
    expect(run.output).toBe('Booked as B-7');
    expect(bodiesAt(engine)).toHaveLength(1);
  });

  test('that was refused is sent again only by a retry', async () => {
    const engine = new TestEngine(tools);
    engine.erp.on('/bookings', (_request, count) =>
      count === 1 ? { status: 422 } : { body: { id: 'B-2' } },
    );
    const run = await engine.start(booking({ approval: false }), { amount: 5 });
    expect(run.error).toMatchObject({ step: 'book', message: expect.stringContaining('answered 422') });
    await run.retry();
    expect(run.output).toBe('Booked as B-2');
    await expect(run.retry()).rejects.toThrow('Only a failed run can be retried, and this one is completed.');
  });
});

test('an agent asks a question, calls a tool and fills its field', async () => {
  const engine = new TestEngine(tools);
  engine.model.script(
    calls('ask_user', { question: 'How much?' }),
    calls('erp__book', { amount: 7 }),
    finishes({ booking: 'R-1' }),
  );
  const agent = {
    id: 'work',
    kind: 'agent',
    instruction: 'Book it.',
    questions: true,
    tools: [{ tool: 'erp.book' }],
    fills: { booking: { type: 'text' } },
  };
  const run = await engine.start({ trigger: { type: 'form', fields: {} }, steps: [agent] });
  await run.answer('Seven.');
  await run.approve();
  expect(engine.model.toldBefore(2)).toBe('Seven.');
  expect(bodiesAt(engine)).toEqual([{ amount: 7 }]);
  expect(run.status).toBe('completed');
});

test('cancelling a list cancels the items that still wait', async () => {
  const engine = new TestEngine(tools);
  engine.publish('booking', booking());
  const each = {
    id: 'all',
    kind: 'call',
    workflow: 'booking',
    each: [1, 2],
    input: { amount: '{{ item }}' },
  };
  const run = await engine.start({ trigger: { type: 'form', fields: {} }, steps: [each] });
  expect(run.status).toBe('waiting');
  await run.children[0]!.approve();
  await run.cancel();
  expect(run.children.map(({ status }) => status)).toEqual(['completed', 'cancelled']);
  expect(bodiesAt(engine)).toEqual([{ amount: 1 }]);
});
