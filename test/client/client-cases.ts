import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inspect, promisify } from 'node:util';
import { beforeEach, describe, expect, test } from '@jest/globals';
import { Signals, Stellwerk } from '../../client/index.ts';
import { eventually } from '../support/eventually.ts';
import { Service } from '../support/service.ts';
import { adminKey } from '../support/signals.ts';
import type { World } from '../support/world.ts';

const root = fileURLToPath(new URL('../..', import.meta.url));

const ordering = {
  trigger: { type: 'form', fields: { amount: { type: 'number' }, note: { type: 'file', required: false } } },
  steps: [
    { id: 'order', kind: 'action', tool: 'erp.order', input: { amount: '{{ amount }}' }, next: 'done' },
    { id: 'done', kind: 'output', value: '{{ amount }}' },
  ],
};

const consumer = `
import { Stellwerk, type Run } from 'stellwerk';
const stellwerk = new Stellwerk({ url: process.argv[2] ?? '', key: process.argv[3] ?? '' });
const run: Run = await stellwerk.wait(await stellwerk.start(process.argv[4] ?? '', { amount: 1 }));
// @ts-expect-error There is no such status.
if (run.status === 'done') throw new Error();
const { createRequire } = await import('node:module');
const loaded = Object.keys(createRequire(import.meta.url).cache);
console.log(run.status, loaded.some((file) => file.includes('@temporalio')));
`;

export function clientCases(world: World): void {
  describe('the typed client', () => {
    let client: Stellwerk;
    let key: string;
    beforeEach(async () => {
      client = new Stellwerk({ url: `${world.api.url}/`, key: world.api.key });
      key = await world.api.deploy(ordering);
      world.erp.on('/orders', () => ({ body: {} }));
    });

    test('starts, waits, decides and streams, with all digits of a long integer', async () => {
      const note = await client.upload('note.txt', Buffer.from('Urgent'));
      const waiting = await client.wait(await client.start(key, { amount: 1, note }));
      expect(waiting).toMatchObject({ status: 'waiting', input: { note: { name: 'note.txt' } } });
      const seen = [];
      for await (const { status, pending } of client.events(waiting)) {
        seen.push(status);
        if (pending[0])
          await client.decide(pending[0], { decision: 'approve', input: { amount: 12345678901234567891n } });
      }
      expect([seen[0], seen.at(-1)]).toEqual(['waiting', 'completed']);
      expect(world.erp.received('/orders').map(({ text }) => text)).toEqual([
        '{"amount":12345678901234567891}',
      ]);
      await expect(client.decide(waiting.pending[0]!, { decision: 'reject' })).rejects.toMatchObject({
        details: { status: 409 },
      });
    });

    test('a start whose answer is lost makes one run', async () => {
      const proxy = await Service.start();
      const path = `/workflows/${key}/runs`;
      proxy.on(`/api/v1${path}`, async ({ text, headers }, count) => {
        const passed = { 'idempotency-key': String(headers['idempotency-key']) };
        const { body } = await world.api.request('POST', path, text, passed);
        return count === 1 ? 'drop' : { body };
      });
      const run = await new Stellwerk({ url: proxy.url, key: 'any' })
        .start(key, { amount: 1 })
        .finally(() => proxy.stop());
      expect(proxy.received(`/api/v1${path}`)).toHaveLength(2);
      expect((await client.list({ workflow: key })).map(({ id }) => id)).toEqual([run.id]);
    });

    test('names what is wrong, and keeps its key to itself', async () => {
      await expect(client.start(key, { amount: 'much' })).rejects.toMatchObject({
        name: 'StellwerkError',
        details: { status: 422, problems: [{ path: 'input.amount' }] },
      });
      await expect(client.wait('run_none')).rejects.toMatchObject({ details: { status: 404 } });
      expect(() => new Stellwerk({ url: 'localhost:4780', key: 'k' })).toThrow(/must look like/);
      expect(inspect(client, { depth: 9 })).not.toContain(world.api.key);
      const leaving = new AbortController();
      const waiting = client.wait(await client.start(key, { amount: 1 }), {
        until: 'end',
        signal: leaving.signal,
      });
      leaving.abort(new Error('Enough'));
      await expect(waiting).rejects.toThrow('Enough');
    });

    test('a project outside the checkout compiles against it and runs, without loading Temporal', async () => {
      const cwd = mkdtempSync(join(tmpdir(), 'stellwerk-consumer-'));
      mkdirSync(join(cwd, 'node_modules'));
      // As `npm install FOLDER` does.
      symlinkSync(root, join(cwd, 'node_modules/stellwerk'));
      symlinkSync(join(root, 'node_modules/@types'), join(cwd, 'node_modules/@types'));
      writeFileSync(join(cwd, 'main.mts'), consumer);
      const node = (...args: string[]) =>
        promisify(execFile)(process.execPath, args, { cwd }).then(
          ({ stdout }) => stdout,
          (error) => `${error.message}${error.stdout}`,
        );
      const options = '--strict --skipLibCheck --module nodenext --lib es2023 --types node main.mts';
      const compiled = await node(join(root, 'node_modules/typescript/bin/tsc'), ...options.split(' '));
      const ran = await node('main.mjs', world.api.url, world.api.key, key);
      rmSync(cwd, { recursive: true });
      expect([compiled, ran]).toEqual(['', 'waiting false\n']);
    });

    test('a wait outlasts a killed server, and ends by a signal through Temporal', async () => {
      const waiting = await client.wait(await client.start(key, { amount: 7 }));
      const ended = client.wait(waiting, { until: 'end' });
      await world.instance.restart('SIGKILL');

      const signals = await Signals.connect({ address: `127.0.0.1:${world.instance.servers.temporal.port}` });
      const [approval] = waiting.pending;
      const decision = { decision: 'approve', input: { amount: 2n ** 60n } } as const;
      try {
        await expect(signals.decide(approval!, decision, undefined!)).rejects.toThrow(
          /signed with an API key/,
        );
        await eventually('the run to wait', async () =>
          (await signals.pending(waiting.id)).includes(approval!.id),
        );
        await signals.decide(approval!, decision, adminKey);
      } finally {
        await signals.close();
      }
      expect(await ended).toMatchObject({ status: 'completed', output: 7 });
      expect(world.erp.received('/orders').map(({ text }) => text)).toEqual([`{"amount":${2n ** 60n}}`]);
    });
  });
}
