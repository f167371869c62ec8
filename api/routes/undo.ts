import { awaitRun } from '../../domain/runs/following.ts';
import { previewUndo, skipWriteOfUndoRun, undoRun } from '../../domain/runs/undo.ts';
import { WaitQuery } from '../../schemas/runs/requests.ts';
import { Run } from '../../schemas/runs/run.ts';
import { UndoPreview } from '../../schemas/runs/undo.ts';
import { route } from '../route.ts';

const answersRun = { query: WaitQuery, answer: Run };

export const undoRoutes = [
  route(
    {
      method: 'get',
      path: '/runs/{id}/undo',
      summary: 'List what undoing a run would take back, and what it would leave',
      answer: UndoPreview,
    },
    ({ member, params }) => previewUndo(member, params.id),
  ),
  route(
    {
      method: 'post',
      path: '/runs/{id}/undo',
      summary: 'Start a run that takes back the writes of a failed, rejected or cancelled one',
      ...answersRun,
    },
    async ({ services, member, params, query, stop }) => {
      const started = await undoRun(services, member, params.id);
      // The answer is the run that was named. It has ended already, so `wait` is for its undo run, or for that to start.
      if (query.wait > 0)
        await awaitRun(services, member, started ?? params.id, { seconds: query.wait, stop });
      return awaitRun(services, member, params.id, { seconds: 0, stop });
    },
  ),
  route(
    {
      method: 'post',
      path: '/runs/{id}/skip-undo',
      summary: 'Let a failed or rejected undo run go on, and leave the write that it could not take back',
      ...answersRun,
    },
    async ({ services, member, params, query, stop }) => {
      await skipWriteOfUndoRun(services, member, params.id);
      return awaitRun(services, member, params.id, { seconds: query.wait, stop });
    },
  ),
];
