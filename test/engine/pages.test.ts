import { describe, expect, jest, test } from '@jest/globals';
import { compileIntegration } from '../../compiler/integration.ts';
import { limits } from '../../schemas/limits.ts';
import { problemsOf } from '../compiler/support.ts';
import type { Answer, Received } from '../support/service.ts';
import { TestEngine } from './support/engine.ts';
import { workflowOf } from './support/workflow.ts';

type Serve = (request: Received, count: number) => Answer | Promise<Answer>;

const all = [1, 2, 3, 4, 5];
const whole = { items: all, complete: true };
const from = (start: unknown = 0) => all.slice(Number(start), Number(start) + 2);
const after = (start: unknown = 0) => (Number(start) + 2 < all.length ? Number(start) + 2 : undefined);
const items = '{{ result.items }}';
const byCursor = { items, next: { cursor: '{{ result.next }}' } };
const byNumber = { items, next: { page: '{{ input.page | default: 1 | plus: 1 }}' } };
const workflow = workflowOf({
  id: 'read',
  kind: 'action',
  tool: 'erp.list',
  input: { state: 'open' },
  fills: { list: '{{ result }}' },
});

function engineWith(pages: object, serve: Serve, method = 'GET'): TestEngine {
  const engine = new TestEngine({ list: { method, path: '/items', readOnly: true, pages } });
  engine.erp.on('/items', serve);
  return engine;
}

async function read(...args: Parameters<typeof engineWith>) {
  const engine = engineWith(...args);
  const { fields, error } = await engine.start(workflow);
  const list = fields.list && 'value' in fields.list ? fields.list.value : undefined;
  return { list, error: error?.message, requests: engine.erp.requests };
}

describe('a list is read to its end', () => {
  test.each<[string, object, Serve]>([
    [
      'a cursor',
      byCursor,
      ({ query }) => ({ body: { items: from(query.cursor), next: after(query.cursor) ?? null } }),
    ],
    [
      'a page number',
      byNumber,
      ({ query }) => ({ body: { items: from(2 * (Number(query.page ?? 1) - 1)) } }),
    ],
    [
      'a page number, beyond which the service finds nothing',
      byNumber,
      ({ query: { page = 1 } }) =>
        Number(page) > 3 ? { status: 404 } : { body: { items: from(2 * (Number(page) - 1)) } },
    ],
    [
      'an offset',
      { next: { skip: '{{ input.skip | default: 0 | plus: result.size }}' } },
      ({ query }) => ({ body: from(query.skip) }),
    ],
    [
      'the last id',
      { items, next: { after: '{% if result.more %}{{ result.items.last }}{% endif %}' } },
      ({ query }) => ({ body: { items: from(query.after), more: after(query.after) !== undefined } }),
    ],
    [
      'a cursor in a header',
      { next: { cursor: '{{ response.headers["X-Next"] }}' } },
      ({ query }) => ({ body: from(query.cursor), headers: { 'x-next': String(after(query.cursor) ?? '') } }),
    ],
    [
      'the Link header',
      { next: 'link' },
      ({ query }) => ({
        body: from(query.at),
        headers: { link: `<?state=open&at=${after(query.at)}>; rel="${after(query.at) ? 'next' : 'first'}"` },
      }),
    ],
    [
      'an address in the answer',
      { items: '{{ result.value }}', next: '{{ result["@odata.nextLink"] }}' },
      ({ query }) => ({
        body: {
          value: from(query.at),
          '@odata.nextLink':
            after(query.at) && `https://service.example.com/items?state=open&at=${after(query.at)}`,
        },
      }),
    ],
  ])('by %s, and each request keeps the filter', async (_way, pages, serve) => {
    const { list, requests } = await read(pages, serve);
    expect(list).toEqual(whole);
    expect(requests.filter(({ query }) => query.state !== 'open')).toEqual([]);
  });

  test('with the cursor in the body of a search, past an empty page, and with all digits', async () => {
    const texts = ['{"items":[],"next":12345678901234567890}', '{"items":[98765432109876543210]}'];
    const { list, requests } = await read(byCursor, (_, count) => ({ text: texts[count - 1] }), 'POST');
    expect(list).toEqual({ items: [98765432109876543210n], complete: true });
    expect(requests[1]?.text).toBe('{"state":"open","cursor":12345678901234567890}');
  });

  test('a rate limit in its middle is waited out, without beginning again', async () => {
    const { list, requests } = await read(byCursor, ({ query }, count) =>
      count === 2 ? { status: 429 } : { body: { items: from(query.cursor), next: after(query.cursor) } },
    );
    expect([list, requests.length]).toEqual([whole, 4]);
  });

  test('a page that fails gives no partial list, and no item twice after the next try', async () => {
    const { list } = await read(byCursor, ({ query }, count) =>
      count === 2 ? 'drop' : { body: { items: from(query.cursor), next: after(query.cursor) } },
    );
    expect(list).toEqual(whole);
  });
});

describe('a list that stops early says so', () => {
  const serve: Serve = ({ query }) => ({ body: { items: from(query.cursor), next: after(query.cursor) } });

  test('at its limit, but not if that is its very length', async () => {
    expect((await read({ ...byCursor, limit: 4 }, serve)).list).toEqual({
      items: [1, 2, 3, 4],
      complete: false,
    });
    expect((await read({ ...byCursor, limit: 5 }, serve)).list).toEqual(whole);
  });

  test('if the service never ends it', async () => {
    const { list, requests } = await read(byCursor, (_, count) => ({ body: { items: [], next: count } }));
    expect([list, requests.length]).toEqual([{ items: [], complete: false }, limits.pagedList.pages]);
  });

  test('at its size', async () => {
    const item = 'x'.repeat(limits.pagedList.bytes / 4 - 10);
    const { list, requests } = await read(byCursor, (_, count) => ({
      body: { items: [item + count], next: count },
    }));
    const { items: kept, complete } = list as { items: string[]; complete: boolean };
    expect([kept.length, complete, requests.length]).toEqual([4, false, 5]);
  });

  test('when its time is up', async () => {
    const start = Date.now();
    const clock = jest.spyOn(Date, 'now');
    const { list } = await read(byCursor, (_, count) => {
      clock.mockReturnValue(start + count * 0.4 * limits.pagedList.seconds * 1000);
      return { body: { items: [count], next: count } };
    }).finally(() => clock.mockRestore());
    expect(list).toEqual({ items: [1, 2, 3], complete: false });
  });

  test('if the service says that there is more, and `next` does not', async () => {
    const next = { after: '{% if result.hasMore %}{{ result.items.last }}{% endif %}' };
    const { list } = await read({ items, next }, () => ({ body: { items: [1], has_more: true } }));
    expect(list).toEqual({ items: [1], complete: false });
  });

  test('if the service begins again after its last page, without the same items twice', async () => {
    const { list } = await read(byCursor, ({ query }) => ({
      body: { items: from(query.cursor), next: after(query.cursor) ?? 0 },
    }));
    expect(list).toEqual({ items: all, complete: false });
  });

  test('if the service ignores the parameter, without the same items twice', async () => {
    for (const pages of [byNumber, byCursor]) {
      const { list } = await read(pages, () => ({ body: { items: [1, 2], next: 'same' } }));
      expect(list).toEqual({ items: [1, 2], complete: false });
    }
  });

  test.each([
    'https://other.example.com/items',
    'http://service.example.com/items',
    '//service.example.com:8443/items',
  ])('if its next page is at %s, which gets no request', async (address) => {
    const answer = { body: { items: [1], next: address }, headers: { link: `<${address}>; rel="next"` } };
    for (const next of ['link', '{{ result.next }}']) {
      const { list, requests } = await read({ items, next }, () => answer);
      expect([list, requests.length]).toEqual([{ items: [1], complete: false }, 1]);
    }
  });
});

test('a misspelt list fails by name, and one that may be left out is empty', async () => {
  const answer = () => ({ body: { rows: [1] } });
  expect((await read(byCursor, answer)).error).toContain(
    '{{ result.items }} is no list in the answer, which has rows',
  );
  const lenient = { ...byCursor, items: '{{ result.items | default: nil }}' };
  expect((await read(lenient, answer)).list).toEqual({ items: [], complete: true });
});

describe('a `next` without a value on the first page', () => {
  const readOne = (next: unknown, rest: object, headers = {}) =>
    read({ items, next }, () => ({ body: { items: [{ id: 1 }], ...rest }, headers }));
  const { next: cursor } = byCursor;

  test.each<[unknown, object, object, string]>([
    [{ cursor: '{{ result.nxet }}' }, { next: 'b' }, {}, 'result.next suggests'],
    [cursor, { meta: { next_cursor: 'b' } }, {}, 'result.meta.next_cursor suggests'],
    [cursor, { isLast: false }, {}, 'result.isLast suggests'],
    [cursor, {}, { 'x-next-page': '2' }, 'response.headers["x-next-page"] suggests'],
    [cursor, {}, { link: '<?page=2>; rel="next"' }, 'response.headers.link suggests'],
    ['link', { '@odata.nextLink': '/items?at=1' }, {}, 'result["@odata.nextLink"] suggests'],
    [{ page: '{{ input.page | plus: 1 }}' }, {}, {}, 'needs a "default"'],
    [{ after: '{{ result.items.last.ID }}' }, {}, {}, 'no value after the first page'],
  ])('fails as %j beside %j %j', async (next, rest, headers, message) => {
    expect((await readOne(next, rest, headers)).error).toContain(message);
  });

  test.each<[unknown, object]>([
    [cursor, { nextSyncToken: 'b', total: 99 }],
    [cursor, { cursor: 'b', has_more: false }],
    [cursor, { cursor: 'a', next: null }],
    [{ cursor: '{{ result.next | default: nil }}' }, { cursor: 'a' }],
    ['{{ result.paging.next }}', { paging: { cursors: { after: 'b' } } }],
    ['link', {}],
  ])('ends the list as %j beside %j', async (next, rest) => {
    expect((await readOne(next, rest)).list).toEqual({ items: [{ id: 1 }], complete: true });
  });
});

test.each<[string, Answer, string]>([
  [items, { body: { error: 'expired' } }, 'expired'],
  [items, { body: { items: [], errors: ['expired'] } }, 'expired'],
  [items, { body: { message: 'expired' } }, 'is no list'],
  [items, { status: 404 }, '404'],
  ['{{ result.items | default: nil }}', { body: { ok: false, reason: 'expired' } }, 'expired'],
])('for %s, %j in place of a later page does not pass for the end', async (list, failure, message) => {
  const serve: Serve = (_, count) => (count === 1 ? { body: { items: [1], next: 'a' } } : failure);
  expect((await read({ ...byCursor, items: list }, serve)).error).toContain(message);
});

test.each<[object, string]>([
  [{ readOnly: false, pages: byCursor }, 'must only read'],
  [{ pages: { next: 'links' } }, 'is the same for every page'],
  [{ pages: { next: { cursor: 'result.next' } } }, 'is the same for every page'],
  [{ pages: { items: 'items', next: 'link' } }, 'must be a template'],
  [{ pages: { next: { cursor: '{{ body.next }}' } } }, '"body" is not known here'],
])('a tool with %j is refused', (tool, message) => {
  const tools = { list: { method: 'GET', path: '/items', readOnly: true, ...tool } };
  const compiled = compileIntegration({ key: 'erp', baseUrl: 'https://erp.example.com', tools });
  expect(problemsOf(compiled)).toMatchObject([{ message: expect.stringContaining(message) }]);
});
