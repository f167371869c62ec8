import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import type { WriteContext } from '../service.ts';

/**
 * An event bears the mark of the last run that changed it. If that is another than at the first attempt, a
 * repeat cannot tell whether it came before, and would undo the later change.
 */
export async function requireSameLastWrite(mark: string | null, context: WriteContext): Promise<void> {
  const before = await context.remember(
    'mark',
    () => Promise.resolve(mark),
    () => Promise.resolve(!context.isRepeat),
  );
  if (mark !== before)
    throw new ToolFault(
      'refused',
      phrase(
        'another run has changed the event since',
        'Ein anderer Lauf hat den Termin inzwischen geändert',
      ),
    );
}
