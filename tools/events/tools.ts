import { phrase } from '../../schemas/phrase.ts';
import { EventRequest } from '../../schemas/runs/sent-events.ts';
import { defineBuiltin } from '../tool.ts';

export const eventTools = [
  defineBuiltin({
    name: 'events.send',
    description: phrase(
      "Sends an event to the runs of this run's owner that wait for its name and key, or will. Gives `{ id }`.",
      'Sendet ein Ereignis an die Läufe desselben Mitglieds, die jetzt oder später auf seinen Namen und Schlüssel warten. Liefert `{ id }`.',
    ),
    readOnly: false,
    input: EventRequest,
    run: async (event, { sendEvent }) => ({ result: await sendEvent(event), origins: [] }),
  }),
];
