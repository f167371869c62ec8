import { upsertSearchAttributes, workflowInfo } from '@temporalio/workflow';
import type { SearchAttributeName, WaitsOn } from '../schemas/runs/search-attributes.ts';

// An execution that began without the attributes never sets one, because its namespace may lack them.

const keyword = (name: SearchAttributeName) => ({ name, type: 'KEYWORD' }) as const;
const waiting = keyword('StellwerkWaiting');
const workflow = keyword('StellwerkWorkflow');

/** Lets an operator list executions by what they wait for. */
export function showWaiting(value: WaitsOn | 'no'): void {
  const shown = workflowInfo().typedSearchAttributes.get(waiting);
  if (shown !== undefined && shown !== value) upsertSearchAttributes([{ key: waiting, value }]);
}

/** A supervisor is a part of its run, and so gives no `workflowType` of its own. */
export function attributesOfChild(workflowType?: string) {
  const own = workflowInfo().typedSearchAttributes;
  if (own.get(waiting) === undefined) return undefined;
  return own.updateCopy([
    { key: waiting, value: 'no' },
    ...(workflowType ? [{ key: workflow, value: workflowType.replace(/@.*/, '') }] : []),
  ]);
}
