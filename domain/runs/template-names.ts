import { rememberNames, unreadTemplatesIn } from '../../compiler/templates/references.ts';
import type { Json } from '../../schemas/json.ts';
import type { ActiveStep } from './active-step.ts';

/**
 * A step asks in many places which fields its templates use. Parsing a huge template takes seconds, so it is
 * done here beforehand, where it can leave the main thread.
 */
export async function readTemplatesOf(step: ActiveStep): Promise<void> {
  const lookups = Object.values(step.plan.tools).map(({ lookup }) => lookup);
  const texts = unreadTemplatesIn([step.definition, lookups] as Json);
  if (texts.length) rememberNames(await step.compute('namesOfTemplates', texts));
}
