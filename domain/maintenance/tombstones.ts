import { idsOfTombstones } from '../../store/runs/tombstones.ts';
import type { Duty, Sweep } from '../duty.ts';
import { removeContentOf } from '../runs/deletion.ts';

const runsPerBatch = 1000;

/** An item is a batch of runs, since one command per collection serves them all. */
const lateContent: Sweep<string[]> = {
  name: 'Removing what was stored for deleted runs',
  async findDue() {
    const runs = await idsOfTombstones();
    const batches = [];
    for (let from = 0; from < runs.length; from += runsPerBatch)
      batches.push(runs.slice(from, from + runsPerBatch));
    return batches;
  },
  idOf: ([first]) => `from ${first}`,
  work: (runs) => removeContentOf(runs),
};

/** Removes what a call that was under way has stored since its run was deleted. A tombstone expires by itself. */
export const tombstones: Duty = { everyMs: 5000, sweeps: [lateContent] };
