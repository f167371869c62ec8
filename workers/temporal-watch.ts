import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import type { Logger } from 'pino';
import { bounded } from '../domain/temporal-calls.ts';
import { checkAllSchedulesNow } from '../store/definitions/installations.ts';
import { findNamespaceId, noteNamespaceId } from '../store/format.ts';
import { checkAllOpenRunsNow } from '../store/runs/runs.ts';

const lookEveryMs = 10_000;

/**
 * Temporal gives a namespace a random id when it creates it. So a Temporal with another id than the one that
 * MongoDB remembers is new, or has lost its data, and knows no run or schedule. They are all marked as due, and
 * the relay and the duty `schedules` rebuild them. The id is stored last, so that a crash in between leads here again.
 */
export async function rebuildIfTemporalIsNew(client: Client, log: Logger): Promise<void> {
  const { namespace } = client.options;
  const { namespaceInfo } = await bounded(client, () =>
    client.workflowService.describeNamespace({ namespace }),
  );
  const [id, known] = [String(namespaceInfo?.id), await findNamespaceId()];
  if (id === known) return;
  const runs = await checkAllOpenRunsNow();
  await checkAllSchedulesNow();
  if (known !== undefined && runs > 0)
    log.warn({ runs }, 'Temporal has lost its data. Open runs and schedules are rebuilt from MongoDB.');
  await noteNamespaceId(id);
}

export async function watchTemporal(client: Client, log: Logger, stopping: AbortSignal): Promise<void> {
  while (await sleep(lookEveryMs, true, { signal: stopping }).catch(() => false)) {
    await rebuildIfTemporalIsNew(client, log).catch((error: unknown) => {
      log.warn({ cause: String(error) }, 'Whether Temporal still has its data could not be checked.');
    });
  }
}
