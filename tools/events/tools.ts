import { EventRequest } from '../../schemas/runs/sent-events.ts';
import { defineBuiltin } from '../tool.ts';

export const eventTools = [
  defineBuiltin({
    name: 'events.send',
    description:
      "Sends an event to the runs of this run's owner that wait for its name and key, or will. Gives `{ id }`.",
    readOnly: false,
    input: EventRequest,
    run: async (event, { sendEvent }) => ({ result: await sendEvent(event), origins: [] }),
  }),
];
