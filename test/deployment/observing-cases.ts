import { beforeAll, describe, expect, test } from '@jest/globals';
import type { Run } from '../../schemas/runs/run.ts';
import { form, inOrder, publish, write } from '../children/support.ts';
import { eventually } from '../support/eventually.ts';
import { finishes } from '../support/model.ts';
import { spansAt } from './collector.ts';
import { apiKey, erpToken, type Deployment } from './deployment.ts';

const secrets = new RegExp(`Confidential|${erpToken}|${apiKey}|sk-model-secret`);
const scrape = async (monitor: string) => (await fetch(`${monitor}/metrics`)).text();

export function observingCases(deployment: Deployment): void {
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
}
