import { afterEach, expect, jest, test } from '@jest/globals';
import mongoose from 'mongoose';
import { Readable } from 'node:stream';
import { findWorkflowsThatUse } from '../../domain/definitions/callers.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { encodePlan } from '../../store/definitions/plan-format.ts';
import { readInterruptedBy } from '../../store/runs/interrupted.ts';
import { TestEngine } from './support/engine.ts';

afterEach(() => void jest.restoreAllMocks());

/** Lets a model's queries give these results, one after the other, without a database. */
function answer(model: string, method: 'find' | 'findOne' | 'findById', ...results: unknown[]): void {
  const query = { sort: () => query, orFail: () => query, lean: () => results.shift() };
  jest.spyOn(mongoose.model(model), method).mockReturnValue(query as never);
}

test('a run that stops again while others are being resumed is not given a second time', async () => {
  const found = [{ _id: 'run_a' }, { _id: 'run_b' }, { _id: 'run_a' }];
  answer('Run', 'find', { cursor: () => Readable.from(found) });
  const ids = [];
  for await (const { _id } of readInterruptedBy('wsp_a', 'permission')) ids.push(_id);
  expect(ids).toEqual(['run_a', 'run_b']);
});

test("a service's callers are listed despite a damaged plan, and a private one is only counted", async () => {
  const engine = new TestEngine({ book: { method: 'POST', path: '/bookings' } });
  engine.publish('booking', {
    trigger: { type: 'form', fields: {} },
    steps: [{ id: 'book', kind: 'action', tool: 'erp.book', approval: false }],
  });
  const whole = encodePlan(await engine.plans.load('booking@1'));
  const workflows = Object.entries({ damaged: 'public', open: 'public', secret: 'private' }).map(
    ([key, access]) => ({
      _id: key,
      key,
      owner: 'mem_author',
      published: { name: key, access, sharedWith: [] },
    }),
  );
  answer('Workflow', 'find', workflows);
  answer('Plan', 'findOne', ...workflows.map(({ key }) => ({ _id: `plan_${key}` })));
  answer('Plan', 'findById', { ...whole, plan: '{' }, whole, whole);

  const admin: Member = { id: 'mem_admin', workspace: 'wsp_a', name: 'Admin', role: 'admin' };
  expect(await findWorkflowsThatUse(admin, 'erp')).toEqual({
    workflows: [{ key: 'open', name: 'open' }],
    hidden: 1,
  });
});
