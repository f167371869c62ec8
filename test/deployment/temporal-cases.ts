import { describe, expect, test } from '@jest/globals';
import { readSettings } from '../../workers/settings.ts';
import { temporalCredentialsOf } from '../../workers/temporal-credentials.ts';
import { output, publish, write } from '../children/support.ts';
import { eventually } from '../support/eventually.ts';
import { ProductProcess } from '../support/instance.ts';
import type { Deployment } from './deployment.ts';

export function temporalCases(deployment: Deployment): void {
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
      eventually(query, async () =>
        (await deployment.temporal('workflow', 'list', '--query', query)).includes(String(run?.id)),
      );
    const eventsOf = async ({ id }: { id: string }): Promise<string> =>
      eventually('the execution to close', async () => {
        const history = await deployment.temporal('workflow', 'show', '-w', id, '-o', 'json');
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
      await deployment.temporal('operator', 'search-attribute', 'remove', '--name=StellwerkWaiting', '--yes');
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
}
