import { z } from 'zod';
import { releaseMemory } from '../../capacity/memory.ts';
import { actOnRuns } from '../../domain/runs/bulk.ts';
import { getCauses } from '../../domain/runs/causes.ts';
import { getRunContext } from '../../domain/runs/context.ts';
import { cancelRun, resumeRun, retryRun } from '../../domain/runs/control.ts';
import { deleteRun } from '../../domain/runs/deletion.ts';
import { awaitRun, followRun } from '../../domain/runs/following.ts';
import { getJournal } from '../../domain/runs/journal.ts';
import { startRun } from '../../domain/runs/start.ts';
import { getRuns } from '../../domain/runs/views.ts';
import { pageOf, PageQuery } from '../../schemas/paging.ts';
import { BulkRequest, BulkResult } from '../../schemas/runs/bulk.ts';
import { StoppedGroup } from '../../schemas/runs/causes.ts';
import { ResumeRequest, RunFilter, RunsQuery, StartRequest, WaitQuery } from '../../schemas/runs/requests.ts';
import { JournalEntry, Run, RunContext } from '../../schemas/runs/run.ts';
import { callerOf } from '../callers.ts';
import { sendEvents } from '../events.ts';
import { IdempotencyHeaders, idempotencyKeyOf } from '../idempotency.ts';
import { languageOf } from '../language.ts';
import { route, type Exchange } from '../route.ts';

const answersRun = { query: WaitQuery, answer: Run };

function theRun({ services, member, stop, query }: Exchange & { query: { wait: number } }, id: string) {
  return awaitRun(services, member, id, { seconds: query.wait, stop });
}

/** A run can wait for months, so its stream would outlast a revoked key or a session. */
async function* whileAdmitted({ services, member, request, response, stop }: Exchange, id: string) {
  for await (const run of followRun(services, member, id, stop)) {
    if (response.headersSent) await callerOf(services, request, response);
    yield run;
  }
}

export const runRoutes = [
  route(
    {
      method: 'post',
      path: '/workflows/{key}/runs',
      summary: 'Start a run',
      headers: IdempotencyHeaders,
      body: StartRequest,
      status: 201,
      ...answersRun,
    },
    async (call) => {
      const { services, member, params, body, request, response } = call;
      const idempotencyKey = idempotencyKeyOf(request);
      const { id, isNew } = await startRun(services, member, params.key, { ...body, idempotencyKey });
      // A long poll may take minutes, and the input is not needed for that.
      body.input = {};
      releaseMemory();
      // Also on a later 503, so that a caller can find the run that was accepted.
      response.status(isNew ? 201 : 200).location(`${request.baseUrl}/runs/${id}`);
      return awaitRun(services, member, id, { seconds: call.query.wait, stop: call.stop }, isNew);
    },
  ),
  route(
    {
      method: 'get',
      path: '/runs',
      summary: 'List runs, newest first',
      query: RunsQuery,
      answer: pageOf(Run),
    },
    ({ member, query }) => getRuns(member, query),
  ),
  route(
    {
      method: 'get',
      path: '/runs/causes',
      summary: 'Count the failed and interrupted runs by what has stopped them',
      query: RunFilter,
      answer: z.object({ items: z.array(StoppedGroup) }),
    },
    ({ member, query }) => getCauses(member, query),
  ),
  route(
    {
      method: 'post',
      path: '/runs/bulk',
      summary: 'Do one thing to many runs',
      body: BulkRequest,
      answer: BulkResult,
    },
    ({ services, member, body }) => actOnRuns(services, member, body),
  ),
  route({ method: 'get', path: '/runs/{id}', summary: 'Get a run', ...answersRun }, (call) =>
    theRun(call, call.params.id),
  ),
  route(
    { method: 'delete', path: '/runs/{id}', summary: 'Delete an ended run with all its content' },
    ({ member, params }) => deleteRun(member, params.id),
  ),
  route(
    {
      method: 'get',
      path: '/runs/{id}/events',
      summary: 'Follow a run: each event is the whole run, until it has ended',
      streams: 'text/event-stream',
    },
    (call) => sendEvents(call.response, Run, whileAdmitted(call, call.params.id), call.stop),
  ),
  route(
    {
      method: 'get',
      path: '/runs/{id}/journal',
      summary: 'List the model turns, reads, writes and decisions of a run',
      query: PageQuery,
      answer: pageOf(JournalEntry),
    },
    ({ request, member, params, query }) => getJournal(member, params.id, query, languageOf(request)),
  ),
  route(
    {
      method: 'get',
      path: '/runs/{id}/context',
      summary: "Get a run's definition and its page in Temporal",
      answer: RunContext,
    },
    ({ services, member, params }) => getRunContext(services, member, params.id),
  ),
  route(
    { method: 'post', path: '/runs/{id}/cancel', summary: 'Cancel a run', ...answersRun },
    async (call) => {
      await cancelRun(call.services, call.member, call.params.id);
      return theRun(call, call.params.id);
    },
  ),
  route(
    {
      method: 'post',
      path: '/runs/{id}/discard',
      summary: 'Give up an interrupted or failed run',
      ...answersRun,
    },
    async (call) => {
      await cancelRun(call.services, call.member, call.params.id, { onlyStopped: true });
      return theRun(call, call.params.id);
    },
  ),
  route(
    { method: 'post', path: '/runs/{id}/retry', summary: 'Go on from the failed step', ...answersRun },
    async (call) => {
      await retryRun(call.services, call.member, call.params.id);
      return theRun(call, call.params.id);
    },
  ),
  route(
    {
      method: 'post',
      path: '/runs/{id}/resume',
      summary: 'Resume an interrupted run',
      body: ResumeRequest,
      ...answersRun,
    },
    async (call) => {
      await resumeRun(call.services, call.member, call.params.id, call.body);
      return theRun(call, call.params.id);
    },
  ),
];
