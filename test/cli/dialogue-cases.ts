import { expect, test } from '@jest/globals';
import { run } from '../../cli/runs/start.ts';
import { calls, finishes } from '../support/model.ts';
import { choice, openTerminal } from '../support/terminal.ts';
import { useErpTools, type World } from '../support/world.ts';

export function dialogueCases(world: World): void {
  useErpTools(world, { book: { method: 'POST', path: '/book' } });

  const trigger = {
    type: 'form',
    fields: { text: { type: 'text' }, amount: { type: 'number', label: 'Amount' } },
  };
  const book = {
    id: 'book',
    kind: 'action',
    tool: 'erp.book',
    input: { text: '{{ text }}', amount: '{{ amount }}' },
  };
  const bookings = () => world.erp.received('/book').map(({ json }) => json);

  /** `stellwerk run` with a person at its keyboard. */
  async function sitAt(steps: object[], words = ['text=Ink', 'amount=5']) {
    const key = await world.api.deploy({ trigger, steps });
    const { context, ...terminal } = openTerminal(world.api);
    return {
      ...terminal,
      exitCode: run(context, key, words, { wait: true }),
      latestRun: async () => (await world.api.ok('GET', `/runs?workflow=${key}`)).items[0],
    };
  }

  test('missing and refused fields are asked for, and an edited value is what is sent', async () => {
    const { answers, sees, exitCode } = await sitAt([book], ['amount=1.428']);
    await answers('text: ', '');
    await sees('This is required');
    await answers('text: ', 'Ink');
    await sees('has two readings');
    await answers('Amount: ', '1428');
    await answers(choice, 'e');
    await answers('Change: ', 'amount=lots');
    await answers('Change: ', 'amount=1.300,50');
    await answers('Change: ', '');
    await sees('amount (edited)  1300.5');
    await answers(choice, 'a');
    expect(await exitCode).toBe(0);
    expect(bookings()).toEqual([{ text: 'Ink', amount: 1300.5 }]);
  });

  test('neither typing ahead, an empty line nor the end of input approves', async () => {
    const { keyboard, answers, sees, exitCode, latestRun } = await sitAt([book]);
    keyboard.write('a\n');
    await answers(choice, '');
    await sees(choice);
    keyboard.end();
    expect(await exitCode).toBe(3);
    await sees('--follow');
    expect(await latestRun()).toMatchObject({ status: 'waiting' });
  });

  test('a value cannot pass for another line of the approval, and a rejection carries its comment', async () => {
    const text = `Ink\n  ! amount  1${' '.repeat(90)}amount  2\u001b[1A\u202e`;
    const { keyboard, answers, sees, exitCode, latestRun } = await sitAt(
      [{ ...book, approval: { show: ['text'] } }],
      [`text=${text}`, 'amount=5'],
    );
    const lines = (await sees(choice)).split('\n');
    expect(lines.filter((line) => /^[ !]*amount/.test(line))).toEqual(['  ! amount  5']);
    expect(lines.filter((line) => line.length > 80)).toEqual([]);
    expect(lines.join('\n')).toMatch(/2\\u001b\[1A\\u202e"[^]*For reference[^]*came from outside: trigger/);
    keyboard.write('r\n');
    await answers('Why? (optional) ', 'Looks forged');
    expect(await exitCode).toBe(1);
    expect((await latestRun()).reason).toContain('Looks forged');
    expect(bookings()).toEqual([]);
  });

  test('a prompt that someone else settles goes away, and what was typed does not reach the next', async () => {
    const { keyboard, answers, sees, exitCode, latestRun } = await sitAt([
      { ...book, next: 'again' },
      { ...book, id: 'again' },
    ]);
    await sees(choice);
    keyboard.write('a');
    await world.api.decide(await latestRun());
    await sees('settled elsewhere');
    await answers(choice, '');
    await answers(choice, 'l');
    expect(await exitCode).toBe(3);
    expect(bookings()).toHaveLength(1);
  });

  test("someone else's approval is shown and waited for", async () => {
    const boss = await world.api.newMember();
    const { sees, exitCode, latestRun } = await sitAt([{ ...book, approval: { approvers: [boss.id] } }]);
    await sees('This approval is for someone else');
    await boss.ok('POST', `/approvals/${(await latestRun()).pending[0].id}`, { decision: 'approve' });
    expect(await exitCode).toBe(0);
  });

  test('an interruption that ends by itself is waited out, and a question is answered', async () => {
    const overloaded = { status: 429, headers: { 'retry-after': '2' } };
    world.model.script(
      overloaded,
      calls('ask_user', { question: 'Which colour?' }),
      finishes({ colour: 'blue' }),
    );
    const fills = { colour: { type: 'text' } };
    const { answers, sees, exitCode } = await sitAt([
      { id: 'ask', kind: 'agent', instruction: 'Ask.', questions: true, fills },
    ]);
    await sees('It goes on by itself at');
    await sees('Which colour?');
    await answers('Your answer: ', 'Blue');
    expect(await exitCode).toBe(0);
    expect(world.model.toldBefore(3)).toBe('Blue');
  });
}
