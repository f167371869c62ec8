import { callForEach, form, orderingItem } from '../../children/support.ts';
import { engine, publish } from './support.ts';

/** Publishes a parent that orders each item of its input `list` through a child. */
export const publishList = (order: object = {}, call: object = {}) =>
  publish({
    trigger: form({ list: { type: 'json' } }),
    steps: [callForEach(publish(orderingItem(order)), call)],
  });

export const ordered = () => engine.erp.received('/orders').map(({ json }) => Number(json?.n));
