import { findRunsToReview, putOffReview } from '../../store/runs/inbox.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { findWorkspacesWithChangedMembers, type WorkspaceRecord } from '../../store/workspaces/workspaces.ts';
import type { Duty, Sweep } from '../duty.ts';
import { markWaitsOfChangedMembers, reviewSeats } from '../runs/seat-reviews.ts';

const perRound = 200;

const changedWorkspaces: Sweep<WorkspaceRecord> = {
  name: 'Finding what waits for changed members',
  findDue: () => findWorkspacesWithChangedMembers(perRound),
  idOf: (workspace) => workspace._id,
  work: markWaitsOfChangedMembers,
  drains: true,
};

const dueRuns: Sweep<RunRecord> = {
  name: 'Reviewing the seats of a wait',
  findDue: () => findRunsToReview(perRound),
  idOf: (run) => run._id,
  work: reviewSeats,
  putOff: putOffReview,
  atOnce: 10,
  drains: true,
};

/** Escalates approvals and questions, and follows up on members who have left, are disabled or are absent. */
export const seats: Duty = { everyMs: 1000, sweeps: [changedWorkspaces, dueRuns] };
