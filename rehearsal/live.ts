import { payerOf } from '../domain/credit/payer.ts';
import { knowledgeFor } from '../domain/knowledge/for-agents.ts';
import { computeForRun } from '../domain/ports/compute.ts';
import { liveFiles } from '../domain/ports/files.ts';
import { liveModels } from '../domain/ports/models.ts';
import { livePermissions } from '../domain/ports/permissions.ts';
import type { WorkerServices } from '../domain/services.ts';
import type { RunState } from '../engine/run-state.ts';
import { limits } from '../schemas/limits.ts';
import { loadPlan } from '../store/definitions/plans.ts';
import { countTurn } from '../store/rehearsals/rehearsals.ts';
import type { LivePorts } from './terms.ts';

/** A replay cannot hand a step back to Temporal, so it waits for its turn for as long as the rehearsal lasts. */
const patience = { ms: limits.rehearsalMinutes * 60_000, waiting: Infinity };

/** What these ports cost is charged to the rehearsal's budget, and not to any run. */
export function livePortsOf(services: WorkerServices, rehearsal: string, over: AbortSignal): LivePorts {
  const payer = (run: RunState) => ({ ...payerOf(run), line: [rehearsal] });
  return {
    models: liveModels(services, over, payer),
    knowledge: knowledgeFor({ services, payerOf: payer }),
    files: liveFiles,
    loadPlan,
    patienceMs: services.patienceMs,
    mayStart: (run, called) => livePermissions.mayStart(run, called),
    compute: (run, name, args) => computeForRun(patience, run, name, args),
    countTurn: () => countTurn(rehearsal, limits.turnsPerRehearsal),
  };
}
