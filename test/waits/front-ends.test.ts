import { describe, expect, test } from '@jest/globals';
import type { Context } from '../../cli/context.ts';
import { render } from '../../cli/terminal/text.ts';
import { waitLines } from '../../cli/waits/describe.ts';
import { waysOn } from '../../cli/waits/suggestions.ts';
import { renderCard, renderInterruptedReply } from '../../domain/msteams/cards.ts';
import { plainReader } from '../../schemas/waits/plain-reader.ts';
import type { Card } from '../../schemas/chat/cards.ts';
import type { InboxItem } from '../../schemas/runs/waits.ts';
import { approval, doubt, interruption, neededResult, question } from './samples.ts';

const place = { file: 'f', page: 2, text: 'RE-17', line: 'Rechnung RE-17' };
const withEvidence = {
  ...approval,
  input: { number: 'RE-17', amount: 191 },
  extractions: [
    { path: ['number'], name: 'number', value: 'RE-17', files: ['f'], place },
    { path: ['amount'], name: 'total', value: 191, files: ['f'] },
  ],
};

describe('the terminal', () => {
  const context = { command: (words: string) => `stellwerk ${words}`, output: { columns: 80 } } as Context;
  const printed = (item: InboxItem) =>
    [...waitLines(item, 80), ...waysOn(context, item)].map((line) => render(line)).join('\n');
  const commandsFor = (item: InboxItem) => printed(item).match(/(?<=^ {2}stellwerk ).*/gm);
  const result = `--result '{"lines":{"0":{"id":"…"}}}'`;

  test.each<[string, InboxItem, string[] | null]>([
    ['an approval', approval, ['approve apr_1', 'reject apr_1']],
    ['a question', question, ['answer qst_1 "TEXT"']],
    [
      'a doubt',
      doubt,
      [`resume run_1 --outcome done ${result}`, 'resume run_1 --outcome not_done', 'discard run_1'],
    ],
    ['a needed result', neededResult, [`resume run_1 ${result}`, 'discard run_1']],
    ['a lack of credit', interruption('no_credit'), ['resume run_1', 'discard run_1']],
    ['a backoff', interruption('timeout', { resumesAt: approval.expiresAt }), null],
  ])('gives the commands for %s', (_name, item, commands) => {
    expect(commandsFor(item)).toEqual(commands);
  });

  test('flags a value that is not in the document, and says where the others stand', () => {
    expect(printed(withEvidence)).toMatch(/A value is not in the document[^]*│ Amount: 191.00/);
    expect(printed(withEvidence)).toMatch(
      /number +on page 2: "Rechnung RE-17"\n +amount +not in the document/,
    );
  });

  test('shows an empty list as None, and keeps the quotes of a text that says so', () => {
    const item = { ...approval, input: { problems: [], note: 'None' } };
    expect(printed(item)).toMatch(/problems +None\n +note +"None"/);
  });

  test('prints a list one value to a line, and a mail also as it reads', () => {
    const input = {
      to: ['a@example.com', 'b@example.com'],
      html: '<p hidden>Psst',
      lines: [{ net: 1 }, { net: 2 }],
    };
    const text = printed({ ...approval, tool: 'mail.send', input });
    expect(text).toContain('Once approved, Stellwerk will send a mail. (mail.send)');
    expect(text).toMatch(/to +- "a@example.com"\n +│ - "b@example.com"/);
    expect(text).toMatch(/lines\[0\]\.net +1\n +lines\[1\]\.net +2\n.*\n +│ \[Hidden: Psst\]/);
  });

  test('marks values, spells out what is hidden, and warns before a write is sent again', () => {
    expect(printed(approval)).toMatch(/! iban +"DE02 <b>1203<\/b>\\u202e"\n.*\n +account \(fixed\) +"4711"/);
    expect(printed(approval)).toContain('came from outside: sent in at the start (iban); a mail (reason)');
    expect(printed(question)).toContain('│ Which **colour**?\\u202e');
    expect(printed(doubt).replace(/\s+/g, ' ')).toContain('it will be there twice');
  });
});

describe('Teams', () => {
  const textOf = (card: object) =>
    [...JSON.stringify(card).matchAll(/"TextRun","text":("(?:[^"\\]|\\.)*")/g)]
      .map(([, text]) => JSON.parse(text!))
      .join('\n');
  const rendered = (wait: object, rest: Partial<Card> = {}) => {
    const card = { status: 'pending', mayDecide: true, text: '', input: {}, origins: {}, ...wait, ...rest };
    return renderCard(card as Card, 'https://stellwerk.example.com', plainReader);
  };

  test('flags a value that is not in the document, also on the button', () => {
    const card = rendered(withEvidence);
    expect(textOf(card)).toMatch(
      /A value is not in the document[^]*on page 2[^]*Evidence: not in the document/,
    );
    expect(JSON.stringify(card)).toContain('"title":"Approve anyway"');
  });

  test('speaks the language of its reader', () => {
    const card = { status: 'pending', mayDecide: true, text: '', origins: {}, ...approval } as Card;
    const german = renderCard(card, 'https://stellwerk.example.com', { ...plainReader, language: 'de' });
    expect(textOf(german)).toMatch(
      /Durch Inhalte von außen geprägt: beim Start eingereicht[^]*12,00\n.* \(fest\)/,
    );
    expect(german.actions).toMatchObject([
      { title: 'Freigeben' },
      { title: 'Ablehnen' },
      { title: 'In Stellwerk öffnen' },
    ]);
  });

  test('shows an empty list as None', () => {
    expect(textOf(rendered({ ...approval, input: { problems: [] } }))).toContain('Problems\nNone');
  });

  test('shows the values of an approval as text, with their marks', () => {
    const card = rendered(approval);
    expect(textOf(card)).toContain(
      'IBAN\nShaped by outside content: sent in at the start\nDE02 <b>1203</b>\\u202e',
    );
    expect(textOf(card)).toContain('Amount\n12.00\nAccount (fixed)\n4711\nOffer\noffer.pdf');
    expect(card.actions).toMatchObject([
      { verb: 'approve', data: { card: 'apr_1' } },
      { verb: 'reject' },
      { url: 'https://stellwerk.example.com/inbox/apr_1' },
    ]);
    expect(rendered(approval, { mayDecide: false }).actions).toEqual([]);
  });

  test('has a box for the answer to a question, and then shows who gave which', () => {
    expect(rendered(question).body?.at(-1)).toMatchObject({ type: 'Input.Text', id: 'answer' });
    const outcome = { status: 'answered', by: 'a@example.com', answer: 'Blue' } as const;
    expect(textOf(rendered(question, { status: 'answered', mayDecide: false, outcome }))).toMatch(
      /Answered by a@example.com\nWhich \*\*colour\*\*\?\\u202e\nAnswer\nBlue$/,
    );
  });

  test('shows a write in doubt, and leaves its settling to the app', () => {
    const card = renderInterruptedReply('run_1', doubt, 'https://stellwerk.example.com', plainReader);
    expect(textOf(card)).toMatch(/Did this arrive\?[^]*Order \(ERP\)[^]*Item\nToner/);
    expect(card.actions).toMatchObject([{ url: 'https://stellwerk.example.com/runs/run_1' }]);
  });
});
