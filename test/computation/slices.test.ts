import { expect, jest, test } from '@jest/globals';
import { tryOnMainThread } from '../../domain/computation/main-thread.ts';
import type { ArgumentsOf, TaskName } from '../../domain/computation/tasks.ts';
import type { Json, JsonObject } from '../../schemas/json.ts';
import { scopeOf } from '../compiler/support.ts';

// The clock stands still, so that the estimates alone decide, however busy the machine is.
jest.spyOn(performance, 'now').mockReturnValue(0);

type Task = [name: TaskName, args: ArgumentsOf<TaskName>];

const scope = scopeOf({
  list: Array(2000).fill(1),
  text: 'x'.repeat(15_000),
  large: 'x'.repeat(5_000_000),
});
const rendering = (template: Json): Task => ['render', [template, scope]];
const checking = (schema: JsonObject, value: Json, rest: JsonObject = {}): Task => [
  'checkToolInput',
  [{ properties: { value: schema }, ...rest }, { value }],
];
const attempt = ([name, args]: Task) => tryOnMainThread('workspace', name, args);

const evil = '^([a-zA-Z0-9_.-]+)*@[a-z]+\\.[a-z]+$';
const doubling = Object.fromEntries(
  Array.from({ length: 40 }, (_, level) => {
    const next = { $ref: `#/$defs/d${level + 1}` };
    return [`d${level}`, level === 39 ? { type: 'number' } : { oneOf: [next, next] }];
  }),
);

test.each<[string, Task]>([
  ['nested loops', rendering('{% for a in list %}{% for b in list %}{% endfor %}{% endfor %}')],
  ['a long range', rendering('{% for a in (1..900000) limit: 1 %}{% endfor %}')],
  ['one filter on a large text', rendering('{{ large | split: "" }}')],
  ['one filter that multiplies', rendering('{{ text | replace: "x", text }}')],
  ['nested expressions', rendering(`{{ list | where_exp: "a", "list | has_exp: 'b', 'b == 2'" }}`)],
  [
    'a list that doubles',
    rendering('{% for i in (1..60) %}{% assign list = list | push: list %}{% endfor %}'),
  ],
  ['a huge template', rendering('{{ list }}'.repeat(50_000))],
  ['a rule on a large text', ['asksForApproval', [{ field: 'large', op: 'contains', value: 'y' }, scope]]],
  ['a pattern that backtracks', checking({ pattern: evil }, 'a'.repeat(50))],
  ['such a pattern for keys', checking({ patternProperties: { [evil]: {} } }, { ['a'.repeat(50)]: 1 })],
  [
    'unique objects',
    checking(
      { uniqueItems: true },
      Array.from({ length: 50_000 }, (_, id) => ({ id })),
    ),
  ],
  ['references that double', checking({ $ref: '#/$defs/d0' }, 'x', { $defs: doubling })],
  ['a large definition', ['parseSource', [`[${'1,'.repeat(100_000)}]`]]],
])('the main thread gives up on %s', async (_name, task) => {
  expect(await attempt(task)).toBeUndefined();
});

test('an ordinary template is rendered in place, and fails there too', async () => {
  expect(await attempt(rendering('{% for a in list limit: 3 %}{{ a | plus: 1 }}{% endfor %}'))).toEqual({
    value: '222',
  });
  expect((await attempt(rendering('{{ large }}')))?.value).toHaveLength(5_000_000);
  await expect(attempt(rendering('{{ absent }}'))).rejects.toThrow('"absent" has no value');
});

test('an abandoned attempt is not remembered as a problem of the template', async () => {
  const template = '{{ list.size | plus: 0 }}';
  await attempt(rendering([...Array(5000).fill('{{ list.size }}'), template]));
  expect(await attempt(rendering(template))).toEqual({ value: 2000 });
});
