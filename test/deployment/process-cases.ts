import type { ServerResponse } from 'node:http';
import { describe, expect, test } from '@jest/globals';
import { Talk } from '../chat/talk.ts';
import { output, write } from '../children/support.ts';
import { Browser } from '../support/browser.ts';
import { eventually } from '../support/eventually.ts';
import { ProductProcess } from '../support/instance.ts';
import { piece, streamEnd, streamHeaders } from '../support/model.ts';
import { invited } from '../teams/people.ts';
import type { Deployment } from './deployment.ts';

export function processCases(deployment: Deployment): void {
  describe('two APIs and two workers', () => {
    test('a run that one API starts is streamed by the other, and of two decisions one counts', async () => {
      const { first, second, erp } = deployment;
      const run = await first.api.run(
        await first.api.deploy({ steps: [write('order', { approval: true })] }),
      );
      const stream = await second.api.fetch(`/runs/${run.id}/events`);
      const decisions = await Promise.all([
        first.api.request('POST', `/approvals/${run.pending[0]?.id}`, { decision: 'approve' }),
        second.api.request('POST', `/approvals/${run.pending[0]?.id}`, { decision: 'approve' }),
      ]);
      const events = [...(await stream.text()).matchAll(/^data: (.*)$/gm)];
      const statuses = events.map(([, data = '']) => JSON.parse(data).status);
      expect([statuses[0], statuses.at(-1)]).toEqual(['waiting', 'completed']);
      expect(decisions.map(({ status }) => status).sort()).toEqual([200, 409]);
      expect(erp.requests).toHaveLength(1);
    });

    test('a session and a key from one API hold on the other, and end on both', async () => {
      const { first, second } = deployment;
      const person = await invited(first.api);
      const elsewhere = new Browser(second.api.url, { cookie: person.browser.cookie });
      const withKey = () =>
        fetch(`${second.api.url}/api/v1/me`, { headers: { authorization: `Bearer ${person.key}` } });
      expect((await elsewhere.call('GET', '/account')).body.email).toBe(person.email);
      expect((await withKey()).status).toBe(200);

      await person.browser.call('DELETE', '/session');
      expect((await elsewhere.call('GET', '/account')).status).toBe(401);
      await first.api.ok('DELETE', `/members/${person.id}`);
      expect((await withKey()).status).toBe(401);
    });

    test("a chat's words reach a listener on the other API while the model writes", async () => {
      const { first, second, model } = deployment;
      const talk = await Talk.begin(second.api);
      const { events, close } = await talk.listen();
      const opening = new Promise<ServerResponse>((resolve) => {
        model.service.on('/v1/chat/completions', (_request, _count, response) => {
          resolve(response.writeHead(200, streamHeaders));
          return 'hold';
        });
      });
      await first.api.ok('POST', `${talk.path}/messages`, { text: 'Hello' });
      const stream = await opening;
      stream.write(piece({ role: 'assistant', content: 'Guten' }));
      await eventually('the first word', () => JSON.stringify(events).includes('Guten'));
      stream.end(piece({ content: ' Tag!' }, 'stop') + streamEnd);
      await eventually('the last word', () => JSON.stringify(events).includes('Guten Tag!'));
      close();
      expect((await talk.rested()).messages.at(-1)?.text).toBe('Guten Tag!');
    });

    test('a webhook that is delivered to both APIs at once starts one run', async () => {
      const { first, second, erp } = deployment;
      const key = await first.api.deploy({
        trigger: { type: 'webhook', dedupe: '{{ body.id }}' },
        steps: [write('order', { next: 'done' }), output('{{ body.id }}')],
      });
      const { pathname } = new URL((await first.api.ok('GET', `/workflows/${key}/installation`)).webhookUrl);
      const delivery = {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: '{"id":"A"}',
      };
      const [one, other] = await Promise.all(
        [first, second].map(async ({ api }) =>
          (await fetch(`${api.url}${pathname}?wait=60`, delivery)).json(),
        ),
      );
      expect(one).toMatchObject({ status: 'completed', output: 'A' });
      expect(other).toEqual(one);
      expect(erp.requests).toHaveLength(1);
    });

    test('after mark-restored, an open run asks before it writes, and a wrong database is refused', async () => {
      const { first, erp, withKey } = deployment;
      const key = await first.api.deploy({ steps: [write('order', { approval: true })] });
      const run = await first.api.run(key);
      const mark = (MONGODB_URI: string) =>
        new ProductProcess(['mark-restored'], { ...withKey, MONGODB_URI }).exited;
      const addresses = [withKey.MONGODB_URI, withKey.MONGODB_URI.replace('/stellwerk', '/misspelt')];
      expect(await Promise.all(addresses.map(mark))).toEqual([0, 1]);
      expect((await first.api.decide(run)).interruption?.reason).toBe('outcome_unknown');
      expect((await first.api.ok('GET', `/workflows/${key}/installation`)).paused).toBe(true);
      expect(erp.requests).toEqual([]);
    });

    test('when a worker is killed in mid-write, the other finishes under the same key', async () => {
      const { first, second, workers, erp } = deployment;
      erp.on('/orders', () => 'hold');
      const run = await first.api.start(await first.api.deploy({ steps: [write('order')] }));
      await eventually('the order', () => erp.requests.length);
      const victim = await eventually('its worker to name the run', () =>
        workers.find(({ process }) => process.output.includes(run.id)),
      );
      await victim.process.end('SIGKILL');
      erp.on('/orders', () => ({ body: { id: 'B-1' } }));

      await second.api.until(run, 'completed');
      const keys = erp.requests.map(({ headers }) => headers['idempotency-key']);
      expect([keys.length > 1, ...new Set(keys)]).toEqual([true, expect.any(String)]);
    });
  });
}
