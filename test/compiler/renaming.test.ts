import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { withFormerNames } from '../../compiler/renaming/former-names.ts';
import { outlineAlone, renameField, renameItemField } from '../../compiler/renaming/rename.ts';
import { renameInCode, renameInTemplate } from '../../compiler/renaming/texts.ts';
import { parseSource } from '../../compiler/source.ts';
import { referencesIn } from '../../compiler/templates/references.ts';
import { withDraftNames } from '../../domain/rehearsals/renames.ts';
import { Workflow } from '../../schemas/definitions/workflow.ts';
import { isJsonObject, type JsonObject } from '../../schemas/json.ts';
import { differingRuns, type RehearsedRun } from '../../schemas/rehearsals/rehearsal.ts';

const examples = readdirSync('examples')
  .filter((name) => name.endsWith('.yaml'))
  .flatMap((name) => readFileSync(`examples/${name}`, 'utf8').split(/^---\n/m))
  .map((source) => parseSource(source))
  .flatMap((read) => (read.ok && isJsonObject(read.value) && read.value.steps ? [read.value] : []));

function compare(before: object, draft: object) {
  const [former, workflow] = [before, draft].map((each) => Workflow.parse({ key: 'a', ...each }));
  const { plan, renamed } = withFormerNames({ workflow: workflow!, tools: {} }, former!);
  return { former, replayed: plan.workflow, renamed };
}

test("renaming a field of a list's items follows into loops, filters, rules and calls, and nowhere else", () => {
  const workflow = (net: string) => ({
    trigger: {
      type: 'form',
      fields: { net: { type: 'number' }, lines: { type: 'list', items: { [net]: { type: 'number' } } } },
    },
    steps: [
      { id: 'a', kind: 'condition', rules: [{ field: `lines[0].${net}`, op: 'gt', value: 1, next: 'b' }] },
      {
        id: 'b',
        kind: 'call',
        workflow: 'w',
        each: '{{ lines }}',
        input: { net: `{{ item.${net} | plus: net }}` },
      },
      {
        id: 'c',
        kind: 'output',
        value: `net {% for l in lines %}{{ l.${net} }}{{ other.net }}{% endfor %}{{ lines | sort: "${net}" | sum: '${net}' }}{{ lines.first["${net}"] }}`,
      },
    ],
  });
  expect(renameItemField(workflow('net'), 'net', 'amount', ['trigger', 'fields', 'lines'])).toEqual(
    workflow('amount'),
  );
});

describe('renaming a field', () => {
  test.each([
    [
      'net {{ net }} {{ a.net | plus: net }} {{ "net" }} {{ network }}',
      'net {{ sum }} {{ a.net | plus: sum }} {{ "net" }} {{ network }}',
    ],
    [
      '{% if net > 1 %}{{ a[net] }}{{ ["net"].x }}{% endif %}',
      '{% if sum > 1 %}{{ a[sum] }}{{ ["sum"].x }}{% endif %}',
    ],
    ['{% for net in net %}{{ net }}{% endfor %}', '{% for net in sum %}{{ net }}{% endfor %}'],
    ['{{ a | where_exp: "x", "x.net > net" }}', '{{ a | where_exp: "x", "x.net > sum" }}'],
    ['{% liquid\nassign b = net\necho net %}', '{% liquid\nassign b = sum\necho sum %}'],
    ['{% raw %}{{ net }}{% endraw %}', '{% raw %}{{ net }}{% endraw %}'],
    ['{% for sum in a %}{{ net }}{% endfor %}', '{% for sum in a %}{{ net }}{% endfor %}'],
  ])('in the template %j', (before, after) => {
    expect(renameInTemplate(before, 'net', 'sum')).toBe(after);
  });

  test.each([
    ['return { net, b: a.net + net } // net', true, false, 'return { net: sum, b: a.net + sum } // net'],
    [
      'const net = 1; return a ? { net } : { "net": 2 }',
      false,
      true,
      'const net = 1; return a ? { sum: net } : { sum: 2 }',
    ],
    ['return { net }', true, true, 'return { sum }'],
    ['const sum = 1; return { b: net + sum }', true, false, 'const sum = 1; return { b: net + sum }'],
  ])('in the code %j', (before, isRead, isFilled, after) => {
    expect(renameInCode(before, 'net', 'sum', { isRead, isFilled })).toBe(after);
  });

  test('leaves no use of any field of any example behind, and a rehearsal finds the former name', () => {
    for (const example of examples)
      for (const [name, [fill]] of outlineAlone(example).fields) {
        if (fill!.path.length === 1) continue;
        const draft = renameField(example, name, 'fresh');
        const { fields, steps } = outlineAlone(draft);
        const used = steps.flatMap(({ named, templates }) => [
          ...named,
          ...templates.flatMap(({ value }) => referencesIn(value)),
        ]);
        expect([...fields.keys(), ...used.map((each) => each.name)]).not.toContain(name);
        const { former, replayed, renamed } = compare(example, draft);
        expect(renamed).toEqual([{ type: 'field', from: name, to: 'fresh' }]);
        expect(replayed).toEqual(former);
      }
  });

  test('in one of two steps that fill it leaves the other, and the uses', () => {
    const filling = (second: string): JsonObject => ({
      steps: [
        { id: 'a', kind: 'set', fills: { net: 1 } },
        { id: 'b', kind: 'set', fills: { [second]: '{{ net }}' } },
      ],
    });
    expect(renameField(filling('net'), 'net', 'sum', ['steps', 1, 'fills', 'net'])).toEqual(filling('sum'));
  });
});

describe('a rehearsal', () => {
  const booking = ({
    field = 'net',
    type = 'number',
    first = 'book',
    last = 'done',
    key = 'amount',
    tool = 'erp.book',
  } = {}) => ({
    trigger: { type: 'form', fields: { [field]: { type } } },
    steps: [
      { id: first, kind: 'action', tool, input: { [key]: `{{ ${field} }}` }, next: last },
      { id: last, kind: 'output', value: 1 },
    ],
  });

  test('replays steps and fields that were renamed together under their former names', () => {
    const { former, replayed, renamed } = compare(
      booking(),
      booking({ field: 'sum', first: 'a', last: 'b' }),
    );
    expect([replayed, renamed.map(({ to }) => to)]).toEqual([former, ['a', 'b', 'sum']]);
    const changes = withDraftNames(
      [
        { type: 'field', effect: 'changed', name: 'net', values: [] },
        {
          type: 'path',
          effect: 'changed',
          values: [{ path: '', before: ['book (failed)'], after: ['done'] }],
        },
      ],
      renamed,
    );
    expect(changes).toMatchObject([{ name: 'sum' }, { values: [{ before: ['a (failed)'], after: ['b'] }] }]);
  });

  test.each([
    { field: 'sum', type: 'text' },
    { field: 'sum', key: 'note' },
    { first: 'pay', tool: 'erp.pay' },
  ])('takes what has another type, use or tool for new: %j', (change) =>
    expect(compare(booking(), booking(change)).renamed).toEqual([]),
  );

  test.each([
    ['const net = 1; return { sum: net }', ['sum']],
    ['const result = { net: 1 }; return result', []],
    ['const sum = 1; return { net: sum }', []],
  ])('takes the field that %j fills for renamed only if the code has followed', (code, names) => {
    const computing = (field: string, text: string) => ({
      trigger: { type: 'manual' },
      steps: [
        { id: 'a', kind: 'code', code: text, fills: { [field]: { type: 'number' } }, next: 'b' },
        { id: 'b', kind: 'output', value: `{{ ${field} }}` },
      ],
    });
    const { renamed } = compare(computing('net', 'return { net: 1 }'), computing('sum', code));
    expect(renamed.map(({ to }) => to)).toEqual(names);
  });

  test('lists the runs with changed writes first', () => {
    const item = (verdict: string, type?: string) =>
      ({ verdict, changes: type ? [{ type }] : [] }) as RehearsedRun;
    const items = [item('same'), item('incomplete'), item('changed', 'field'), item('changed', 'write')];
    expect(differingRuns(items)).toEqual(items.slice(1).reverse());
  });
});
