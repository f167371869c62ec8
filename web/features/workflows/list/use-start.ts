import { useState } from 'react';
import type { JsonObject } from '../../../../schemas/json.ts';
import { Run } from '../../../../schemas/runs/run.ts';
import { call, path } from '../../../api/client.ts';
import { newIdempotencyKey } from '../../../api/idempotency.ts';

/** A form's values and their start. Sent again after a lost answer, the same values start no second run. */
export function useStart(workflow: string, initial: JsonObject = {}) {
  const [{ values, key }, setForm] = useState(() => ({ values: initial, key: newIdempotencyKey() }));
  return {
    values,
    setValues: (changed: JsonObject) => setForm({ values: changed, key: newIdempotencyKey() }),
    start: (asTest?: { draft: true; revision: string | undefined }) =>
      call('POST', path`/workflows/${workflow}/runs`, Run, {
        body: { input: values, ...asTest },
        headers: { 'Idempotency-Key': key },
      }),
  };
}
