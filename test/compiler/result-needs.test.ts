import { expect, test } from '@jest/globals';
import { resultFillsOf } from '../../compiler/result-needs.ts';
import type { ToolContract } from '../../schemas/definitions/tools.ts';
import { Workflow } from '../../schemas/definitions/workflow.ts';

const output = (value: string, id = 'after') => ({ id, kind: 'output', value });
const action = (tool: string) => ({ id: 'end', kind: 'action', tool });
const rule = (test: object, next: string, otherwise?: string) => ({
  id: 'after',
  kind: 'condition',
  rules: [{ field: 'booking', ...test, next }],
  otherwise,
});

function fillsOf(template: string, ...later: object[]) {
  const fills = { booking: template, plain: 'text' };
  const steps = [{ id: 'order', kind: 'action', tool: 'erp.order', fills, next: 'after' }, ...later];
  const workflow = Workflow.parse({ key: 'orders', trigger: { type: 'manual' }, steps });
  return resultFillsOf({ workflow, tools: { 'erp.find': { readOnly: true } as ToolContract } }, 'order');
}

test.each([
  ['a template reads it', true, [output('{{ booking }}')]],
  ['a rule compares it', true, [rule({ op: 'eq', value: 'B-1' }, 'end'), output('Done', 'end')]],
  [
    'it is read where a rule found it empty',
    true,
    [rule({ op: 'empty' }, 'end'), output('{{ booking }}', 'end')],
  ],
  ['nothing reads it', false, [output('Done')]],
  ['its reader has a default', false, [output('{{ booking | default: "none" }}')]],
  ['a rule guards its reader', false, [rule({ op: 'not_empty' }, 'end'), output('{{ booking }}', 'end')]],
  [
    'another step fills it first',
    false,
    [{ id: 'after', kind: 'set', fills: { booking: 'B-1' }, next: 'end' }, output('{{ booking }}', 'end')],
  ],
])('where %s, the need for a value of the result is %s', (_case, isNeeded, later) => {
  expect(fillsOf('{{ result.id }}', ...later)).toMatchObject([{ name: 'booking', isNeeded }]);
});

test.each([
  ['a write follows where a rule found it empty', true, [rule({ op: 'empty' }, 'end'), action('erp.order')]],
  [
    'a workflow is called where a rule found it empty',
    true,
    [rule({ op: 'empty' }, 'end'), { id: 'end', kind: 'call', workflow: 'other' }],
  ],
  [
    'only a read follows where a rule found it empty',
    false,
    [rule({ op: 'empty' }, 'end'), action('erp.find')],
  ],
  [
    'a write follows only where it has a value',
    false,
    [rule({ op: 'not_empty' }, 'end'), action('erp.order')],
  ],
  [
    'a write follows where a rule found a copy of it empty',
    true,
    [
      { id: 'after', kind: 'set', fills: { copy: '{{ booking | default: "" }}' }, next: 'check' },
      { ...rule({ field: 'copy', op: 'empty' }, 'end'), id: 'check' },
      action('erp.order'),
    ],
  ],
  ['a write follows without a rule', false, [{ ...action('erp.order'), id: 'after' }]],
])('where %s, that it decides on a fallback is %s', (_case, decidesFallback, later) => {
  expect(fillsOf('{{ result.id }}', ...later)).toMatchObject([{ decidesFallback }]);
});

test('a fill with a default needs nothing', () => {
  expect(fillsOf('{{ result.id | default: 0 }}', output('{{ booking }}'))).toMatchObject([
    { isNeeded: false },
  ]);
});

test.each([
  ['{{ result }}', [[]]],
  ['{{ result.data[0]["order no"] }}-{{ input.year }}', [['data', 0, 'order no']]],
  ['{% for line in result.lines %}{{ line.id }}{% endfor %}', [['lines']]],
  ['{{ result.ids[input.year] }}', [['ids']]],
])('%s reads %j of the result', (template, paths) => {
  expect(fillsOf(template, output('{{ booking }}'))[0]?.paths).toEqual(paths);
});
