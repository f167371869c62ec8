import type { ChatSetup } from '../chat/setup.ts';
import type { KnowledgeSources } from '../knowledge/sources.ts';
import type { Step } from './steps.ts';
import type { ToolContract } from './tools.ts';
import type { Workflow } from './workflow.ts';

/** What publishing emits and a run executes. It never changes. */
export interface Plan {
  workflow: Workflow;
  /** Every tool that a step uses, and the tools that their lookups use. */
  tools: Record<string, ToolContract>;
  /** The workflows that it calls, by key. */
  workflows?: Record<string, PinnedWorkflow>;
  /** By the id of each agent step that has any. */
  knowledge?: Record<string, KnowledgeSources>;
  /** Present if it answers a message in a conversation. */
  chat?: ChatSetup;
}

export interface PinnedWorkflow {
  workflowId: string;
  version: number;
  plan: string;
  /** Its own author published the caller, and so lets all who may use the caller run it this way. */
  isLent: boolean;
}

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
  /** Its one next step, if both are plain. */
  plainNext?: string;
}

/** The only part of a plan that Temporal sees. The first step follows the trigger. */
export interface Skeleton {
  steps: SkeletonStep[];
}
