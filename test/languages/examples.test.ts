import '../web/english.ts';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { compileIntegration, contractsOf } from '../../compiler/integration.ts';
import { objectOf } from '../../compiler/outline/loose.ts';
import { compileWorkflow } from '../../compiler/workflow.ts';
import type { Callee } from '../../schemas/definitions/plan.ts';
import type { Json, JsonObject } from '../../schemas/json.ts';
import { catalogWith } from '../../tools/catalog.ts';
import {
  isWorkflow,
  needsOf,
  partsOf,
  startsByItself,
  type Part,
} from '../../web/features/examples/definitions.ts';
import { entries, firstExample } from '../../web/features/examples/entries.ts';
import { inGerman, linesOf, type Translations } from '../../web/features/examples/translate.ts';
import { lines, valueOf, yaml } from '../compiler/support.ts';

const files = readdirSync('examples')
  .filter((name) => name.endsWith('.yaml'))
  .map((name) => partsOf(readFileSync(`examples/${name}`, 'utf8')));
const parts = files.flat();
const workflows = parts.filter(isWorkflow);
const german = yaml(readFileSync('web/features/examples/german.yaml', 'utf8')) as Translations;
const texts = parts.flatMap(({ definition }) => linesOf(definition));

const needsOfKey = (key: string) => {
  const {
    called,
    tools: _tools,
    ...needs
  } = needsOf(
    workflows.find((part) => part.key === key)!,
    workflows,
  );
  return { ...needs, called: called.map((part) => part.key) };
};

describe('the gallery', () => {
  test('has an entry for each example, and no other', () => {
    const keys = files.flatMap((file) => file.filter(isWorkflow).slice(0, 1)).map(({ key }) => key);
    expect(Object.keys(entries).sort()).toEqual(keys.sort());
  });

  test('pauses all but what is known to start by hand', () => {
    const definitions = ['manual', 'form', 'schedule', 'public_form'].map((type) => ({ trigger: { type } }));
    expect([...definitions, undefined].map(startsByItself)).toEqual([false, false, true, true, true]);
  });

  test('finds what an example needs, also in its trigger, its agents and the workflows that it calls', () => {
    const nothing = { model: false, services: [], tables: [], called: [] };
    expect([firstExample, 'invoice-intake', 'order-invoices', 'table-dunning'].map(needsOfKey)).toEqual([
      { ...nothing, tables: ['invoices'] },
      { ...nothing, model: true, services: ['erp'] },
      { ...nothing, services: ['outlook', 'purchasing', 'onedrive'], called: ['book-order-invoice'] },
      { ...nothing, tables: ['open-items', 'reminders'], called: ['table-dunning-item'] },
    ]);
  });
});

describe('the examples in German', () => {
  test('lack no text, and no translation is left over', () => {
    const missing = texts.filter(({ line, isText }) => isText && !Object.hasOwn(german, line));
    const unused = Object.keys(german).filter((english) => !texts.some(({ line }) => line === english));
    expect({ missing, unused }).toEqual({ missing: [], unused: [] });
  });

  test('name every step, whose English id would be shown otherwise', () => {
    const steps = workflows.flatMap(({ definition }) => definition.steps as JsonObject[]);
    expect(steps.filter(({ name }) => !name)).toEqual([]);
  });

  test('label every field that a person fills in or a model reads out', () => {
    const unlabelled = (fields: Json | undefined): string[] =>
      Object.entries(objectOf(fields)).flatMap(([name, field]) => [
        ...(objectOf(field).label ? [] : [name]),
        ...unlabelled(objectOf(field).items),
      ]);
    const declared = workflows.flatMap(({ definition }) => [
      objectOf(definition.trigger).fields,
      ...(definition.steps as JsonObject[]).map((step) => (step.kind === 'agent' ? step.fills : step.fields)),
    ]);
    expect(declared.flatMap(unlabelled)).toEqual([]);
  });

  test('insert the same values as in English', () => {
    const valuesIn = (line: string) => (line.match(/(?<=\{\{ )[\w.]+|\{%.*?%\}/g) ?? []).sort().join();
    expect(Object.entries(german).filter(([en, de]) => valuesIn(en) !== valuesIn(de))).toEqual([]);
  });

  test.each([
    ['English', ({ definition }: Part) => definition],
    ['German', ({ definition }: Part) => inGerman(definition, german)],
  ])('compile, in %s', (_language, definitionOf) => {
    const withAddress = (definition: JsonObject) =>
      definition.database ? { ...definition, database: { url: 'postgres://user@host/name' } } : definition;
    const catalog = catalogWith(
      parts
        .filter((part) => !isWorkflow(part))
        .flatMap((part) => contractsOf(valueOf(compileIntegration(withAddress(definitionOf(part)))))),
    );
    const pin = { workflowId: 'example', version: 1, plan: 'example', isLent: true };
    const problems: string[] = [];
    function compile(part: Part): Callee {
      const callees = new Map(needsOf(part, workflows).called.map((called) => [called.key, compile(called)]));
      const compiled = compileWorkflow(definitionOf(part), catalog, callees);
      problems.push(...lines(compiled.problems).map((problem) => `${part.key}: ${problem}`));
      return { plan: compiled.plan!, pin, callees };
    }
    workflows.forEach(compile);
    expect(problems).toEqual([]);
  });
});
