import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { MemoryBudget } from '../../capacity/memory-budget.ts';
import { asJob } from '../../capacity/memory.ts';
import { GuardedClient } from '../../tools/http/client.ts';
import { eventually } from '../support/eventually.ts';
import { Service } from '../support/service.ts';

const timeoutMs = 1500;
const large = 'x'.repeat(2_000_000);

let service: Service;
beforeAll(async () => void (service = await Service.start()));
afterAll(() => service.stop());

test('large answers wait for memory beyond their time limit, while a small one passes', async () => {
  const budget = new MemoryBudget({
    freeBytes: 1000,
    poolBytes: 0,
    poolBytesPerWorkspace: 0,
    oversizedJobs: 1,
  });
  const client = new GuardedClient([service.host]);
  service.on('/streamed', () => ({ text: large }));
  service.on('/stated', () => ({ text: large, headers: { 'content-length': String(large.length) } }));
  const ended: string[] = [];
  const call = (method: string, path: string) =>
    asJob(budget, { workspace: 'a' }, async () => {
      const url = new URL(path, service.url);
      const open = await client.open({ method, url, headers: {}, timeoutMs, reuseConnection: false });
      const { body } = await open.send();
      ended.push(`${method} ${path}`);
      return Buffer.isBuffer(body) ? body.length : body;
    });

  const holder = { workspace: 'a', bytes: 0 };
  await budget.reserve(holder, 2000, { patienceMs: 0 });
  const waiting = Promise.all([call('GET', '/streamed'), call('GET', '/stated'), call('POST', '/stated')]);
  await eventually('the requests', () => service.requests.length === 3);
  await call('GET', '/small');
  // What is tested is that this time does not count.
  await sleep(timeoutMs + 100);
  expect(ended).toEqual(['GET /small']);
  budget.release(holder);
  expect(await waiting).toEqual([large.length, large.length, large.length]);
  expect(ended[1]).toBe('POST /stated');
});
