import { removePlansOf } from '../../store/definitions/plans.ts';
import { removeItemsOf } from '../../store/rehearsals/items.ts';
import { removeRehearsal } from '../../store/rehearsals/rehearsals.ts';

/** Its own record goes last, so that the duty `rehearsals` finishes a removal that was cut off. */
export async function eraseRehearsal(rehearsal: string): Promise<void> {
  await removeItemsOf(rehearsal);
  await removePlansOf(rehearsal);
  await removeRehearsal(rehearsal);
}
