import { expect, test } from '@jest/globals';
import { happenings, mailOf, sentenceOf, type Message } from '../../domain/notices/messages.ts';
import { readerOf } from '../../domain/workspaces/reader.ts';
import { de, verbatim, type Phrase } from '../../schemas/phrase.ts';
import { waitKinds } from '../../schemas/waits/kinds.ts';
import type { Member } from '../../schemas/workspaces/members.ts';

function message(happening: Phrase, reminder: number, expiresAt?: string): Message {
  const text = sentenceOf(verbatim('einkauf #1'), happening, reminder);
  return { id: 'ntc_1', type: 'approval', text, url: 'LINK', workspace: 'wsp_1', reminder, expiresAt };
}

test('a German mail tells of a reminder and of used-up credit, with the time in the summer time of its reader', async () => {
  const reader = await readerOf({ language: 'de', timezone: 'Europe/Zurich' } as Member);
  const messages = [
    message(waitKinds.approval.notice, 1, '2027-06-30T22:30:00Z'),
    message(happenings.balance, 0),
  ];
  const { subject, text } = mailOf(messages, reader, 'https://stellwerk.example.com');
  expect([de(subject), ...de(text).split('\n\n').slice(0, 2)]).toEqual([
    '2 Läufe brauchen Ihre Aufmerksamkeit',
    'Erinnerung: einkauf #1 wartet auf Ihre Freigabe.\nDie Frist endet am 01.07.2027, 00:30 Uhr MESZ.\nLINK',
    'einkauf #1 ist angehalten, weil das Guthaben aufgebraucht ist. Ein Admin muss es aufladen.\nLINK',
  ]);
});
