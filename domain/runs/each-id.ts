import pLimit from 'p-limit';
import type { BulkResult } from '../../schemas/runs/bulk.ts';
import { Refusal } from '../errors.ts';

const idsAtOnce = 8;

/** Acts once on each id. A refusal of one stops no other. */
export async function actOnEach(ids: string[], act: (id: string) => Promise<unknown>): Promise<BulkResult> {
  const items = await pLimit(idsAtOnce).map(new Set(ids), async (id) => {
    try {
      await act(id);
      return { id, ok: true };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { id, ok: false, message: error.phrase, code: error.code };
    }
  });
  return { items };
}
