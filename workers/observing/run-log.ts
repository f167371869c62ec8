import type { Logger } from 'pino';
import { visibleIdOf } from '../../engine/run-state.ts';
import type { Observer } from '../../store/observers.ts';

/** Only ids and names: a step's error may quote users' data. */
export function runLog(log: Logger): Observer {
  return {
    runChanged({ before, after, finished }) {
      const { workspace, workflow, status, current } = after;
      const [run, branch] = [visibleIdOf(after), after.branch?.name];
      for (const ended of finished)
        log.debug({ run, step: ended.step, status: ended.status }, 'A step has ended.');
      if (status === before.status) return;
      const level = status === 'failed' || status === 'interrupted' ? 'info' : 'debug';
      log[level](
        { run, branch, workspace, workflow, step: current.step, status },
        "A run's status has changed.",
      );
    },
    callEnded({ run, kind, name, outcome, seconds }) {
      const ms = Math.round(seconds * 1000);
      log.debug(
        { run: visibleIdOf(run), step: run.current.step, kind, to: name, outcome, ms },
        'A call has ended.',
      );
    },
  };
}
