import type { Ports, Worker } from '../../engine/ports.ts';
import { newId } from '../../store/ids.ts';
import { storedRuns } from '../../store/runs/run-store.ts';
import { payerOf } from '../credit/payer.ts';
import { knowledgeFor } from '../knowledge/for-agents.ts';
import type { WorkerServices } from '../services.ts';
import { liveChats } from './chats.ts';
import { liveFiles } from './files.ts';
import { liveModels } from './models.ts';
import { livePermissions } from './permissions.ts';
import { liveTools } from './tools.ts';

/**
 * The ports on which real runs are done.
 * @param cancelled Aborts a model call.
 */
export function livePorts(services: WorkerServices, worker: Worker, cancelled: AbortSignal): Ports {
  return {
    ...storedRuns,
    chance: { random: Math.random, newId },
    tools: liveTools(services),
    models: liveModels(services, cancelled, payerOf),
    permissions: livePermissions,
    files: liveFiles,
    knowledge: knowledgeFor({ services, payerOf }),
    chats: liveChats(services),
    worker,
  };
}
