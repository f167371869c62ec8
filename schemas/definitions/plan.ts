import { z } from 'zod';
import { ChatSetup } from '../chat/setup.ts';
import { KnowledgeSources } from '../knowledge/sources.ts';
import type { Step } from './steps.ts';
import { ToolContract } from './tools.ts';
import { Workflow } from './workflow.ts';

const PinnedWorkflow = z.object({
  workflowId: z.string(),
  version: z.int(),
  plan: z.string(),
  /** Its own author published the caller, and so lets all who may use the caller run it this way. */
  isLent: z.boolean(),
});
export type PinnedWorkflow = z.infer<typeof PinnedWorkflow>;

/** What publishing emits and a run executes. It never changes. */
export const Plan = z.object({
  workflow: Workflow,
  /** Every tool that a step uses, and the tools that their lookups use. */
  tools: z.record(z.string(), ToolContract),
  /** The workflows that it calls, by key. */
  workflows: z.record(z.string(), PinnedWorkflow).optional(),
  /** By the id of each agent step that has any. */
  knowledge: z.record(z.string(), KnowledgeSources).optional(),
  /** Present if it answers a message in a conversation. */
  chat: ChatSetup.optional(),
});
export type Plan = z.infer<typeof Plan>;

/** A published workflow as the compiler of a caller sees it. */
export interface Callee {
  pin: PinnedWorkflow;
  plan: Plan;
  callees: Callees;
}
export type Callees = ReadonlyMap<string, Callee>;

export interface SkeletonStep {
  id: string;
  kind: Step['kind'];
  name: string;
}

/** The only part of a plan that Temporal sees. The first step follows the trigger. */
export interface Skeleton {
  steps: SkeletonStep[];
}
