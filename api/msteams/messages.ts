import { Router } from 'express';
import { chargeTo } from '../../capacity/memory.ts';
import { messagesPath } from '../../domain/msteams/bots.ts';
import { receive } from '../../domain/msteams/receiving.ts';
import { Gate } from '../../domain/msteams/verifying.ts';
import type { ApiServices } from '../../domain/services.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { budgeted } from '../admission.ts';
import { readJson, sendJson } from '../bodies.ts';
import { perMinute, type RateLimit } from '../rates.ts';

/** The bots' messaging endpoints. Only refusals count by address, since all of Teams comes from a few. */
export function msTeamsMessages(services: ApiServices, countRefusal: RateLimit): Router {
  const gate = new Gate(services);
  const count = perMinute(
    limits.msTeamsPerMinute,
    phrase('messages', 'Nachrichten'),
    (_request, { locals }) => String(locals.sender),
  );
  return Router().post(
    `${messagesPath}/:bot`,
    budgeted(async (request, response) => {
      const token = /^Bearer +(.+)$/i.exec(request.get('Authorization') ?? '')?.[1] ?? '';
      const { bot, activity } = await gate
        .admit(String(request.params.bot), token, ({ workspace }) => {
          chargeTo(workspace);
          return readJson(request);
        })
        .catch(async (error: unknown) => {
          await countRefusal(request, response);
          throw error;
        });
      response.locals.sender = `${bot._id}/${activity.conversation.id}`;
      await count(request, response);
      const answer = await receive(services, bot, activity);
      if (answer) sendJson(response, answer);
      else response.end();
    }),
  );
}
