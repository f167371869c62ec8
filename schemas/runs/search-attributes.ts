import type { WaitRequest } from './waits.ts';

export type WaitsOn = WaitRequest['type'] | 'time' | 'event' | 'children' | 'branches' | 'card';

/** Keywords by which an operator finds executions in Temporal. An execution has all of them, or none. */
export const searchAttributeNames = ['StellwerkWorkspace', 'StellwerkWorkflow', 'StellwerkWaiting'] as const;

export type SearchAttributeName = (typeof searchAttributeNames)[number];
