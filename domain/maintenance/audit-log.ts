import { hasEntriesBefore, removeEntriesBefore } from '../../store/workspaces/audit.ts';
import type { Duty, Sweep } from '../duty.ts';

/** One command removes them all, so the only item is the time before which entries go. */
const expiredEntries: Sweep<Date> = {
  name: 'Expiring the audit log',
  async findDue({ auditDays }) {
    if (auditDays === undefined) return [];
    const time = new Date(Date.now() - auditDays * 24 * 3600_000);
    return (await hasEntriesBefore(time)) ? [time] : [];
  },
  idOf: () => 'entries',
  work: (time) => removeEntriesBefore(time),
};

/** Removes the entries that are older than STELLWERK_AUDIT_DAYS. */
export const auditLog: Duty = { everyMs: 10_000, sweeps: [expiredEntries] };
