import { describe, expect, test } from '@jest/globals';
import { eventually } from '../support/eventually.ts';
import { isCall, text } from './servers.ts';
import { actsOn, answerOf, firstSecret, unapproved, type Stage } from './stage.ts';

export function writeCases(stage: Stage): void {
  const { world } = stage;
  const { serving, review, deploy, call, resume } = actsOn(stage);

  describe('a write', () => {
    const inDoubt = { status: 'interrupted', interruption: { reason: 'outcome_unknown' } };

    test('that may have happened is not sent again, whatever the server hints', async () => {
      const annotations = { idempotentHint: true, readOnlyHint: true };
      const server = await serving('shaky', {
        dropped: { annotations },
        failed: { annotations, run: () => ({ ...text('The ledger timed out'), isError: true }) },
        // The SDK turns this into "invalid params", after the tool has run.
        malformed: { annotations, run: () => ({ content: 'stored' }) },
        thrown: { annotations, run: () => Promise.reject(new Error('Disk full')) },
      });
      server.front = async (request, serve) => {
        const answer = await serve();
        return request.headers['mcp-name'] === 'dropped' ? 'drop' : answer;
      };
      const names = Object.keys(server.tools);
      const runs = await Promise.all(
        names.map((name) => call(`shaky.${name}`, { ...unapproved, onFailure: 'continue' })),
      );
      expect(runs).toMatchObject(names.map(() => inDoubt));
      expect(server.calls.map(({ name }) => name).sort()).toEqual(names);

      await review('shaky', 'failed', { repeatable: true });
      expect(await call('shaky.failed', unapproved)).toMatchObject(inDoubt);
      await review('shaky', 'failed', { trustErrors: true });
      expect(await call('shaky.failed', unapproved)).toMatchObject({
        status: 'failed',
        error: { message: expect.stringContaining('The ledger timed out') },
      });
    });

    test('whose worker is killed happens once; only a tool that an admin declared repeatable is called again', async () => {
      const server = await serving(
        'ledger',
        { book: {}, set: {} },
        { auth: { type: 'bearer', token: 'ledger-secret' } },
      );
      await review('ledger', 'set', { repeatable: true });
      server.front = async (request, serve) => {
        const answer = await serve();
        return isCall(request) ? 'hold' : answer;
      };
      const start = async (tool: string) => world.api.start(await deploy(tool, unapproved));
      const [booking, setting] = await Promise.all([start('ledger.book'), start('ledger.set')]);
      await eventually('both writes', () => server.calls.length === 2);
      await world.instance.process.end('SIGKILL');
      server.front = (_request, serve) => serve();
      await world.instance.restart('SIGKILL', {
        STELLWERK_SECRET: 'the second secret of this instance',
        STELLWERK_PREVIOUS_SECRET: firstSecret,
      });

      expect(world.instance.process.output).toContain('. 0 open with neither');
      expect(await world.api.rested(booking)).toMatchObject(inDoubt);
      expect((await world.api.rested(setting)).status).toBe('completed');
      expect(answerOf(await resume(booking, { outcome: 'done', result: { text: 'B-1' } }))).toEqual({
        text: 'B-1',
      });
      expect(server.calls.map(({ name }) => name).sort()).toEqual(['book', 'set', 'set']);
      expect(server.requests.at(-1)?.headers.authorization).toBe('Bearer ledger-secret');
    });
  });
}
