import { expect, test } from '@jest/globals';
import { useErpTools, type World } from '../support/world.ts';

export function computationCases(world: World): void {
  const sending = (pattern: string) => ({
    method: 'POST',
    path: '/orders',
    input: { properties: { to: { type: 'string', pattern } } },
  });
  useErpTools(world, {
    order: { method: 'POST', path: '/orders' },
    backtracking: sending('^([a-zA-Z0-9_.-]+)*@[a-z]+\\.[a-z]+$'),
    looking_ahead: sending('^(?!admin)(?=.*@)\\p{L}'),
  });

  const deploy = (step: object) =>
    world.api.deploy({
      trigger: { type: 'form', fields: { given: { type: 'json' } } },
      steps: [{ id: 'only', ...step }],
    });
  const printing = (value: string) => deploy({ kind: 'output', value });
  const calling = (tool: string) =>
    deploy({ kind: 'action', tool: `erp.${tool}`, approval: false, input: { to: '{{ given }}' } });

  test('beside nested loops, writes and large templates complete, and only the loops fail', async () => {
    const { api, erp } = world;
    erp.on('/orders', () => ({ body: { id: 1 } }));
    const loop =
      '{% for a in given %}{% for b in given %}{% for c in given %}{% endfor %}{% endfor %}{% endfor %}';
    const [heavy, write] = [await printing(loop), await calling('order')];
    const large = await printing(
      '{% for n in (1..20000) %}{% assign last = n %}{% endfor %}{{ last | plus: given }}',
    );

    // The second has to wait for the first, and is sent away to come back later.
    const loops = await Promise.all([1, 2].map(() => api.start(heavy, { given: Array(3000).fill(0) })));
    const writes = await Promise.all(Array.from({ length: 10 }, (_, given) => api.run(write, { given })));
    expect(writes.map(({ status }) => status)).toEqual(Array(10).fill('completed'));
    expect(erp.received('/orders')).toHaveLength(10);
    expect(await api.run(large, { given: 1 })).toMatchObject({ output: '20001' });

    for (const run of loops)
      expect((await api.until(run, 'failed', 80_000)).error?.message).toContain('more than the limit of 5 s');
  });

  test('one filter that needs too much memory fails its step, and the next template works', async () => {
    const text = '{% assign t = given | replace: "x", given | replace: "x", "äöüäöü" %}';
    const failed = await world.api.run(await printing(`${text}{{ t | split: "" | reverse | size }}`), {
      given: 'x'.repeat(2200),
    });
    expect(failed.error?.message).toContain('is too much work');
    const next = await world.api.run(await printing('{{ given | split: "" | sort | last | plus: "x" }}'), {
      given: '12'.repeat(20_000),
    });
    expect(next.error?.message).toContain('"x" is not a number');
  });

  test('a pattern that backtracks still gives its verdict, and lookaheads work', async () => {
    const { api, erp } = world;
    erp.on('/orders', () => ({ body: { id: 1 } }));
    const [backtracking, lookingAhead] = [await calling('backtracking'), await calling('looking_ahead')];
    expect((await api.run(backtracking, { given: 'a'.repeat(60) })).error?.message).toContain(
      'must match pattern',
    );
    expect((await api.run(lookingAhead, { given: 'admin@example.com' })).error?.message).toContain(
      'must match pattern',
    );
    await api.run(backtracking, { given: 'ann@example.com' });
    await api.run(lookingAhead, { given: 'änne@example.com' });
    expect(erp.received('/orders').map(({ json }) => json)).toEqual([
      { to: 'ann@example.com' },
      { to: 'änne@example.com' },
    ]);
  });

  test('a definition that is too large for the main thread is checked all the same, with lines and events', async () => {
    const steps = Array.from(
      { length: 400 },
      (_, index) =>
        `  - { id: s${index}, kind: output, value: "${'text '.repeat(30)}", next: s${index + 1} }`,
    );
    const source = ['trigger: { type: integration, event: pipedrive.deal_changed }', 'steps:', ...steps].join(
      '\n',
    );
    const draft = await world.api.ok('PUT', '/workflows/large-definition', source);
    expect(draft.problems).toEqual([expect.objectContaining({ path: 'steps[399].next', line: 402 })]);
  });
}
