import { EventEmitter } from 'node:events';
import type { RunStatus } from '../../schemas/runs/run.ts';

/** Tells of each change of a run that this process has stored, sooner and more cheaply than MongoDB can. */
export const ownChanges = new EventEmitter<{ run: [id: string, status: RunStatus] }>();
