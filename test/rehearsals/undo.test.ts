import { expect, test } from '@jest/globals';
import { cancelledIds, cancelling, chain, engine, fail, order, useEngine } from '../engine/undo/support.ts';
import { germanChanges, recordingOf, rehearseRun } from './in-memory.ts';

useEngine();

const failing = (rest: object = {}) => chain(order('desk', rest), order('chair'), fail);

test('the record of a failed run lists the calls that would undo it, and a replay comes to the same', async () => {
  const run = await engine.start(failing());
  expect((await recordingOf(engine, run)).end.undo).toEqual({
    starts: 'on request',
    calls: [
      { step: 'chair', tool: 'erp.cancel', asks: false, input: { id: 'R-2' } },
      { step: 'desk', tool: 'erp.cancel', asks: false, input: { id: 'R-1' } },
    ],
  });
  expect(await rehearseRun(engine, run)).toMatchObject({ verdict: 'same' });
});

test('a draft that adds an undo shows what it would send, and sends nothing', async () => {
  const run = await engine.start(failing({ undo: undefined }));
  expect((await rehearseRun(engine, run, { ...failing(), undoOn: ['failed'] })).changes).toEqual([
    {
      type: 'undo',
      effect: 'changed',
      values: [{ path: 'starts', before: 'on request', after: 'by itself' }],
    },
    expect.objectContaining({
      effect: 'added',
      step: 'desk',
      name: 'erp.cancel',
      values: [{ path: 'id', after: 'R-1' }],
    }),
  ]);
  expect(cancelledIds()).toEqual([]);
});

test('an undo that could not be rendered shows its problem', async () => {
  const run = await engine.start(failing());
  const draft = failing({ undo: { ...cancelling, input: { id: '{{ result.ID }}' } } });
  expect(await germanChanges(engine, run, draft)).toContainEqual({
    path: 'problem',
    after: expect.stringContaining('result.ID'),
    inWords: { after: expect.stringContaining('„result.ID“') },
  });
});

test('a path for failures is replayed from the recorded refusal', async () => {
  engine.erp.on('/orders', () => ({ status: 400 }));
  const tell = { id: 'tell', kind: 'output', value: '{{ failure.message }}' };
  const run = await engine.start(
    chain(order('desk', { next: undefined, onFailure: { next: 'tell' } }), tell),
  );
  expect(await rehearseRun(engine, run)).toMatchObject({
    verdict: 'same',
    after: { end: { output: run.output } },
  });
  // Without that path the refusal ends the run, though the recorded run has no error of its own.
  expect(await germanChanges(engine, run, chain(order('desk')))).toContainEqual(
    expect.objectContaining({ path: 'error', inWords: { after: expect.stringContaining('fehlgeschlagen') } }),
  );
});
