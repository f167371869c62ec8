import { limits } from '../schemas/limits.ts';
import { MemoryBudget } from './memory-budget.ts';

// A step can hold its memory through minutes of a model's call. Requests have a budget of their own, so that
// they never wait for that.
export const requestMemory = new MemoryBudget(limits.requestMemory);
export const stepMemory = new MemoryBudget(limits.stepMemory);
