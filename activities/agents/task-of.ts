import type { ActiveStep } from '../../domain/runs/active-step.ts';
import type { WorkerServices } from '../../domain/services.ts';
import { chatTask } from '../chat/task.ts';
import { supervisorTask } from '../supervisor/task.ts';
import type { CallTool } from '../tool-slots.ts';
import { fillTask } from './fill-task.ts';
import { responsibilityTask } from './responsibility-task.ts';
import type { AgentTask } from './task.ts';

export async function taskOf(
  services: WorkerServices,
  callTool: CallTool,
  step: ActiveStep,
): Promise<AgentTask> {
  if (step.plan.chat) return chatTask(services, callTool, step, step.plan.chat);
  if (!step.definition) return responsibilityTask(step);
  return step.definition.kind === 'supervisor' ? supervisorTask(step) : fillTask(services, callTool, step);
}
