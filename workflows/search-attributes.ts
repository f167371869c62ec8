import { upsertSearchAttributes, workflowInfo } from '@temporalio/workflow';
import type { SearchAttributeName, WaitsOn } from '../schemas/runs/search-attributes.ts';

// An execution that began without the attributes never sets one: its namespace may lack them, and so
// may the history that it replays.

const keyword = (name: SearchAttributeName) => ({ name, type: 'KEYWORD' }) as const;
const waiting = keyword('StellwerkWaiting');
const workflow = keyword('StellwerkWorkflow');

/** The command leaves with the workflow task that is under way. */
export function showWaiting(value: WaitsOn | 'no'): void {
  const shown = workflowInfo().typedSearchAttributes.get(waiting);
  if (shown !== undefined && shown !== value) upsertSearchAttributes([{ key: waiting, value }]);
}

/** Without a type, the child is a part of this run. */
export function attributesOfChild(workflowType?: string) {
  const own = workflowInfo().typedSearchAttributes;
  if (own.get(waiting) === undefined) return undefined;
  return own.updateCopy([
    { key: waiting, value: 'no' },
    ...(workflowType ? [{ key: workflow, value: workflowType.replace(/@.*/, '') }] : []),
  ]);
}
