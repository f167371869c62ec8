import type { ActiveStep } from '../active-step.ts';
import { fillTask } from '../agents/fill-task.ts';
import { workOn } from '../agents/loop.ts';
import type { StepResult } from '../results.ts';

/** The model fills the step's fields or, in a chat, answers a message. */
export async function runAgent(step: ActiveStep): Promise<StepResult> {
  const { chat } = step.plan;
  return workOn(step, chat ? await step.ports.chats.taskOf(step, chat) : fillTask(step));
}
