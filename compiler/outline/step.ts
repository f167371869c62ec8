import { Field } from '../../schemas/definitions/fields.ts';
import type { Catalog } from '../../schemas/definitions/tools.ts';
import type { Json } from '../../schemas/json.ts';
import type { Path } from '../../schemas/problems.ts';
import { extraNames, follow } from '../scope.ts';
import { mayBeLeftOut } from '../templates/parse.ts';
import { childUsesOf } from './children.ts';
import { listOf, objectOf, textOf } from './loose.ts';
import { unfoldTest, withProofs } from './proofs.ts';
import type { Call, Fill, StepOutline, Surroundings } from './types.ts';

export function declaredFills(fields: Json | undefined, parent: Path): Fill[] {
  return Object.entries(objectOf(fields)).map(([name, field]) => {
    const declaration = objectOf(field);
    const type = Field.shape.type.options.find((option) => option === declaration.type);
    return { name, path: [...parent, name], declaration, type, optional: declaration.required === false };
  });
}

export function outlineStep(
  value: Json,
  path: Path,
  unread: ReadonlySet<string>,
  { catalog, callees }: Surroundings,
): StepOutline {
  const raw = objectOf(value);
  const id = typeof raw.id === 'number' ? String(raw.id) : textOf(raw.id);
  const parts = { exits: [], fills: [], calls: [], templates: [], tests: [], named: [] };
  const step = {
    path,
    raw,
    id,
    kind: textOf(raw.kind),
    unread,
    children: childUsesOf(raw, path, callees),
    ...parts,
  };
  new StepReader(step, catalog).read();
  return step;
}

/** Fills a step's outline. Its methods take paths within the step. */
class StepReader {
  constructor(
    private readonly step: StepOutline,
    private readonly catalog: Catalog,
  ) {}

  read(): void {
    const { kind, raw, path, fills } = this.step;
    if (kind !== 'condition') this.exit(['next']);
    switch (kind) {
      case 'condition':
        this.condition();
        break;
      case 'agent':
        this.names(['reads']);
        for (const fill of declaredFills(raw.fills, [...path, 'fills'])) fills.push(fill);
        listOf(raw.tools).forEach((_, index) => this.call(['tools', index], 'fixed'));
        break;
      case 'action':
        this.call([], 'input');
        this.exit(['approval', 'onReject']);
        this.templatedFills(extraNames);
        break;
      case 'set':
        this.templatedFills([]);
        break;
      case 'output':
        this.template(['value']);
        break;
      case 'wait':
        this.template(['until']);
        break;
      case 'call':
        this.template(['each']);
        this.template(['input'], raw.each === undefined ? [] : ['item']);
        this.into();
        break;
      case 'supervisor':
        this.template(['task']);
        this.names(['reads']);
        this.step.children.forEach((_, index) => this.template(['workflows', index, 'fixed']));
        this.into();
        break;
      default:
      // The shape check reports an unknown kind.
    }
  }

  private at(path: Path): { value: Json; path: Path } {
    return { value: follow(this.step.raw, path) ?? null, path: [...this.step.path, ...path] };
  }

  private condition(): void {
    let proven: string[] = [];
    listOf(this.step.raw.rules).forEach((rule, index) => {
      this.test(['rules', index], [], proven);
      this.exit(['rules', index, 'next'], withProofs(proven, rule, true));
      proven = withProofs(proven, rule, false);
    });
    this.exit(['otherwise'], this.step.raw.onFailure === 'continue' ? [] : proven);
  }

  private exit(where: Path, proves: string[] = []): void {
    const { value, path } = this.at(where);
    const to = textOf(value);
    if (to !== undefined) this.step.exits.push({ to, path, isRejection: where.includes('onReject'), proves });
  }

  private names(where: Path): void {
    const { value, path } = this.at(where);
    listOf(value).forEach((name, index) => {
      if (typeof name === 'string') this.step.named.push({ name, path: [...path, index] });
    });
  }

  private template(where: Path, extras: string[] = []): void {
    this.step.templates.push({ ...this.at(where), extras, proven: [] });
  }

  private test(where: Path, extras: string[], proven: string[]): void {
    for (const test of unfoldTest({ ...this.at(where), extras, proven })) {
      const { value = null } = objectOf(test.value);
      this.step.tests.push(test);
      this.step.templates.push({ ...test, value, path: [...test.path, 'value'] });
    }
  }

  private templatedFills(extras: string[]): void {
    this.template(['fills'], extras);
    for (const [name, template] of Object.entries(objectOf(this.step.raw.fills))) {
      this.step.fills.push({
        name,
        path: [...this.step.path, 'fills', name],
        template,
        optional: mayBeLeftOut(template),
      });
    }
  }

  private into(): void {
    const { value, path } = this.at(['into']);
    const name = textOf(value);
    if (name !== undefined) this.step.fills.push({ name, path, optional: false });
  }

  private call(where: Path, valuesKey: Call['valuesKey']): void {
    const { value, path } = this.at(where);
    const raw = objectOf(value);
    const tool = this.catalog.get(textOf(raw.tool) ?? '');
    this.step.calls.push({ path, raw, tool, valuesKey, values: objectOf(raw[valuesKey]) });
    this.template([...where, valuesKey]);
    this.template([...where, 'approval', 'approvers'], ['input']);
    this.names([...where, 'approval', 'show']);
    this.test([...where, 'approval', 'when'], ['input'], []);
  }
}
