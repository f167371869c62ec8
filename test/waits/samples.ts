import type { InboxItem, InterruptionReason } from '../../schemas/runs/waits.ts';

const place = {
  run: 'run_1',
  workflow: 'invoice',
  number: 17,
  step: 'book',
  since: '2027-01-04T08:00:00.000Z',
};
const write = { tool: 'erp.order', input: { item: 'Toner' }, sentAt: '2027-01-04T08:00:00.000Z' };

export const needs = [{ name: 'result.lines[0].id', path: ['lines', 0, 'id'] }];
export const file = { id: 'fil_1', name: 'offer.pdf', type: 'application/pdf', size: 3 };

export const approval = {
  ...place,
  id: 'apr_1',
  type: 'approval',
  tool: 'erp.order',
  input: { iban: 'DE02 <b>1203</b>\u202e', amount: 12, account: '4711', offer: file },
  fixed: ['account'],
  origins: { iban: ['trigger'], amount: [] },
  show: {
    reason: { value: 'Out of paper', external: true, origins: ['mail.read'] },
    due: { noValue: 'Not stated' },
  },
  expiresAt: '2027-01-05T08:00:00.000Z',
  count: 1,
  approvedBy: [],
} satisfies InboxItem;

export const question = {
  ...place,
  id: 'qst_1',
  type: 'question',
  text: 'Which **colour**?\u202e',
} satisfies InboxItem;

export function interruption(reason: InterruptionReason, rest: object = {}) {
  return { ...place, id: 'int_1', type: 'interruption', reason, message: 'It said <no>.', ...rest } as const;
}

export const doubt = interruption('outcome_unknown', { write, needs });
export const neededResult = interruption('result_needed', { written: write, needs });
