import { phrase } from '../../schemas/phrase.ts';
import type { Problem } from '../../schemas/problems.ts';
import type { ResumeRequest } from '../../schemas/runs/requests.ts';
import type { Outcome } from '../../schemas/runs/waits.ts';
import type { RunState } from '../run-state.ts';
import type { RunStore } from '../run-store.ts';

/** What an interrupted run needs from the person who resumes it. Most need nothing. */
type Demand = { type: 'verdict' } | { type: 'result'; names: string[] } | undefined;

export async function demandOf({ waits, values }: RunStore, { waiting }: RunState): Promise<Demand> {
  if (waiting?.write !== undefined) return { type: 'verdict' };
  const wait = waiting && (await waits.find(waiting.id));
  const request = wait && (await values.load(wait.request));
  const needs = request?.type === 'interruption' ? request.needs : undefined;
  return needs && { type: 'result', names: needs.map(({ name }) => name) };
}

export function meets({ outcome, result }: ResumeRequest, demand: Demand): boolean {
  switch (demand?.type) {
    case 'verdict':
      return outcome === 'done' || (outcome === 'not_done' && result === undefined);
    case 'result':
      return outcome !== 'not_done' && result !== undefined && result !== null;
    case undefined:
      return outcome === undefined && result === undefined;
  }
}

/** Says why a request meets none of these demands. */
export function misfitOf({ outcome }: ResumeRequest, demands: Demand[]): Problem {
  if (demands.some((demand) => demand?.type === 'verdict')) {
    return outcome
      ? { path: 'result', message: phrase('goes with "done" only', 'ist nur zusammen mit „done“ möglich') }
      : {
          path: 'outcome',
          message: phrase(
            'is required: check the service, then say "done" or "not_done"',
            'fehlt: Sehen Sie im Dienst nach, und geben Sie an, ob der Schreibzugriff angekommen ist („done“ oder „not_done“)',
          ),
        };
  }
  const needed = demands.find((demand) => demand?.type === 'result');
  if (!needed)
    return {
      path: outcome ? 'outcome' : 'result',
      message: phrase(
        'is only for a write whose outcome is unknown',
        'gilt nur für einen Schreibzugriff mit unklarem Ausgang',
      ),
    };
  return outcome === 'not_done'
    ? {
        path: 'outcome',
        message: phrase(
          'cannot be "not_done": the write is settled as done, and is not sent again',
          'kann nicht „not_done“ sein: Der Schreibzugriff ist angekommen und wird nicht erneut gesendet',
        ),
      }
    : {
        path: 'result',
        message: phrase(
          `is required: later steps need ${needed.names.join(', ')}`,
          `fehlt: Spätere Schritte brauchen ${needed.names.join(', ')}`,
        ),
      };
}

export function outcomeOf(by: string, { outcome, result }: ResumeRequest): Outcome {
  if (outcome === 'done' || result !== undefined) return { status: 'done', by, result: result ?? null };
  return { status: outcome ?? 'resumed', by };
}
