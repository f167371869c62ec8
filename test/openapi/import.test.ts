import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { compileIntegration, contractsOf } from '../../compiler/integration.ts';
import { importOperations } from '../../compiler/openapi/import.ts';
import { listOperations } from '../../compiler/openapi/list.ts';
import { readSpecification } from '../../compiler/openapi/specification.ts';
import { checkToolInput } from '../../compiler/tool-input.ts';
import { compileWorkflow } from '../../compiler/workflow.ts';
import type { Checked } from '../../schemas/check.ts';
import { ImportOptions } from '../../schemas/definitions/openapi.ts';
import type { HttpEndpoint } from '../../schemas/definitions/tools.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { describeProblems } from '../../schemas/problems.ts';
import { encodeInput } from '../../tools/http/encoding.ts';
import { worded } from '../support/languages.ts';

function valueOf<T>(checked: Checked<T>): T {
  if (!checked.ok) throw new Error(worded(describeProblems(checked.problems)));
  return worded(checked.value);
}

const read = (rest: object) =>
  valueOf(
    readSpecification(
      JSON.stringify({ openapi: '3.0.3', servers: [{ url: 'https://shop.example/v1/' }], ...rest }),
    ),
  );
const imported = (rest: object, options: object = { all: true }) =>
  valueOf(importOperations(read(rest), ImportOptions.parse({ key: 'shop', ...options })));

const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });
const text = { type: 'string' };
const texts = { type: 'array', items: text };
const body = (schema: object, type = 'application/json', encoding?: object) => ({
  requestBody: { required: true, content: { [type]: { schema, encoding } } },
});
const pdf = { id: 'file_1', name: 'März.pdf', type: 'application/pdf', size: 4 };

/** Imports one operation, and shows the request that an input leads to. */
function toolFor(request: string, operation: object, schemas: object = {}, openapi = '3.0.3') {
  const [method = '', path = ''] = request.split(' ');
  const { integration, notes } = imported({
    openapi,
    paths: { [path]: { [method.toLowerCase()]: operation } },
    components: { schemas },
  });
  const [tool] = contractsOf(valueOf(compileIntegration(integration)));
  const check = (input: JsonObject) => checkToolInput(tool!.input, input);
  return {
    ...tool!,
    notes: notes.flatMap(({ operation, message }) => (operation ? message : [])),
    problems: (input: JsonObject) => {
      const checked = check(input);
      return checked.ok ? '' : worded(describeProblems(checked.problems));
    },
    async request(input: JsonObject) {
      const openFile = async (value: unknown) =>
        (value as JsonObject).id === pdf.id ? { ...pdf, bytes: Buffer.from('%PDF') } : undefined;
      const { url, headers, body } = await encodeInput(
        tool!.endpoint as HttpEndpoint,
        valueOf(check(input)),
        openFile,
      );
      return {
        url: decodeURIComponent(url.pathname + url.search),
        headers,
        type: body?.type,
        body: body?.bytes.toString(),
      };
    },
  };
}

describe('reading', () => {
  test('YAML with anchors, a bare version number and numbered answers is read', () => {
    const yaml =
      'openapi: 3.1\ninfo: { title: Shop }\npaths:\n  /a:\n    get: &op\n      responses: { 200: {} }\n    head: *op\n';
    expect(worded(listOperations(valueOf(readSpecification(yaml))))).toMatchObject({
      title: 'Shop',
      operations: [{ name: 'get_a' }, { name: 'head_a', unsupported: 'a tool cannot use HEAD' }],
    });
  });

  test.each([
    ['swagger: "2.0"', 'This is Swagger'],
    ['openapi: 3.10.0', 'must be 3.0 or 3.1'],
    ['key: erp', 'no OpenAPI specification'],
    ['{"openapi": "3.0.0",', 'not valid JSON'],
    ['', 'empty'],
  ])('%j is refused with its cause', (source, cause) => {
    expect(() => valueOf(readSpecification(source))).toThrow(cause);
  });
});

test('no outside value reaches an unapproved write until its destinations have been narrowed', () => {
  const operation = body({ properties: { recipient: text, note: text } });
  const tool = toolFor('POST /payments', operation);
  const problems = (destinations: string[]) => {
    const input = { recipient: 'DE02', note: '{{ body.note }}' };
    const steps = [{ id: 'pay', kind: 'action', tool: tool.name, input, approval: false }];
    const catalog = new Map([[tool.name, { ...tool, destinations }]]);
    return worded(
      describeProblems(
        compileWorkflow({ key: 'pay', trigger: { type: 'webhook' }, steps }, catalog).problems,
      ),
    );
  };
  expect(problems(tool.destinations)).toMatch(/destination "note".*name the tool's destinations/);
  expect(problems(['recipient'])).toBe('');
});

describe('requests', () => {
  test('path, query, header and body each get theirs, also where they share a name', async () => {
    const tool = toolFor('PUT /orders/{id}', {
      parameters: [
        { name: 'id', in: 'path', required: true, schema: { type: 'integer' } },
        { name: 'id', in: 'query', schema: text },
        { name: 'If-Match', in: 'header', schema: text },
        { name: 'Content-Type', in: 'header', required: true, schema: text },
      ],
      ...body({ properties: { id: text, total: { type: 'integer' } } }, 'application/merge-patch+json'),
    });
    expect(
      await tool.request({
        path_id: '7',
        query_id: 'q',
        'If-Match': '"v1"',
        id: 'b',
        total: 12345678901234567890n,
      }),
    ).toEqual({
      url: '/v1/orders/7?id=q',
      headers: { 'If-Match': '"v1"' },
      type: 'application/merge-patch+json',
      body: '{"id":"b","total":12345678901234567890}',
    });
    expect(tool.readOnly).toBe(false);
    await expect(tool.request({ path_id: 7, 'If-Match': 'a\r\nHost: b' })).rejects.toThrow(
      'one line of ASCII',
    );
  });

  test('lists and objects in a query follow their style', async () => {
    const query = (name: string, schema: object, rest = {}) => ({ name, in: 'query', schema, ...rest });
    const tool = toolFor('GET /find/{ids}', {
      parameters: [
        { name: 'ids', in: 'path', schema: texts },
        query('each', texts),
        query('comma', texts, { explode: false }),
        query('pipe', texts, { style: 'pipeDelimited' }),
        query('deep', { type: 'object' }, { style: 'deepObject' }),
        query('paging', { properties: { page: { type: 'integer' } } }),
        { name: 'json', in: 'query', content: { 'application/json': { schema: texts } } },
      ],
    });
    const two = ['a', 'b'];
    const { url } = await tool.request({
      ids: two,
      each: two,
      comma: two,
      pipe: two,
      deep: { at: { gt: 1 } },
      page: 2,
      json: two,
    });
    expect(url).toBe('/v1/find/a,b?each=a&each=b&comma=a,b&pipe=a|b&deep[at][gt]=1&page=2&json=["a","b"]');
    expect(tool.readOnly).toBe(true);
    await expect(tool.request({ ids: two, comma: ['Smith, Ann'] })).rejects.toThrow('holds a comma');
  });

  test.each([
    ['POST', body(texts), ['a'], 'application/json', '["a"]'],
    ['DELETE', body({ properties: { ids: texts } }), { ids: ['a'] }, 'application/json', '{"ids":["a"]}'],
    ['POST', body(text, 'text/csv'), 'a;b', 'text/csv', 'a;b'],
    ['PUT', body({ type: 'string', format: 'binary' }, '*/*'), pdf, 'application/pdf', '%PDF'],
    ['POST', {}, undefined, undefined, undefined],
  ])('%s sends body number %# whole, beside its query', async (method, rest, value, type, sent) => {
    const tool = toolFor(`${method} /x`, {
      parameters: [{ name: 'dry', in: 'query', schema: text }],
      ...rest,
    });
    expect(await tool.request({ dry: '1', ...(value && { body: value }) })).toEqual({
      url: '/v1/x?dry=1',
      headers: {},
      type,
      body: sent,
    });
  });

  test('a DELETE sends the fields of its form in the body, each in its style', async () => {
    const fields = { properties: { why: { type: 'object' }, now: { type: 'boolean' } } };
    const tool = toolFor('DELETE /x', {
      parameters: [{ name: 'dry', in: 'query', schema: text }],
      ...body(fields, 'application/x-www-form-urlencoded', { why: { style: 'deepObject' } }),
    });
    expect(await tool.request({ dry: '1', why: { text: 'moved' }, now: true })).toMatchObject({
      url: '/v1/x?dry=1',
      body: 'why%5Btext%5D=moved&now=true',
    });
    expect((await tool.request({})).body).toBeUndefined();
  });

  test('a form nests with brackets, and multipart carries a file', async () => {
    const fields = { properties: { name: text, meta: { type: 'object' } }, additionalProperties: true };
    const form = toolFor(
      'POST /x',
      body(fields, 'application/x-www-form-urlencoded', { meta: { style: 'deepObject' } }),
    );
    expect((await form.request({ name: 'A & B', meta: { k: 'v' } })).body).toBe('name=A+%26+B&meta%5Bk%5D=v');
    await expect(form.request({ meta: { k: 'v' }, 'meta[k]': 'w' })).rejects.toThrow('both set "meta[k]"');

    const upload = toolFor(
      'POST /x',
      body({ properties: { scan: { type: 'string', format: 'binary' } } }, 'multipart/form-data'),
    );
    expect((await upload.request({ scan: pdf })).body).toContain(
      'name="scan"; filename="März.pdf"\r\nContent-Type: application/pdf\r\n\r\n%PDF',
    );
  });
});

describe('schemas', () => {
  test('allOf is merged, and what only the service fills is neither asked for nor taken', () => {
    const tool = toolFor(
      'POST /x',
      body({ allOf: [ref('Base'), { required: ['name'], properties: { name: text, parent: ref('Sub') } }] }),
      {
        Base: { required: ['id'], properties: { id: ref('Id') } },
        Id: { type: 'string', readOnly: true },
        Sub: {
          allOf: [{ $ref: '#/components/schemas/a~1b%20c' }, { properties: { at: { readOnly: true } } }],
        },
        'a/b c': { required: ['at', 'kind'], properties: { at: text, kind: text } },
      },
    );
    expect(tool.problems({ name: 'a', parent: { kind: 'k' } })).toBe('');
    expect(tool.problems({ id: '1', parent: {} })).toMatch(
      /name: is required.*id: is not a known.*parent.kind: is required/,
    );
  });

  test('nullable, exclusive bounds and overlapping alternatives take what the service takes', () => {
    const properties = {
      state: { type: 'string', enum: ['open'], nullable: true },
      owner: { allOf: [ref('Owner')], nullable: true },
      amount: { type: 'number', minimum: 0, exclusiveMinimum: true },
      pet: { oneOf: [{ properties: { bark: text } }, { properties: { purr: text } }] },
      nullable: text,
    };
    const tool = toolFor('POST /x', body({ properties }), { Owner: { type: 'object' } });
    expect(tool.problems({ state: null, owner: null, amount: 0.1, pet: { bark: 'x' }, nullable: 'x' })).toBe(
      '',
    );
    expect(tool.problems({ state: 'shut', owner: 5, amount: 0 })).toMatch(/state: .*owner: .*amount: /);
  });

  test('closed parts of one object take the properties of the others, and a bound in quotes counts', () => {
    const closed = (properties: object) => ({ type: 'object', properties, additionalProperties: false });
    const properties = {
      dog: { allOf: [ref('Pet')], ...closed({ bark: text }) },
      any: { oneOf: [ref('Pet')], additionalProperties: false },
      pet: { allOf: [ref('Pet')], description: 'Nothing but a pet' },
    };
    const tool = toolFor('POST /x', body({ properties }), {
      Pet: closed({ age: { type: 'integer', maximum: '40' } }),
    });
    expect(tool.problems({ dog: { age: 3, bark: 'loud' }, any: { age: 3 }, pet: { age: 3 } })).toBe('');
    expect(tool.problems({ dog: { age: 41 }, pet: { bark: 'loud' } })).toMatch(
      /dog.age: .*pet.bark: is not a known/,
    );
  });

  test('what stands beside a $ref counts in 3.1 only', () => {
    const problems = (version: string) =>
      toolFor(
        'POST /x',
        body({ properties: { code: { ...ref('Code'), maxLength: 1 } } }),
        { Code: text },
        version,
      ).problems({ code: 'ab' });
    expect([problems('3.0.3'), problems('3.1.0')]).toEqual(['', expect.stringContaining('code: must')]);
  });

  test('a schema that holds itself is checked at every depth', () => {
    const tool = toolFor('POST /x', body(ref('Node')), {
      Node: { properties: { size: { type: 'integer' }, children: { items: ref('Node') } } },
    });
    expect(tool.problems({ children: [{ children: [{ size: 'big' }] }] })).toContain(
      'children[0].children[0].size: must be a whole number',
    );
  });

  test('what cannot be checked is named', () => {
    const properties = {
      a: { $ref: 'other.yaml#/A' },
      b: ref('Gone'),
      c: ref('Loop'),
      d: { type: 'string', pattern: '\\A\\d+\\z' },
    };
    const tool = toolFor('POST /x', body({ properties }), { Loop: { allOf: [ref('Loop')] } });
    expect(tool.problems({ a: 1, b: 1, c: 1, d: '12' })).toBe('');
    expect(tool.notes.join('\n')).toMatch(
      /other files are not read\n.*not in the file\n.*made of itself\n.*"pattern"/,
    );
  });

  test('references that double at each of 2,000 levels give a tool of bounded size', () => {
    const level = (index: number) => ({
      properties: { left: ref(`S${index + 1}`), right: ref(`S${index + 1}`) },
    });
    const schemas = Object.fromEntries(
      Array.from({ length: 2000 }, (_, index) => [`S${index}`, level(index)]),
    );
    const tool = toolFor('POST /x', body(ref('S0')), schemas);
    expect(JSON.stringify(tool.input).length).toBeLessThan(150_000);
    expect(tool.notes.join()).toContain('deepest parts');
    expect(tool.problems({ left: { right: {} } })).toBe('');
  });
});

describe('the integration', () => {
  const get = (operationId: string, rest = {}) => ({ get: { operationId, ...rest } });

  test('names are distinct whatever is picked, and a pick is taken as people type it', () => {
    const paths = {
      '/a': get('getUser'),
      '/b': get('get-user', { tags: ['Old Things'] }),
      '/c': get('Größe/ändern'),
    };
    const names = (options: object) => Object.keys(imported({ paths }, options).integration.tools);
    expect(names({ all: true })).toEqual(['get_user', 'get_user_2', 'grosse_andern']);
    for (const options of [{ operation: ' get  /b' }, { operation: 'Get-User' }, { tag: 'old things' }]) {
      expect(names(options)).toEqual(['get_user_2']);
    }
    expect(() => names({ operation: 'get_usr' })).toThrow('Did you mean "get_user"?');
    expect(() => names({})).toThrow('Pick an operation');
  });

  test('servers get the defaults of their variables, and a relative one needs an address', () => {
    const paths = {
      '/a': get('a'),
      '/b': get('b'),
      '/c': get('c', { servers: [{ url: 'https://files.example' }] }),
    };
    const servers = [{ url: 'https://{region}.example/v1', variables: { region: { default: 'eu' } } }];
    expect(imported({ servers, paths })).toMatchObject({
      integration: { baseUrl: 'https://eu.example/v1' },
      leftOut: [
        { operation: 'c', message: expect.stringContaining('another server, https://files.example') },
      ],
    });
    const relative = { servers: [{ url: '/v1' }], paths };
    expect(() => imported(relative)).toThrow('baseUrl: is required');
    expect(imported(relative, { operation: 'a', baseUrl: 'https://own.example' }).integration.baseUrl).toBe(
      'https://own.example',
    );
  });

  test('it takes the commonest security scheme, and names each operation that it leaves out', () => {
    const securitySchemes = {
      key: { type: 'apiKey', in: 'header', name: 'X-Key' },
      inQuery: { type: 'apiKey', in: 'query', name: 'key' },
      token: { type: 'http', scheme: 'Bearer' },
    };
    const paths = {
      '/a': get('a'),
      '/b': get('b', { security: [{ inQuery: [] }, { key: [] }] }),
      '/c': get('open', { security: [] }),
      '/d': get('other', { security: [{ token: [] }] }),
      '/e': get('query', { security: [{ inQuery: [] }] }),
      '/f': get('both', { security: [{ key: [], token: [] }] }),
      '/g': get('cookie', { parameters: [{ name: 'sid', in: 'cookie', required: true }] }),
      '/h': get('outside', { parameters: [{ $ref: 'common.yaml#/page' }] }),
    };
    const specification = { security: [{ key: [] }], components: { securitySchemes }, paths };
    const { integration, leftOut } = imported(specification);
    expect([integration.auth, Object.keys(integration.tools)]).toEqual([
      { type: 'header', name: 'X-Key' },
      ['a', 'b', 'open'],
    ]);
    expect(leftOut.map(({ operation, message }) => `${operation}: ${message}`).join('\n')).toMatch(
      /^other: .*"token".*\nquery: .*"inQuery".*\nboth: .*at once.*\ncookie: .*cookies.*\noutside: .*other files/,
    );
    const keyed = { security: [{ inQuery: [] }], parameters: [{ name: 'key', in: 'query', required: true }] };
    const { auth, tools } = imported({ ...specification, paths: { '/e': get('query', keyed) } }).integration;
    expect([auth, tools.query?.input]).toEqual([
      { type: 'query', name: 'key' },
      expect.objectContaining({ properties: {} }),
    ]);
    expect(imported(specification, { operation: 'other', security: 'token' }).integration.auth).toEqual({
      type: 'bearer',
    });
  });

  test.each([
    [{ parameters: { to: { in: 'header', name: 'Host' } } }, 'is set by Stellwerk'],
    [{ parameters: { to: { in: 'header', name: 'x-key' } } }, 'is set by Stellwerk'],
    [{ parameters: { to: { style: 'comma' } } }, 'goes into the body as it is'],
    [{ bodyFrom: 'itms', input: { properties: { items: {} } } }, 'Did you mean "items"?'],
    [{ body: 'raw' }, 'bodyFrom: is required'],
  ])('a tool written by hand with %j is refused', (rest, cause) => {
    const auth = { type: 'header', name: 'X-Key', value: 'secret' };
    const tools = { send: { method: 'POST', path: '/x', ...rest } };
    expect(() =>
      valueOf(compileIntegration({ key: 'shop', baseUrl: 'https://shop.example', auth, tools })),
    ).toThrow(cause);
  });

  test('whatever stands in an operation, it gives a tool that compiles or a reason', () => {
    const keys = fc.constantFrom(
      ...'type items properties allOf oneOf required enum nullable $ref pattern minimum in name style schema constructor'.split(
        ' ',
      ),
    );
    const leaves = fc.constantFrom(
      'object',
      'array',
      'query',
      'header',
      'path',
      'id',
      '(',
      '#/components/schemas/A',
      true,
      1,
      null,
    );
    const { junk } = fc.letrec((tie) => ({
      junk: fc.oneof(
        { maxDepth: 4 },
        leaves,
        fc.array(tie('junk'), { maxLength: 2 }),
        fc.dictionary(keys, tie('junk'), { maxKeys: 4 }),
      ),
    }));
    const types = fc.constantFrom(
      'application/json',
      'multipart/form-data',
      'application/x-www-form-urlencoded',
      'text/xml',
    );
    const property = fc.property(junk, junk, junk, types, (A, schema, other, type) => {
      const parameters = [{ name: 'q', in: 'query', schema: other }];
      const specification = read({
        components: { schemas: { A } },
        paths: { '/{id}': { post: { parameters, ...body(schema as object, type) }, put: other } },
      });
      expect(listOperations(specification).operations[0]?.name).toBe('post_id');
      const result = importOperations(specification, ImportOptions.parse({ key: 'shop', all: true }));
      expect(result.ok ? compileIntegration(result.value.integration).ok : result.problems.length > 0).toBe(
        true,
      );
    });
    fc.assert(property, { seed: 6, numRuns: 300 });
  });
});

describe('lists and OAuth', () => {
  const list = { type: 'array', items: { type: 'object' } };
  const answer = (schema: object, headers?: object) => ({
    responses: { 200: { headers, content: { 'application/json': { schema } } } },
  });
  const holding = (properties: object) =>
    answer({ required: ['data'], properties: { data: list, ...properties } });
  const asking = (name: string, schema: object = text) => ({ parameters: [{ name, in: 'query', schema }] });
  const data = '{{ result.data }}';

  test.each<[string, object, string, unknown]>([
    ['a Link header', answer(list, { Link: {} }), '{{ result }}', 'link'],
    [
      'a cursor',
      { ...asking('cursor'), ...holding({ meta: { properties: { next_cursor: text } } }) },
      data,
      { cursor: '{{ result.meta.next_cursor }}' },
    ],
    [
      'an address',
      answer({ properties: { value: list, '@odata.nextLink': text } }),
      '{{ result.value | default: nil }}',
      '{{ result["@odata.nextLink"] }}',
    ],
    [
      'an offset',
      { ...asking('$skip', { type: 'integer' }), ...holding({ warnings: list }) },
      data,
      { $skip: '{{ input["$skip"] | default: 0 | plus: result.data.size }}' },
    ],
    [
      'the last id',
      { ...asking('starting_after'), ...holding({ has_more: { type: 'boolean' } }) },
      data,
      { starting_after: '{% if result.has_more %}{{ result.data.last.id }}{% endif %}' },
    ],
    [
      'an offset from 1',
      { ...asking('offset', { type: 'integer', minimum: 1 }), ...holding({}) },
      data,
      { offset: '{{ input.offset | default: 1 | plus: result.data.size }}' },
    ],
    [
      'a `next` that is described as an address',
      { ...asking('cursor'), ...holding({ next: { ...text, description: 'The URL of the next page' } }) },
      data,
      '{{ result.next }}',
    ],
    [
      'a page number',
      { ...asking('page', { type: 'integer', default: 0 }), ...holding({}) },
      data,
      { page: '{{ input.page | default: 0 | plus: 1 }}' },
    ],
  ])('%s becomes pages', (_way, operation, items, next) => {
    expect(toolFor('GET /orders', operation).endpoint).toHaveProperty('pages', { items, next, limit: 1000 });
  });

  test('pages are not guessed where the file leaves a doubt, or the answer is one thing', () => {
    const integer = { type: 'integer' };
    for (const operation of [
      { ...asking('page', integer), ...holding({}) },
      { ...asking('offset', integer), ...holding({ id: text }) },
      { ...asking('offset'), ...holding({}) },
      { ...asking('cursor'), ...holding({ next: text }) },
      { ...asking('offset', integer), ...answer({ properties: { errors: list } }) },
      { ...asking('offset', integer), ...answer({ properties: { data: { type: 'object' }, tags: list } }) },
    ]) {
      const { endpoint, notes } = toolFor('GET /orders', operation);
      expect(['pages' in endpoint, notes]).toEqual([false, [expect.stringContaining('add "pages"')]]);
    }
  });

  test('client credentials get their whole address, and only the scopes of what was picked', () => {
    const needing = (scope: string) => ({ operationId: scope, security: [{ app: [scope] }] });
    const flows = { clientCredentials: { tokenUrl: '/oauth/token', scopes: {} } };
    const specification = {
      paths: { '/orders': { get: needing('read'), post: needing('write'), delete: needing('admin') } },
      components: { securitySchemes: { app: { type: 'oauth2', flows } } },
    };
    expect(imported(specification, { operation: ['read', 'write'] }).integration.auth).toEqual({
      type: 'oauth2',
      tokenUrl: 'https://shop.example/oauth/token',
      scope: 'read write',
    });
  });
});

test("a short summary becomes the tool's title", () => {
  const titleOf = (summary: string) => {
    const { integration } = imported({ paths: { '/a': { get: { operationId: 'a', summary } } } });
    return (integration.tools as Record<string, JsonObject>).a?.title;
  };
  expect(['List orders.', 'Two\nlines', 'x'.repeat(61)].map(titleOf)).toEqual([
    'List orders',
    undefined,
    undefined,
  ]);
});
