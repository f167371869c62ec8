import { afterAll, beforeAll } from '@jest/globals';
import { memoryStore, MemoryTables } from '../../../engine/memory/store.ts';
import type { NewRun } from '../../../engine/new-run.ts';
import type { RunStore } from '../../../engine/run-store.ts';
import { connectDatabase, disconnectDatabase } from '../../../store/database.ts';
import { insertRehearsedPlan } from '../../../store/definitions/plans.ts';
import { prepareDatabase } from '../../../store/format.ts';
import { runStore } from '../../../store/runs/run-store.ts';
import { borrowDatabase, type LentDatabase } from '../../support/shared-servers.ts';
import { Plans } from './plans.ts';
import { countedIds } from './ports.ts';

export interface StoreUnderTest {
  store: RunStore;
  /** The id of the one plan that it has. Its workflow is `booking`, whose first step is `first`. */
  plan: NewRun['plan'];
}

const plans = new Plans();
plans.publish('booking', {
  trigger: { type: 'form', fields: {} },
  steps: [{ id: 'first', kind: 'output', value: 'Done.' }],
});
const { pin } = plans.find('booking');
export const bookingPlan = plans.find('booking').plan;

export function useMemoryStore(): StoreUnderTest {
  const clock = { now: () => new Date(), sleep: async () => undefined, giveWay: async () => undefined };
  const chance = { random: Math.random, newId: countedIds() };
  return {
    store: memoryStore({ tables: new MemoryTables(), clock, chance, loadPlan: plans.load }),
    plan: pin.plan,
  };
}

export function useMongoStore(): StoreUnderTest {
  const subject = { store: runStore, plan: '' };
  let database: LentDatabase;
  beforeAll(async () => {
    database = await borrowDatabase();
    await connectDatabase(database.settings.MONGODB_URI!);
    await prepareDatabase();
    subject.plan = await insertRehearsedPlan(
      { workspace: 'workspace', owner: 'owner' },
      'contract',
      bookingPlan,
    );
  });
  afterAll(async () => {
    await disconnectDatabase();
    database.giveBack();
  });
  return subject;
}
