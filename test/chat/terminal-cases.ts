import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { describe, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { chat } from '../../cli/chat/chat.ts';
import { form, inOrder, output, write } from '../children/support.ts';
import { cleanEnvironment, cliPath } from '../support/instance.ts';
import { calls, piece, streamHeaders, streams } from '../support/model.ts';
import { choice, openTerminal } from '../support/terminal.ts';
import type { World } from '../support/world.ts';

const prompt = '\n> ';
const toolOf = (key: string) => `workflow_${key.replaceAll('-', '_')}`;

export function terminalCases(world: World): void {
  const fields = { item: { type: 'text' }, amount: { type: 'number' } };
  const order = write('order', { input: { item: '{{ item }}', amount: '{{ amount }}' }, approval: true });
  const orders = () => world.erp.received('/orders').map(({ json }) => json);
  const latest = async () => (await world.api.ok('GET', '/conversations?limit=1')).items[0];

  /** `stellwerk chat` with a person at its keyboard. */
  function sitDown(options: Parameters<typeof chat>[2] = {}) {
    const { context, ...terminal } = openTerminal(world.api);
    return { ...terminal, exitCode: chat(context, undefined, options) };
  }

  function cli(args: string[], input = ''): Promise<{ code: number | null; out: string; err: string }> {
    const env = { ...cleanEnvironment(), STELLWERK_URL: world.api.url, STELLWERK_KEY: world.api.key };
    return new Promise((resolve) => {
      const child = execFile(process.execPath, [cliPath, ...args], { env }, (_error, out, err) =>
        resolve({ code: child.exitCode, out, err }),
      );
      child.stdin?.end(input);
    });
  }

  describe('the chat in a terminal', () => {
    test("mentions a workflow, fills and edits its card, and decides the run's approval", async () => {
      const key = await world.api.deploy({ trigger: form(fields), steps: inOrder(order, output('Ordered')) });
      world.model.script(
        calls(toolOf(key), { item: 'Ink' }),
        streams('All\u001b[2J done.\nStart the workflow?'),
      );
      const { sees, answers, exitCode } = sitDown();
      await answers(prompt, '@');
      await sees(`@${key}`);
      await answers(prompt, '/attach test/fixtures/files/summe.png');
      await answers(prompt, `Ask me@example.com,\nand order with @${key}.`);
      await sees('amount  (required)');
      await answers(choice, 'e');
      await answers('Change: ', 'itm=Paper');
      await sees('Did you mean "item"?');
      await answers('Change: ', 'item=Paper');
      await answers('Change: ', '');
      await answers(choice, 'c');
      await answers('amount: ', '1.428,50');
      await sees('amount (edited)  1428.5');
      await answers(choice, 'c');
      await sees('Approval for erp.order');
      await answers(choice, 'a');
      expect(await sees('Start the workflow?')).toMatch(
        /completed in [\d.]+ s: Ordered\n {2}│ All done.\n {2}│ Start/,
      );
      await answers(prompt, '/quit');
      expect([await exitCode, orders()]).toEqual([0, [{ item: 'Paper', amount: 1428.5 }]]);
      expect((await world.api.ok('GET', `/conversations/${(await latest()).id}`)).messages[0]).toMatchObject({
        text: `Ask me@example.com,\nand order with @${key}.`,
        mentions: [key],
        files: [{ name: 'summe.png' }],
      });
    });

    test('warns before it sends a write in doubt again, and takes the result of one that arrived', async () => {
      const booking = write('order', { fills: { booking: '{{ result.id }}' } });
      const key = await world.api.deploy({ steps: inOrder(booking, output('Booked as {{ booking }}')) });
      world.erp.on('/orders', () => ({ status: 500 }));
      world.model.script(calls(toolOf(key), {}), streams('All done.'));
      const { sees, answers, exitCode } = sitDown();
      await answers(prompt, `Order with @${key}.`);
      await answers(choice, 'c');
      await sees('/resume done {"id":"…"}');
      await answers(prompt, '/resume not_done');
      await sees('it will be there twice');
      await answers('[y/N] ', '');
      await answers(prompt, '/resume done {"id": "B-17"}');
      await sees('Booked as B-17');
      await answers(prompt, '/quit');
      expect([await exitCode, orders().length]).toEqual([0, 1]);
    });

    test('shows an answer as it comes, stops it on Ctrl-C, and retries one that failed', async () => {
      const opening = new Promise<ServerResponse>((resolve) =>
        world.model.service.on('/v1/chat/completions', (_request, _count, response) => {
          resolve(response.writeHead(200, streamHeaders));
          return 'hold';
        }),
      );
      const { sees, answers, exitCode } = sitDown();
      await answers(prompt, 'Write a novel.');
      (await opening).write(piece({ content: 'Chapter 1\nIt was' }));
      await sees('│ Chapter 1\n');
      process.emit('SIGINT');
      expect(await sees('was stopped.')).toBe('  │ It was\n  The reply was stopped.');
      world.model.script({ status: 400, body: { error: { message: 'Not today' } } }, streams('Now.'));
      await answers(prompt, 'A poem, then.');
      await sees('Not today');
      await answers(prompt, '/retry');
      await sees('│ Now.');
      await answers(prompt, '/quit');
      expect(await exitCode).toBe(0);
    });

    test('leaves a card for later, tells at the prompt how its run stands, and cancels it', async () => {
      const pause = { id: 'pause', kind: 'wait', seconds: 3600 };
      const key = await world.api.deploy({ steps: [pause] });
      world.model.script(calls(toolOf(key), {}), streams('As you wish.'));
      const first = sitDown({ message: `@${key}` });
      await first.answers(choice, 'l');
      expect(await first.exitCode).toBe(3);

      const { sees, answers, exitCode } = sitDown({ continue: true });
      await answers(choice, 'l');
      await sees('/cards');
      const { cards } = await world.api.ok('GET', `/conversations/${(await latest()).id}`);
      await world.api.ok('POST', `/cards/${cards[0].id}`, { decision: 'approve' });
      await answers('is running.', '/cancel');
      expect(await sees('As you wish.')).toContain('was cancelled');
      await answers(prompt, '/quit');
      expect(await exitCode).toBe(0);
    });

    test('without a terminal, prints the answer alone, or the card with the command that settles it', async () => {
      const example = (key: string) => readFileSync(`examples/${key}.yaml`, 'utf8');
      await world.api.deploy(example('invoice-register'), 'invoice-register');
      await world.api.ok('PUT', '/agents/bookkeeper', parse(example('agents/bookkeeper')));
      world.model.script(
        streams('Hello.\n\tYes?'),
        calls('workflow_invoice_register', { supplier: 'Acme', number: 'R-17' }),
        streams('Registered.'),
      );
      expect(await cli(['chat', 'bookkeeper'], '\ufeffHello\r\n')).toMatchObject({
        code: 0,
        out: 'Hello.\n\tYes?\n',
      });
      const waiting = await cli(['chat', '--continue', '--message', 'Register R-17.']);
      const [, card = ''] = /stellwerk confirm (\S+) amount=VALUE/.exec(waiting.out) ?? [];
      expect([waiting.code, waiting.out]).toEqual([3, expect.stringMatching(/supplier +"Acme"/)]);

      const confirmed = await cli(['confirm', card, 'amount=250', '--json']);
      const { id, cards, messages } = JSON.parse(confirmed.out);
      expect([confirmed.code, cards[0].output, messages.at(-1).text]).toEqual([
        0,
        expect.stringContaining('R-17 from Acme'),
        'Registered.',
      ]);
      const [again, agents, list] = await Promise.all([
        cli(['decline', card]),
        cli(['agents']),
        cli(['conversations']),
      ]);
      expect([again.code, agents.out, list.out]).toEqual([
        1,
        expect.stringContaining('Bookkeeper'),
        expect.stringMatching(`${id} +bookkeeper .* Hello`),
      ]);
      await cli(['conversations', id, '--delete']);
      expect((await world.api.request('GET', `/conversations/${id}`)).status).toBe(404);
    });
  });
}
