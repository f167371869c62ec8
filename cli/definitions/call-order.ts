import { calledKeys } from '../../compiler/outline/children.ts';
import { keyOf } from './findings.ts';
import type { Source } from './sources.ts';

export interface OrderedWorkflow {
  source: Source;
  /** The keys of a cycle of calls that this workflow closes. */
  cycle?: string[];
}

/** The workflows among the sources, each after those that it calls. */
export function inCallOrder(sources: Source[]): OrderedWorkflow[] {
  const workflows = sources.filter(({ definition }) => definition?.type === 'workflow');
  const byKey = new Map(workflows.map((source) => [keyOf(source), source]));
  const ordered = new Map<Source, OrderedWorkflow>();
  const visit = (source: Source, callers: Source[]) => {
    if (ordered.has(source)) return;
    const trail = [...callers, source];
    let cycle;
    for (const called of calledKeys(source.definition?.value ?? {}).flatMap((key) => byKey.get(key) ?? [])) {
      if (!trail.includes(called)) visit(called, trail);
      else cycle = [source, ...trail.slice(trail.indexOf(called))].map((member) => String(keyOf(member)));
    }
    ordered.set(source, { source, cycle });
  };
  for (const source of workflows) visit(source, []);
  return [...ordered.values()];
}
