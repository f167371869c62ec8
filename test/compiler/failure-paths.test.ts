import { expect, test } from '@jest/globals';
import { compileSteps, lines } from './support.ts';

const book = (more: string) =>
  `{ id: book, kind: action, tool: erp.create_invoice, input: { amount: 1 }, fills: { booking: "{{ result.id }}" }, ${more} }`;
const withPath = (tell: string, more = '') =>
  compileSteps(`[${book(`${more} onFailure: { next: tell }`)}, { id: tell, ${tell} }]`);

test('a path for failures must lead to a step', () => {
  expect(lines(compileSteps(`[${book('onFailure: { next: nowhere }')}]`).problems)).toEqual([
    expect.stringMatching(/^steps\[0\].onFailure.next: "nowhere" is an unknown step/),
  ]);
  expect(lines(compileSteps(`[${book('onFailure: tell')}]`).problems)).toEqual([
    'steps[0].onFailure: must be fail, continue, or an object',
  ]);
});

test('failure is known only with such a path, and has a step and a message', () => {
  expect(withPath('kind: output, value: "{{ failure.message }}"')).toMatchObject({
    problems: [],
    warnings: [],
  });
  expect(lines(withPath('kind: output, value: "{{ failure.mesage }}"').problems).join()).toContain(
    '"message"',
  );
  expect(lines(compileSteps('[{ id: a, kind: output, value: "{{ failure }}" }]').problems).join()).toContain(
    'onFailure.next',
  );
});

test('publishing warns of the fields that the failed step leaves empty, and of failure on the other path', () => {
  expect(lines(withPath('kind: output, value: "{{ booking }}"').warnings).join()).toContain(
    '"booking" can be',
  );
  expect(
    lines(withPath('kind: output, value: "{{ failure.step }}"', 'next: tell,').warnings).join(),
  ).toContain('"failure" can be');
});

test('the message of a failure cannot choose where an unapproved write goes', () => {
  const mail = 'kind: action, tool: erp.mail, approval: false, input: { to: "{{ failure.message }}" }';
  expect(lines(withPath(mail).problems).join()).toContain('external content (the failure of "book")');
});
