import { Router, type Request, type Response } from 'express';
import { chargeTo, releaseMemory } from '../../capacity/memory.ts';
import { parseOrRefuse } from '../../domain/errors.ts';
import type { ApiServices } from '../../domain/services.ts';
import {
  addressPaths,
  findEntrance,
  refuseIfPaused,
  type Entrance,
} from '../../domain/triggers/addresses.ts';
import { graphChallengeIn, metaChallengeIn, slackChallengeIn } from '../../domain/triggers/handshakes.ts';
import { acceptDelivery, authenticateDelivery, awaitEnding } from '../../domain/triggers/webhooks.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { WaitQuery } from '../../schemas/runs/requests.ts';
import { budgeted } from '../admission.ts';
import { sendJson } from '../bodies.ts';
import { sendProblem } from '../errors.ts';
import { stopOf } from '../stop.ts';
import { idempotencyKeyIn, readContent } from './content.ts';
import { readUrlencoded } from './form-data.ts';
import { readPayload } from './payload.ts';
import { perMinute } from '../rates.ts';

const path = `${addressPaths.webhook}/:token` as const;
const bareWaitSeconds = 30;

function readQuery({ originalUrl }: Request) {
  const { wait, ...query } = readUrlencoded(Buffer.from(originalUrl.replace(/^[^?]*\??/, ''), 'latin1'));
  return { query, seconds: parseOrRefuse(WaitQuery, { wait: wait === '' ? bareWaitSeconds : wait }).wait };
}

function headersOf({ headers }: Request): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, String(value)]));
}

/** Starts the delivery's run, unless the sender only checks the address. The body is let go when this returns. */
async function receiveDelivery(services: ApiServices, webhook: Entrance<'webhook'>, request: Request) {
  const mayHoldFiles = request.is('multipart/form-data');
  const content = await readContent(request, mayHoldFiles ? limits.submissionBytes : limits.requestBytes);
  const headers = headersOf(request);
  // Senders that compress differ in which of the two they sign.
  authenticateDelivery(services, webhook, headers, [content.sent, content.bytes]);
  const { query, seconds } = readQuery(request);
  const payload = await readPayload(content);
  const [body, uploads] = [payload.value, payload.format === 'form' ? payload.uploads : []];
  const challenge = slackChallengeIn(body, webhook);
  if (challenge !== undefined) return { challenge };
  const delivery = { body, uploads, query, headers, idempotencyKey: idempotencyKeyIn(request) };
  return { id: await acceptDelivery(services, webhook, delivery), seconds };
}

/** The text is the sender's, so no browser may take it for a page. */
function sendChallenge(response: Response, challenge: string): void {
  response.type('text/plain').set('X-Content-Type-Options', 'nosniff').end(challenge);
}

/** The addresses of webhooks. The token in the path stands in for a key. */
export function webhooks(services: ApiServices, shutdown: AbortSignal): Router {
  const count = perMinute(limits.deliveriesPerMinute, phrase('deliveries', 'Zustellungen'), ({ params }) =>
    String(params.token),
  );
  async function enter(request: Request, response: Response): Promise<Entrance<'webhook'>> {
    const webhook = await findEntrance('webhook', String(request.params.token));
    chargeTo(webhook.owner.workspace);
    await count(request, response);
    return webhook;
  }
  return Router()
    .post(
      path,
      budgeted(async (request, response) => {
        const stop = stopOf(response.set('Cache-Control', 'no-store'), shutdown);
        const webhook = await enter(request, response);
        // A check of the address starts no run, so it is answered during a pause too.
        const ofGraph = graphChallengeIn(readQuery(request).query, webhook);
        if (ofGraph !== undefined) {
          sendChallenge(response, ofGraph);
          return;
        }
        refuseIfPaused(webhook);
        const { id, seconds, challenge } = await receiveDelivery(services, webhook, request);
        if (id === undefined) {
          sendJson(response, { challenge });
          return;
        }
        releaseMemory();
        const ending = await awaitEnding(services, webhook, id, { seconds, stop });
        sendJson(response.status(ending ? 200 : 202), ending ?? { id });
      }),
    )
    .get(path, async (request, response, next) => {
      const { query } = readQuery(request);
      response.set('Cache-Control', 'no-store');
      const ofMeta =
        'hub.mode' in query
          ? metaChallengeIn(services.vault, query, await enter(request, response))
          : undefined;
      if (ofMeta === undefined) next();
      else sendChallenge(response, ofMeta);
    })
    .all(path, (_request, response) => {
      sendProblem(
        response.set('Allow', 'POST'),
        405,
        phrase(
          'A webhook takes only POST. No run was started.',
          'Ein Webhook nimmt nur POST an. Es wurde kein Lauf gestartet.',
        ),
      );
    });
}
