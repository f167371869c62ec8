import type { ServerResponse } from 'node:http';
import { beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import type { Run } from '../../schemas/runs/run.ts';
import { readSettings } from '../../workers/settings.ts';
import { temporalCredentialsOf } from '../../workers/temporal-credentials.ts';
import { Talk } from '../chat/talk.ts';
import { form, inOrder, output, publish, write } from '../children/support.ts';
import { Browser } from '../support/browser.ts';
import { eventually } from '../support/eventually.ts';
import { ProductProcess } from '../support/instance.ts';
import { finishes, piece, streamEnd, streamHeaders } from '../support/model.ts';
import { invited } from '../teams/people.ts';
import { spansAt } from './collector.ts';
import { apiKey, erpToken, useDeployment } from './deployment.ts';

// The later tests take a search attribute and a worker away.
const deployment = useDeployment();
beforeEach(() => deployment.erp.reset());

describe('observing', () => {
  const secrets = new RegExp(`Confidential|${erpToken}|${apiKey}|sk-model-secret`);
  const scrape = async (monitor: string) => (await fetch(`${monitor}/metrics`)).text();

  describe('a run that reads, asks a model, waits, and fails in a child', () => {
    let run: Run;
    let whileWaiting: string;

    beforeAll(async () => {
      const { first, erp, model } = deployment;
      erp.on('/found', () => ({ body: { name: 'Confidential answer' } }));
      erp.on('/orders', () => ({ status: 400, body: { error: 'Confidential refusal' } }));
      model.script(finishes({ note: 'Confidential note' }));
      const child = await publish(first.api, { steps: [write('order', { approval: true })] }, 'booking');
      const steps = inOrder(
        write('find', { input: { name: '{{ customer }}' } }),
        {
          id: 'think',
          kind: 'agent',
          instruction: 'Note {{ customer }}.',
          fills: { note: { type: 'text' } },
        },
        { id: 'sub', kind: 'call', workflow: child },
      );
      await first.api.deploy({ trigger: form({ customer: { type: 'text' } }), steps }, 'intake');
      const waiting = await first.api.run('intake', { customer: 'Confidential customer' });
      whileWaiting = await scrape(first.monitor);
      await first.api.decide(await first.api.rested(waiting.children[0]!));
      run = await first.api.until(waiting, 'failed');
    });

    test('is one trace, without values or secrets', async () => {
      const { collector } = deployment;
      const spans = await eventually('all spans', () => spansAt(collector).length >= 9 && spansAt(collector));
      const parents = spans.map(({ name, parent }) => [name, spans.find(({ id }) => id === parent)?.name]);
      expect(Object.fromEntries(parents)).toEqual({
        'run intake': undefined,
        'step find': 'run intake',
        'read erp.find': 'step find',
        'step think': 'run intake',
        'model scripted': 'step think',
        'step sub': 'run intake',
        'run booking': 'step sub',
        'step order': 'run booking',
        'write erp.order': 'step order',
      });
      expect(new Set(spans.map(({ trace }) => trace)).size).toBe(1);
      expect(spans.find(({ name }) => name === 'run intake')?.texts).toMatchObject({
        'stellwerk.run': run.id,
        'stellwerk.status': 'failed',
      });
      expect(collector.requests.map(({ text }) => text).join()).not.toMatch(secrets);
    });

    test('is counted once, under labels that hold no name or id', async () => {
      const { first, workers } = deployment;
      await first.api.request('GET', '/no-such-route');
      const text = (await Promise.all([first, ...workers].map(({ monitor }) => scrape(monitor)))).join('');
      const sum = (series: string) =>
        text
          .split('\n')
          .filter((line) => line.startsWith(`stellwerk_${series} `))
          .reduce((total, line) => total + Number(line.split(' ').at(-1)), 0);
      const expected = {
        'run_seconds_count{status="failed"}': 2,
        'step_seconds_count{status="completed"}': 2,
        'call_seconds_count{kind="read",outcome="ok"}': 1,
        'call_seconds_count{kind="model",outcome="ok"}': 1,
        'call_seconds_count{kind="write",outcome="refused"}': 1,
        'waits_total{type="approval"}': 1,
        'http_request_seconds_count{method="POST",route="/workflows/:key/publish",status="201"}': 2,
        runs_waiting: 0,
      };
      expect(Object.fromEntries(Object.keys(expected).map((name) => [name, sum(name)]))).toEqual(expected);
      expect(whileWaiting).toContain('\nstellwerk_runs_waiting 1\n');
      expect(text).not.toMatch(new RegExp(`intake|erp\\.|no-such-route|${run.id}`));
    });

    test('is named in the logs, which hold no values or secrets', async () => {
      const logs = () => deployment.workers.map(({ process }) => process.output).join('');
      const failure = new RegExp(`^.*"run":"${run.id}","workspace".*"status":"failed".*$`, 'm');
      const [line] = await eventually('the line', () => failure.exec(logs()));
      expect(JSON.parse(line)).toMatchObject({ level: 30, workflow: 'intake', step: 'sub' });
      expect(logs()).not.toMatch(secrets);
    });
  });

  test('workers answer health checks, and the public port has no metrics', async () => {
    const { first, workers } = deployment;
    const addresses = workers.flatMap(({ monitor }) => [`${monitor}/healthz`, `${monitor}/readyz`]);
    const answers = await Promise.all([...addresses, `${first.api.url}/metrics`].map((url) => fetch(url)));
    expect(answers.map(({ status }) => status)).toEqual([200, 200, 200, 200, 404]);
  });

  test('the libraries for metrics and traces are loaded only where they are asked for', async () => {
    const loaded = [deployment.first, deployment.second].map(async ({ process }) => {
      process.signal('SIGUSR2');
      return JSON.parse(await eventually('the list', () => /^Loaded: (.*)$/m.exec(process.output)?.[1]));
    });
    expect(await Promise.all(loaded)).toEqual([['metrics', 'traces'], []]);
  });
});

describe('Temporal', () => {
  const asking = { steps: [write('order', { approval: true })] };

  describe('credentials for Temporal', () => {
    test('a wrong API key ends the start with the cause, and is not shown', async () => {
      const worker = new ProductProcess(['worker'], { ...deployment.withKey, TEMPORAL_API_KEY: 'wrong-key' });
      expect(await worker.exited).toBe(1);
      expect(worker.output).toMatch(/TEMPORAL_API_KEY[^]*unauthorized/);
      expect(worker.output).not.toContain('wrong-key');
    });

    test.each([
      [{ TEMPORAL_TLS_CLIENT_KEY_DATA: '' }, /Set both/],
      [{ TEMPORAL_TLS_CLIENT_KEY_DATA: 'abc' }, /KEY_DATA must give PEM/],
      [{ TEMPORAL_TLS_CLIENT_KEY_PATH: 'client.key' }, /not both/],
      [{ TEMPORAL_TLS_CLIENT_CERT_PATH: 'missing.pem' }, /CERT_PATH cannot be read/],
    ])('%j is refused', (change, cause) => {
      const settings = readSettings({ ...deployment.withCertificate, ...change });
      expect(() => temporalCredentialsOf(settings)).toThrow(cause);
    });
  });

  describe('search attributes', () => {
    const found = (query: string, run?: { id: string }) =>
      eventually(query, async () => (await deployment.temporal.list(query)).includes(String(run?.id)));
    const eventsOf = async ({ id }: { id: string }): Promise<string> =>
      eventually('the execution to close', async () => {
        const history = await deployment.temporal.history({ id });
        return history.includes('EXECUTION_COMPLETED') && history;
      });

    test('find a run and its child by workspace, workflow and what they wait for', async () => {
      const { api } = deployment.first;
      const child = await publish(api, asking);
      const parent = await api.deploy({ steps: [{ id: 'sub', kind: 'call', workflow: child }] });
      const run = await api.run(parent);
      const of = `StellwerkWorkspace="${(await api.ok('GET', '/workspace')).id}" AND StellwerkWorkflow=`;
      await found(`${of}"${parent}" AND StellwerkWaiting="children"`, run);
      await found(`${of}"${child}" AND StellwerkWaiting="approval"`, run.children[0]);

      await api.decide(await api.rested(run.children[0]!));
      await found(`${of}"${child}" AND StellwerkWaiting="no"`, run.children[0]);
      expect((await api.until(run, 'completed')).children).toHaveLength(1);
    });

    test('add no event to a run that never waits', async () => {
      const { api } = deployment.first;
      const history = await eventsOf(await api.run(await api.deploy({ steps: [output(1)] })));
      expect(history).toContain('StellwerkWorkflow');
      expect(history).not.toContain('UPSERT');
    });

    test('are done without where the namespace lacks one', async () => {
      const { api, process } = deployment.first;
      await deployment.temporal.cli(
        'operator',
        'search-attribute',
        'remove',
        '--name=StellwerkWaiting',
        '--yes',
      );
      const [quick, key] = [await api.deploy({ steps: [output(1)] }), await api.deploy(asking)];
      await eventually('Temporal to have forgotten it', async () => {
        expect((await api.run(quick)).status).toBe('completed');
        return process.output.includes('Runs start without search attributes');
      });
      const run = await api.decide(await api.run(key));
      expect(run.status).toBe('completed');
      expect(await eventsOf(run)).not.toContain('StellwerkWorkflow');
    });
  });
});

describe('two APIs and two workers', () => {
  test('a run that one API starts is streamed by the other, and of two decisions one counts', async () => {
    const { first, second, erp } = deployment;
    const run = await first.api.run(await first.api.deploy({ steps: [write('order', { approval: true })] }));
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
      [first, second].map(async ({ api }) => (await fetch(`${api.url}${pathname}?wait=60`, delivery)).json()),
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
