import { expect, test } from '@jest/globals';
import { compileIntegration, contractsOf } from '../../compiler/integration.ts';
import { asksForApproval, matches } from '../../compiler/rules.ts';
import { parseSource } from '../../compiler/source.ts';
import { render } from '../../compiler/templates/render.ts';
import { withoutSecrets } from '../../schemas/secrets.ts';
import { compileInEnglish, compileSteps, lines, problemsOf, scopeOf, valueOf, yaml } from './support.ts';

test('a limit that a template gives as text is compared as the number that it is', () => {
  const over = (amount: number | string, limit: string) =>
    matches({ field: 'amount', op: 'gt', value: '{{ limit }}' }, scopeOf({ amount, limit }));
  expect([over(12_000, '500.00'), over('12000.00', '500,00'), over(9, '10'), over('b', 'a')]).toEqual([
    true,
    true,
    false,
    true,
  ]);
  expect(() => over(12_000, 'ask us')).toThrow('cannot be compared');
});

test('a null leaves no gap in a text', () => {
  const scope = scopeOf({ summary: null, list: [null] });
  for (const template of [
    'Info: {{ summary }}',
    'Info: {{ summary | upcase }}',
    '{% for x in list %}{{ x }}{% endfor %}',
  ]) {
    expect(() => render(template, scope)).toThrow(/(summary|x).* has no value/);
  }
  expect(
    render(
      ['{{ summary }}', 'a{{ summary | default: nil }}b', '{{ summary | upcase | default: "-" }}'],
      scope,
    ),
  ).toEqual([null, 'ab', '-']);
});

test.each([
  ['{ field: input.txet, op: eq, value: x }', 'Did you mean "text"?'],
  ['{ field: kind, op: eq, value: refnud }', 'Did you mean "refund"?'],
  ['{ field: kind, op: ne, value: Sale }', undefined],
])('an approval that asks when %s is reported with: %s', (when, cause) => {
  const { problems, warnings } = compileSteps(
    `[{ id: a, kind: action, tool: erp.mail, input: { to: a@b.de, text: Hi }, approval: { when: ${when} } }]`,
    '{ kind: { type: choice, options: [sale, refund] }, country: { type: text, required: false } }',
  );
  expect(lines([...problems, ...warnings])).toEqual(cause ? [expect.stringContaining(cause)] : []);
});

test('an approval for all but one country is asked when the country is unknown', () => {
  const abroad = { field: 'unread', op: 'ne', value: 'DE' } as const;
  expect(asksForApproval(abroad, scopeOf())).toBe(true);
  expect(asksForApproval({ any: [{ ...abroad, op: 'not_contains' }] }, scopeOf())).toBe(true);
  expect(asksForApproval({ all: [{ field: 'unread', op: 'not_empty' }, abroad] }, scopeOf())).toBe(false);
  expect(asksForApproval({ ...abroad, op: 'eq' }, scopeOf())).toBe(false);
});

const integration = (send: string) =>
  compileIntegration(
    yaml(
      `{ key: chat, baseUrl: "https://example.com", tools: { send: { method: POST, path: /, ${send} } } }`,
    ),
  );

test('a nested destination is fixed by its object, and not by a key with a dot', () => {
  const catalog = new Map(
    contractsOf(valueOf(integration('destinations: [msg.to]'))).map((tool) => [tool.name, tool]),
  );
  const problemsWith = (fixed: object) => {
    const tools = [{ tool: 'chat.send', approval: false, fixed }];
    const steps = [{ id: 'a', kind: 'agent', instruction: 'Go', tools }];
    return lines(compileInEnglish({ key: 'test', trigger: { type: 'manual' }, steps }, catalog).problems);
  };
  expect(problemsWith({ 'msg.to': 'a@example.com' })).toEqual([
    expect.stringContaining('put "msg" in "fixed"'),
  ]);
  expect(problemsWith({ msg: { to: 'a@example.com' } })).toEqual([]);
});

test('a misspelt destination is refused, even where the schema takes any key', () => {
  const misspelt = integration('destinations: [recipent], input: { properties: { recipient: {} } }');
  expect(lines(problemsOf(misspelt))).toEqual([expect.stringContaining('Did you mean "recipient"?')]);
});

test.each(['abc/def+gh"ü=', 'abc\\/def\\u002Bgh\\"\\u00fc\\u003d', 'abc%2Fdef%2bgh%22%C3%BC%3D'])(
  'a secret quoted as %s is replaced',
  (quoted) => {
    expect(withoutSecrets(`Bad token ${quoted}.`, ['abc/def+gh"ü='])).toBe('Bad token [secret].');
  },
);

test.each(['\\'.repeat(60), '\\"'.repeat(60)])(
  'a secret full of backslashes is found, and a near miss ends',
  (start) => {
    const secret = `${start}x`;
    for (const quoted of [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)])
      expect(withoutSecrets(`Bad ${quoted}.`, [secret])).toBe('Bad [secret].');
    const nearMiss = JSON.stringify(start);
    expect(withoutSecrets(nearMiss, [secret])).toBe(nearMiss);
  },
);

test('a secret of digits does not damage a longer number', () => {
  expect(withoutSecrets('{"id":912345678,"key":"12345678"}', ['12345678'])).toBe(
    '{"id":912345678,"key":"[secret]"}',
  );
});

test.each([
  ['```yaml\nkey: a\nname: b\n```', 'Markdown fence'],
  ['{\n  // the key\n  "key": "a"\n}', 'no comment'],
  ['key:\u00a0a\nname: b', 'no-break space'],
])('%j is refused with its cause', (text, cause) => {
  expect(problemsOf(parseSource(text))[0]?.message).toContain(cause);
});
