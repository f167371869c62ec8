import { listOf, objectOf, textOf } from '../../../compiler/outline/loose.ts';
import { parseSource } from '../../../compiler/source.ts';
import type { Json, JsonObject } from '../../../schemas/json.ts';

/** One document of a file in examples/: a workflow or an integration. */
export interface Part {
  key: string;
  source: string;
  definition: JsonObject;
}

/** What a workflow and those that it calls depend on. */
export interface Needs {
  model: boolean;
  /** The keys of services and integrations, such as `mail` or `erp`. */
  services: string[];
  /** By their full names. */
  tools: string[];
  tables: string[];
  /** Each comes after those that it calls, which is the order in which they can be published. */
  called: Part[];
}

export function partsOf(file: string): Part[] {
  return file
    .replace(/^# yaml-language-server.*\n/gm, '')
    .split(/^---\n/m)
    .map((source) => {
      const parsed = parseSource(source);
      const definition = objectOf(parsed.ok ? parsed.value : null);
      return { key: textOf(definition.key) ?? '', source, definition };
    });
}

export const isWorkflow = ({ definition }: Part): boolean => 'steps' in definition;

/** A definition that the member may not read is taken to do so. */
export const startsByItself = (definition: Json | undefined): boolean =>
  !['manual', 'form'].some((type) => type === objectOf(objectOf(definition).trigger).type);

const stepsOf = ({ definition }: Part) => listOf(definition.steps).map(objectOf);

function calledBy(workflow: Part, all: Part[]): Part[] {
  const keys = stepsOf(workflow)
    .flatMap((step) => [step, ...listOf(step.workflows).map(objectOf)])
    .map((call) => call.workflow);
  return all.filter(({ key }) => keys.includes(key)).flatMap((part) => [...calledBy(part, all), part]);
}

/** Their tools are always there, and need no connection. */
const ownServices = ['records', 'files', 'invoices', 'events'];

const distinct = <Item>(items: (Item | undefined)[]) => [...new Set(items.flatMap((item) => item ?? []))];

export function needsOf(workflow: Part, all: Part[]): Needs {
  const called = distinct(calledBy(workflow, all));
  const steps = [workflow, ...called].flatMap(stepsOf);
  const calls = steps.flatMap((step) => [step, ...listOf(step.tools).map(objectOf)]);
  const names = [objectOf(workflow.definition.trigger).event, ...calls.map(({ tool }) => tool)];
  return {
    model: steps.some(({ kind }) => kind === 'agent' || kind === 'supervisor'),
    services: distinct(names.map((name) => textOf(name)?.split('.')[0])).filter(
      (service) => !ownServices.includes(service),
    ),
    tools: distinct(calls.map(({ tool }) => textOf(tool))),
    tables: distinct(calls.map(({ input }) => textOf(objectOf(input).table))),
    called,
  };
}
