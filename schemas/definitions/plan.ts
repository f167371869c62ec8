import type { Step } from './steps.ts';
import type { ToolContract } from './tools.ts';
import type { Workflow } from './workflow.ts';

/** What publishing emits and a run executes. It never changes. */
export interface Plan {
  workflow: Workflow;
  /** Every tool that a step uses, and the tools that their lookups use. */
  tools: Record<string, ToolContract>;
}

export interface SkeletonStep {
  id: string;
  kind: Step['kind'];
  name: string;
}

/** The only part of a plan that Temporal sees. The first step follows the trigger. */
export interface Skeleton {
  steps: SkeletonStep[];
}
