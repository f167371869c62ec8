import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { compileIntegration, contractsOf } from '../../compiler/integration.ts';
import { propertyNames } from '../../compiler/json-schema/navigate.ts';
import { catalogPage } from '../../scripts/catalog/page.ts';
import { catalogWith } from '../../tools/catalog.ts';
import { compileInEnglish, erp, lines, valueOf } from '../compiler/support.ts';

const catalog = catalogWith(contractsOf(valueOf(compileIntegration(erp))));
const destinations = [...catalog.values()].flatMap((tool) =>
  tool.destinations.map((destination) => [tool.name, destination] as const),
);
const onDeal = { type: 'integration', event: 'pipedrive.deal_changed' };
const manual = { type: 'manual' };

function exposures(trigger: object, ...steps: object[]): string[] {
  const { problems } = compileInEnglish({ key: 'test', trigger, steps }, catalog);
  return lines(problems).filter((line) => line.includes('external content'));
}

test('docs/catalog.md is what "npm run catalog" writes', () => {
  expect(readFileSync('docs/catalog.md', 'utf8')).toBe(catalogPage());
});

test.each(destinations)('an event cannot choose where an unapproved %s goes by "%s"', (tool, name) => {
  const { input } = catalog.get(tool)!;
  expect(propertyNames(input, input)).toContain(name.split('.')[0]);
  const write = (rest: object) =>
    exposures(onDeal, { id: 'a', kind: 'action', tool, input: { [name]: '{{ event.title }}' }, ...rest });
  const refusal = [expect.stringContaining(`(the trigger's event) can reach the destination "${name}"`)];
  expect(write({ approval: false })).toEqual(refusal);
  expect(write({ approval: { when: { field: 'event.value', op: 'gt', value: 100 } } })).toEqual(refusal);
  expect([write({}), write({ approval: false, allowExternal: true })]).toEqual([[], []]);
});

test('a parameter that names a recipient is a destination of every built-in write that has it', () => {
  const unguarded = [...catalog.values()].flatMap(({ name, input, readOnly, destinations }) =>
    propertyNames(input, input)
      .filter(
        (key) => !readOnly && /^(to|cc|bcc|channel|url|attendees)$/.test(key) && !destinations.includes(key),
      )
      .map((key) => `${name} ${key}`),
  );
  expect(unguarded).toEqual([]);
});

test("a service's answer is a stranger's content, also after a further step", () => {
  const find = { id: 'a', kind: 'action', tool: 'pipedrive.get_person', input: { id: 1 } };
  const steps = (input: object) => [
    { ...find, fills: { person: '{{ result }}' }, next: 'b' },
    { id: 'b', kind: 'set', fills: { address: '{{ person.emails[0].value }}' }, next: 'c' },
    { id: 'c', kind: 'action', tool: 'erp.mail', input, approval: false },
  ];
  expect(exposures(manual, ...steps({ to: '{{ address }}' }))).toEqual([
    expect.stringContaining('steps[2].input.to: external content (the result of pipedrive.get_person)'),
  ]);
  expect(exposures(manual, ...steps({ to: 'sales@example.com', text: '{{ address }}' }))).toEqual([]);
});

test('a model that has read an event chooses no destination unasked', () => {
  const agent = (fixed: object) => ({
    id: 'a',
    kind: 'agent',
    instruction: 'Tidy up.',
    reads: ['event'],
    tools: [{ tool: 'pipedrive.update_deal', approval: false, fixed }],
  });
  expect(exposures(onDeal, agent({}))).toEqual([expect.stringContaining('put "id" in "fixed"')]);
  expect(exposures(onDeal, agent({ id: '{{ event.id }}' }))).toHaveLength(1);
  expect(exposures(onDeal, agent({ id: 7 }))).toEqual([]);
});

test.each([
  [{ event: 'pipedrive.deal_change' }, 'Did you mean "pipedrive.deal_changed"?'],
  [{ input: { stage: 1 } }, 'stage_id'],
  [{ input: { status: '{{ wanted }}' } }, 'cannot be a template'],
])('an integration trigger with %j is refused with the cause', (changes, cause) => {
  const steps = [{ id: 'a', kind: 'output', value: 'Seen' }];
  const { problems } = compileInEnglish({ key: 'test', trigger: { ...onDeal, ...changes }, steps }, catalog);
  expect(lines(problems).join('\n')).toContain(cause);
});
