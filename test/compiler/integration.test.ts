import { expect, test } from '@jest/globals';
import { compileIntegration, contractsOf } from '../../compiler/integration.ts';
import { erp, lines, problemsOf, valueOf, yaml } from './support.ts';

const withTool = (tool: string, more = 'key: erp') =>
  compileIntegration(
    yaml(`
${more}
baseUrl: https://erp.example.com
tools:
  it: { method: POST, ${tool} }
  find: { method: GET, path: "/a/{id}", readOnly: true }`),
  );

test('a contract names its recovery and holds no credentials', () => {
  const contracts = contractsOf(valueOf(compileIntegration(erp)));
  expect(contracts[2]).toMatchObject({
    name: 'erp.create_invoice',
    recovery: 'lookup',
    lookup: { tool: 'erp.find_invoice' },
  });
  expect(contracts[3]).toMatchObject({ recovery: 'ask', external: true, input: { type: 'object' } });
  expect(JSON.stringify(contracts)).not.toContain('secret');
});

test('a path parameter is a required input', () => {
  const [write, read] = contractsOf(valueOf(withTool('path: /a, idempotencyHeader: Key')));
  expect([write!.recovery, write!.input]).toEqual(['repeat', { type: 'object', properties: {} }]);
  expect(read!.input).toEqual({ type: 'object', properties: { id: { type: 'string' } }, required: ['id'] });
});

test.each([
  ['path: "/a/{id"', 'path', 'stray brace'],
  ['path: /a/../b', 'path', '".."'],
  ['path: /a, input: { type: array }', 'input.type', 'must be object'],
  ['path: /a, input: { properties: { a: { type: text } } }', 'input.properties.a.type', '"string"'],
  ['path: /a, input: { properties: { a: number } }', 'input.properties.a', 'must be an object'],
  ['path: /a, input: { properties: { a: { $ref: "#/nowhere" } } }', 'input', 'not a usable JSON Schema'],
  [
    'path: /a, destinations: [too], input: { additionalProperties: false, properties: { to: {} } }',
    'destinations[0]',
    'Did you mean "to"?',
  ],
  ['path: /a, readOnly: true, idempotencyHeader: Key', 'idempotencyHeader', 'readOnly'],
  ['path: /a, lookup: { tool: fnid, found: "{{ result }}" }', 'lookup.tool', 'Did you mean "find"?'],
  ['path: /a, lookup: { tool: it, found: "{{ result }}" }', 'lookup.tool', 'may only read'],
  ['path: /a, lookup: { tool: find, found: "{{ result }}" }', 'lookup.input.id', 'is required'],
  [
    'path: /a, lookup: { tool: find, input: { id: "{{ id }}" }, found: "{{ result }}" }',
    'lookup.input.id',
    '"input."',
  ],
  [
    'path: /a, lookup: { tool: find, input: { id: 1 }, found: result.id }',
    'lookup.found',
    'must depend on the answer',
  ],
])('a tool with %s is refused', (tool, path, message) => {
  expect(problemsOf(withTool(tool))).toEqual([
    { path: `tools.it.${path}`, message: expect.stringContaining(message) },
  ]);
});

test('problems come all at once and never repeat a token', () => {
  expect(
    lines(problemsOf(withTool('path: /a', 'key: records\nauth: { type: bearer, token:s3cret }'))),
  ).toEqual([
    'auth.token: is required',
    'auth.token: needs a colon and a space before its value',
    'key: "records" is the name of built-in tools. Choose another key',
  ]);
});
