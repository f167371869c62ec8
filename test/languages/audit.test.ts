import { expect, test } from '@jest/globals';
import { labelsOfDetails } from '../../schemas/workspaces/audit-labels.ts';

test("an audit entry's details are labelled at any depth, except for the keys that an author chose", () => {
  const details = { number: 7, tool: 'erp.book', input: { number: 'R-1' }, votes: [{ comment: 'Fine' }] };
  expect(labelsOfDetails({ details }, 'de')).toEqual({
    'details.number': 'Nummer des Laufs',
    'details.tool': 'Werkzeug',
    'details.input': 'Eingabe',
    'details.votes': 'Freigaben',
    'details.votes.comment': 'Kommentar',
  });
});

test('the parameters of a built-in tool have the labels that its approval had', () => {
  const details = { tool: 'records.add', input: { table: 'invoices' } };
  expect(labelsOfDetails({ details }, 'de')['details.input.table']).toBe('Tabelle');
});
