import { beforeEach, describe, expect, test } from '@jest/globals';
import { compileIntegration, contractsOf } from '../../compiler/integration.ts';
import { surveyWrites } from '../../engine/undo/survey.ts';
import { calls, finishes } from '../support/model.ts';
import { action, bodiesAt, bug, end, flow, moveTo } from './moving/support.ts';
import { TestEngine } from './support/engine.ts';

let engine: TestEngine;

function saveErp(title: string, name = 'Our ERP') {
  const tools = {
    book: { title, method: 'POST', path: '/bookings' },
    take_back: { title: 'Reverse booking', method: 'POST', path: '/cancellations' },
  };
  engine.plans.addIntegration({ key: 'erp', name, baseUrl: engine.erp.url, tools });
}

beforeEach(() => {
  engine = new TestEngine();
  saveErp('Book invoice');
});

const titles = { tool: 'Book invoice', integration: 'Our ERP' };
const start = (...steps: object[]) => engine.start(flow(...steps), { amount: 5 });
const book = (rest: object = {}) => action('book', 'book', { next: 'end', ...rest });

describe("a tool's title", () => {
  test('is stored with an approval, which stays valid when the run moves to a version with other titles', async () => {
    const steps = [book({ approval: true }), end];
    const run = await start(...steps);
    const asked = run.wait;
    expect(asked).toMatchObject({ tool: 'erp.book', titles });

    saveErp('Post invoice', 'Accounting');
    expect(await moveTo(engine, run, flow(...steps))).toEqual([]);
    expect(run.wait).toEqual(asked);
    await run.approve();
    expect([run.status, bodiesAt(engine, '/bookings')]).toEqual(['completed', [{ amount: 5 }]]);
  });

  test('is stored with a write and with the question whether it has arrived', async () => {
    engine.erp.on('/bookings', () => 'drop');
    const run = await start(book(), end);
    expect(run.wait).toMatchObject({ reason: 'outcome_unknown', write: { titles } });
    expect(run.writes).toMatchObject([{ titles }]);
  });

  test('is listed for what an undo would take back', async () => {
    const run = await start(book({ undo: { tool: 'erp.take_back', input: {} } }), bug);
    const { toUndo } = await surveyWrites(engine.ports.store, run.state._id, engine.now);
    expect(toUndo).toMatchObject([{ titles, undoTitles: { tool: 'Reverse booking' } }]);
  });

  test('reaches no model', async () => {
    engine.model.script(
      () => calls('erp__book', { amount: 5 }),
      () => finishes({}),
    );
    const run = await start({ id: 'work', kind: 'agent', instruction: 'Go.', tools: [{ tool: 'erp.book' }] });
    await run.approve();
    expect([run.status, engine.model.requests.length]).toEqual(['completed', 2]);
    expect(JSON.stringify(engine.model.requests)).not.toMatch(/Book invoice|Our ERP/);
  });

  test('is one short line, for a statement too', () => {
    const compiled = (title?: string) =>
      compileIntegration({
        key: 'shop',
        database: { url: 'postgres://reader@127.0.0.1/shop' },
        tools: { count: { ...(title && { title }), sql: 'select 1' } },
      });
    const titlesOf = (title?: string) => {
      const checked = compiled(title);
      return checked.ok ? contractsOf(checked.value)[0]?.titles : checked.problems.map(({ path }) => path);
    };
    expect([' Count orders\n', undefined, 'Count\norders', 'x'.repeat(61)].map(titlesOf)).toEqual([
      { tool: 'Count orders' },
      undefined,
      ['tools.count.title'],
      ['tools.count.title'],
    ]);
  });
});
