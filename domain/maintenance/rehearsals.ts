import { checkLater } from '../../engine/check-times.ts';
import { limits } from '../../schemas/limits.ts';
import {
  idsOfDueRehearsals,
  idsOfRehearsalsBefore,
  setRehearsalCheck,
} from '../../store/rehearsals/rehearsals.ts';
import type { Duty, Sweep } from '../duty.ts';
import { eraseRehearsal } from '../rehearsals/deletion.ts';

const openRehearsals: Sweep<string> = {
  name: 'Starting a rehearsal',
  findDue: () => idsOfDueRehearsals(),
  idOf: String,
  async work(id, { background }) {
    await background.rehearse(id);
    await setRehearsalCheck(id, checkLater(new Date()));
  },
};

const oldRehearsals: Sweep<string> = {
  name: 'Removing a rehearsal',
  findDue: () => idsOfRehearsalsBefore(new Date(Date.now() - limits.rehearsalHours * 3600_000)),
  idOf: String,
  work: (id) => eraseRehearsal(id),
};

/** Sees to it that each open rehearsal has an execution, and removes the old ones. */
export const rehearsals: Duty = { everyMs: 5000, sweeps: [oldRehearsals, openRehearsals] };
