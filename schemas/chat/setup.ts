import { z } from 'zod';
import { KnowledgeSources } from '../knowledge/sources.ts';

const OfferedWorkflow = z.object({
  /** A workflow that is deleted and made anew under the same key has another id. */
  id: z.string(),
  key: z.string(),
  name: z.string(),
  /** Absent if the person may not use it, and so may not see its form. */
  plan: z.string().optional(),
});
export type OfferedWorkflow = z.infer<typeof OfferedWorkflow>;

const Subagent = z.object({ key: z.string(), description: z.string(), plan: z.string() });
export type Subagent = z.infer<typeof Subagent>;

/** What the plan of a reply holds beside its one agent step. */
export const ChatSetup = z.object({
  /** A subagent answers another agent, and has only tools that read. */
  isSubagent: z.boolean(),
  auto: z.boolean(),
  /** The keys of the person's connections, by service. */
  connections: z.record(z.string(), z.string()),
  sources: KnowledgeSources,
  workflows: z.array(OfferedWorkflow),
  subagents: z.array(Subagent),
  /** The id of the agent, if the person may add to its documents. */
  editableAgent: z.string().optional(),
  mayAddKnowledge: z.boolean(),
});
export type ChatSetup = z.infer<typeof ChatSetup>;
