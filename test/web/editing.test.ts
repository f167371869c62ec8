import './english.ts';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { outlineWorkflow } from '../../compiler/outline/workflow.ts';
import { rewrite } from '../../compiler/yaml/rewrite.ts';
import { parseSource } from '../../compiler/source.ts';
import type { Step } from '../../schemas/definitions/steps.ts';
import type { ToolContract } from '../../schemas/definitions/tools.ts';
import type { JsonObject } from '../../schemas/json.ts';
import type { StepView } from '../../schemas/runs/run.ts';
import { captionOfStep } from '../../web/features/graph/captions.ts';
import { exitsOf, stepsOf } from '../../web/features/graph/exits.ts';
import { layOut } from '../../web/features/graph/layout.ts';
import { awaitedBy } from '../../web/features/runs/awaited.ts';
import {
  duplicateStep,
  insertStep,
  removeStep,
  restoreVersion,
} from '../../web/features/workflows/editor/edits.ts';
import { renameStep } from '../../web/features/workflows/forms/rename-step.ts';
import {
  completed,
  completionsOf,
  typingAt,
} from '../../web/features/workflows/forms/templates/completions.ts';
import { exitsOfStep, newStep, stepKinds } from '../../web/features/workflows/step-kinds.ts';

function read(source: string) {
  const parsed = parseSource(source);
  if (!parsed.ok) throw new Error(JSON.stringify(parsed.problems));
  return { source, definition: parsed.value as JsonObject };
}

const examples = readdirSync('examples')
  .filter((name) => name.endsWith('.yaml'))
  .flatMap((name) => readFileSync(`examples/${name}`, 'utf8').split(/^---\n/m))
  .map(read)
  .filter(({ definition }) => definition.steps);

describe('editing on the canvas', () => {
  test('a step added at any exit of any example and deleted again leaves it as it was, with its comments', () => {
    const comments = (source: string) => source.match(/(^| )# .*/gm);
    for (const example of examples)
      for (const exit of exitsOf(example.definition)) {
        const [longer, index] = insertStep(example.definition, exit, { id: 'added', kind: 'wait' });
        const written = read(rewrite(example, longer));
        expect(written.definition).toEqual(longer);
        expect(exitsOf(longer).filter(({ to }) => to === index)).toHaveLength(1);
        const restored = read(rewrite(written, removeStep(written.definition, index)));
        expect(restored.definition).toEqual(example.definition);
        expect(comments(restored.source)).toEqual(comments(example.source));
      }
  });

  test('the canvas draws every exit that the compiler follows', () => {
    const surroundings = { catalog: new Map(), callees: new Map() };
    for (const { definition } of examples)
      for (const { raw, exits } of outlineWorkflow(definition, [], surroundings).steps)
        expect(exitsOfStep(raw).map(({ path }) => path)).toEqual(
          expect.arrayContaining(
            exits.filter(({ role }) => role !== 'join').map(({ path }) => path.slice(2)),
          ),
        );
  });

  test.each(Object.keys(stepKinds) as Step['kind'][])('a new %s step goes on where its exit led', (kind) => {
    const definition = { steps: [{ id: 'last', kind: 'output', value: 1 }] };
    const [longer] = insertStep(definition, exitsOf(definition)[0]!, newStep(kind, definition));
    expect(stepsOf(longer)[0]).toMatchObject({ [kind === 'condition' ? 'otherwise' : 'next']: 'last' });
  });

  test('a renamed step keeps every exit that leads to it', () => {
    const leadingTo = (id: string): JsonObject => ({
      steps: [
        { id, kind: 'action', next: 'choose', approval: { onReject: id } },
        { id: 'choose', kind: 'condition', rules: [{ next: 'pause' }, { next: id }], otherwise: id },
        { id: 'pause', kind: 'wait', next: id },
      ],
    });
    expect(renameStep(leadingTo('old'), 0, 'new')).toEqual(leadingTo('new'));
  });

  test('branches stand side by side, and meet above the step that follows them', () => {
    const steps: JsonObject[] = [
      { id: 'all', kind: 'parallel', branches: ['a', 'inner'], next: 'after' },
      { id: 'a' },
      { id: 'inner', kind: 'parallel', branches: ['b', 'c'] },
      { id: 'b' },
      { id: 'c' },
      { id: 'after' },
    ];
    const { centres, joins } = layOut(exitsOf({ steps }));
    const [a, inner, b, c, after] = [1, 2, 3, 4, 5].map((index) => centres.get(index)!);
    expect([a!.x < inner!.x, b!.x < c!.x, b!.y === c!.y]).toEqual([true, true, true]);
    const downwards = [inner, b, joins.get(2), joins.get(0), after].map((point) => point!.y);
    expect(downwards).toEqual([...new Set(downwards)].sort((one, other) => one - other));
    expect(stepsOf(renameStep({ steps }, 1, 'new'))[0]).toMatchObject({ branches: ['new', 'inner'] });
    expect(stepsOf(removeStep({ steps }, 1))[0]).toMatchObject({ branches: ['inner'] });
  });

  test('a copy of any step follows it under an id of its own, and goes on where it did', () => {
    for (const { definition } of examples)
      for (const [index, step] of stepsOf(definition).entries()) {
        const [longer, place] = duplicateStep(definition, index);
        const [steps, onward] = [stepsOf(longer), step.kind === 'condition' ? 'otherwise' : 'next'];
        const { id, name: _name, branches: _branches, ...rest } = steps[place]!;
        expect(new Set(steps.map((each) => each.id)).size).toBe(stepsOf(definition).length + 1);
        expect([steps[index]![onward], rest[onward]]).toEqual([id, step[onward]]);
        expect(step).toMatchObject(rest);
      }
  });

  test("restoring a version keeps the draft's sharing", () => {
    const version = { name: 'Old', access: 'public', sharedWith: ['left@example.com'] };
    expect(restoreVersion({ name: 'New' }, version)).toEqual({ name: 'Old' });
    expect(restoreVersion(version, { name: 'First' })).toEqual({ ...version, name: 'First' });
  });

  test('deleting the first step puts its successor first', () => {
    const steps: JsonObject[] = [{ id: 'a', next: 'c' }, { id: 'b' }, { id: 'c', next: 'b' }];
    expect(removeStep({ steps }, 0).steps).toEqual([steps[2], steps[1]]);
  });

  test('a comment stays with its step, also when that is moved or renamed', () => {
    const text = read('steps:\n  # First\n  - id: a # Short\n');
    expect(rewrite(text, { steps: [{ id: 'new' }, { id: 'a' }] })).toBe(
      'steps:\n  - id: new\n  # First\n  - id: a # Short\n',
    );
    expect(rewrite(text, { steps: [{ id: 'b' }] })).toBe('steps:\n  # First\n  - id: b # Short\n');
  });

  test('values keep their type and their digits', () => {
    const text = read('# Kept\nzip: 01067\nprice: 1.50\nnone:\n');
    const added = {
      a: '12',
      b: 'true',
      c: '',
      d: 12345678901234567890n,
      e: '{{ x }}',
      f: 'x\n y\n',
      g: null,
      h: '.5',
      i: -1e-7,
    };
    const source = rewrite(text, { ...text.definition, ...added });
    expect(source.startsWith(text.source)).toBe(true);
    expect(read(source).definition).toEqual({ ...text.definition, ...added });
  });

  test('a change to an anchored value reaches no alias of it', () => {
    const text = read('# Kept\na: &shared { x: 1 }\nb: *shared\nc: { <<: *shared, y: 2 }\n');
    expect(rewrite(text, { ...text.definition, d: 1 })).toContain('b: *shared');
    const changed = { ...text.definition, a: { x: 2 } };
    const source = rewrite(text, changed);
    expect([read(source).definition, source.split('\n')[0]]).toEqual([changed, '# Kept']);
  });

  test('a draft of any shape is laid out, with the trigger on top', () => {
    const rules = [{ next: 'a' }, { next: 'b' }, { next: 'b' }, { next: 'gone' }, 7];
    const odd = {
      steps: [
        { id: 'a', next: 'b' },
        { id: 'b', kind: 'condition', rules, otherwise: 'a' },
        null,
        { id: 'a' },
      ],
    };
    for (const definition of [
      {},
      { steps: 'none' },
      odd,
      ...examples.map((each) => each.definition),
    ] as JsonObject[]) {
      const { centres, lines } = layOut(exitsOf(definition));
      expect(centres.size).toBe(stepsOf(definition).length + 1);
      expect(centres.get('trigger')?.y).toBe(Math.min(...[...centres.values()].map(({ y }) => y)));
      expect(JSON.stringify(lines)).not.toMatch(/NaN|null|undefined/);
    }
  });
});

describe('completing a template', () => {
  const offers = ['größe', 'net_gross', 'gross', 'run.id', 'run.url'].map((name) => ({ name }));
  /** The caret is at the "^". */
  const at = (marked: string) => typingAt(marked.replace('^', ''), marked.indexOf('^'));

  test.each([
    ['Hi {{^', ['größe', 'net_gross', 'gross', 'run']],
    ['{{ Gr^ }}', ['größe', 'gross', 'net_gross']],
    ['{{ run.^', ['id', 'url', 'name']],
    ['{{ a[0].b.n^', ['name']],
    ['{{ a | upc^', ['upcase']],
    ['{{ a | append: "}}" | plus: net^', ['net_gross']],
    ['{% if a > gro^', ['gross', 'net_gross']],
    ['{{ gross^', []],
    ['{{ gross ^', []],
    ['{{ a }} gr^', []],
    ['{{ a | default: "gr^', []],
    ['{% gr^', []],
  ])('%j offers %j', (marked, names) => {
    const typing = at(marked);
    const value = typing?.parent ? { name: 1, 'no name': 2 } : undefined;
    expect(typing ? completionsOf(typing, offers, value) : []).toEqual(names);
  });

  test("a loop's variable has the keys of its list's first item", () => {
    expect(at('{% for line in order.lines %}{{ line.tax.^')?.source).toBe('order.lines.first.tax');
  });

  test.each([
    ['{{^ and {{ b }}', '{{ gross^ }} and {{ b }}'],
    ['{{ gr^oos | money }}', '{{ gross^ | money }}'],
    ['{% if gr^', '{% if gross^'],
  ])('%j becomes %j', (marked, result) => {
    const { text, caret } = completed(marked.replace('^', ''), at(marked)!, 'gross');
    expect(`${text.slice(0, caret)}^${text.slice(caret)}`).toBe(result);
  });
});

test("a step's card has the title of its tool", () => {
  const step = { id: 'book', kind: 'action', tool: 'erp.create_invoice' };
  const tools = [
    { name: step.tool, titles: { integration: 'Our ERP', tool: 'Book an invoice' } },
  ] as ToolContract[];
  expect(captionOfStep(step, tools).detail).toBe('Action · Book an invoice (Our ERP)');
  expect(captionOfStep(step).detail).toBe('Action · Create invoice (ERP)');
  expect(captionOfStep({ kind: 'action' }).detail).toBe('Action');
});

test('a run is shown to wait only while none of its steps is at work', () => {
  const at = '2027-01-01T00:00:00Z';
  const awaited = (...visits: Partial<StepView>[]) =>
    awaitedBy(visits.map((visit) => ({ id: 'a', name: 'a', status: 'running', startedAt: at, ...visit })));
  const event = { name: 'payment', key: 'R-1' };
  expect(awaited({ endedAt: at }, { event, until: at })).toBe('event');
  expect(awaited({ branches: ['a', 'b'] }, { until: at }, { status: 'waiting' })).toBe('time');
  expect(awaited({ branches: ['a', 'b'] }, { event }, {})).toBeUndefined();
  expect(awaited({ until: at, endedAt: at })).toBeUndefined();
});
