import { z } from 'zod';
import type { Localized } from '../schemas/localize.ts';
import { BulkResult, inPortions, type BulkRequest } from '../schemas/runs/bulk.ts';
import { StoppedGroup } from '../schemas/runs/causes.ts';
import type { RunFilter } from '../schemas/runs/requests.ts';
import type { Api } from './api.ts';

export async function fetchCauses(api: Api, query: RunFilter): Promise<Localized<StoppedGroup>[]> {
  return (await api.get('/runs/causes', z.object({ items: z.array(StoppedGroup) }), { query })).items;
}

/** Takes any number of ids. Each portion's results are given as they come. */
export function actOnRuns(api: Api, { ids, ...request }: BulkRequest) {
  return inPortions([...new Set(ids)], (some) =>
    api.call('POST', '/runs/bulk', BulkResult, { body: { ...request, ids: some } }),
  );
}
