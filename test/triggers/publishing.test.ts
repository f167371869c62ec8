import { expect, test } from '@jest/globals';
import { en } from '../../schemas/phrase.ts';
import { describeProblems } from '../../schemas/problems.ts';
import { compile } from '../compiler/support.ts';
import { saying } from './support.ts';

function findings(trigger: object, steps: object[] = saying('done')): string {
  const { problems, warnings } = compile({ key: 'flow', trigger, steps });
  return en(describeProblems([...problems, ...warnings]));
}

const publicForm = { type: 'public_form', fields: { address: { type: 'email' } } };

test.each([
  [{ type: 'schedule', cron: '0 0 8 * * *' }, /^trigger.cron: needs five fields/],
  [{ type: 'schedule', cron: '0 8 * * *', timezone: 'Berlin' }, /^trigger.timezone: must be a time zone/],
  [{ type: 'webhook', dedupe: 'body.id' }, /^trigger.dedupe: is the same for every delivery/],
  [{ type: 'webhook', dedupe: '{{ header.id }}' }, /Did you mean "headers"/],
  [{ type: 'webhook', dedupe: '{{ body.id' }, /^trigger.dedupe: is not a valid template/],
  [{ type: 'webhook', signature: 'gitub' }, /^trigger.signature: must be .*github/],
  [{ type: 'webhook', signature: { header: 'X-Sig', secret: 'abc' } }, /signature.secret: .*"signingSecret"/],
  [{ ...publicForm, privacyUrl: 'javascript:void(0)' }, /^trigger.privacyUrl: must be an address/],
  [{ ...publicForm, fields: { day: { type: 'date', multiline: true } } }, /only to the type text/],
])('%j is refused with the cause', (trigger, cause) => {
  expect(findings(trigger)).toMatch(cause);
});

test('the fields of a schedule and a webhook are known and always filled', () => {
  expect(findings({ type: 'schedule', cron: '@daily' }, saying('{{ scheduled_at }}'))).toBe('');
  expect(findings({ type: 'webhook' }, saying('{{ body.id }} {{ query.page }}'))).toBe('');
});

test.each([
  [{ type: 'webhook' }, '{{ body.to }}', `the webhook's "body"`],
  [{ type: 'webhook' }, '{{ query.to }}', `the webhook's "query"`],
  [publicForm, '{{ address }}', `the public form's "address"`],
])('a stranger cannot choose where an unapproved write goes: %j, %s', (trigger, to, source) => {
  const send = (rest: object) => [{ id: 'send', kind: 'action', tool: 'erp.mail', input: { to }, ...rest }];
  expect(findings(trigger, send({ approval: false }))).toContain(`external content (${source})`);
  expect(findings(trigger, send({}))).toBe('');
  expect(findings(trigger, send({ approval: false, allowExternal: true }))).toBe('');
});
