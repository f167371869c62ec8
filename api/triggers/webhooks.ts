import { Router, type Request } from 'express';
import { chargeTo, releaseMemory } from '../../capacity/memory.ts';
import { parseOrRefuse, Refusal } from '../../domain/errors.ts';
import type { ApiServices } from '../../domain/services.ts';
import {
  addressPaths,
  findEntrance,
  refuseIfPaused,
  type Entrance,
} from '../../domain/triggers/addresses.ts';
import {
  acceptDelivery,
  authenticateDelivery,
  awaitEnding,
  challengeIn,
} from '../../domain/triggers/webhooks.ts';
import type { Json } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { WaitQuery } from '../../schemas/runs/requests.ts';
import { budgeted } from '../admission.ts';
import { sendJson } from '../bodies.ts';
import { sendProblem } from '../errors.ts';
import { stopOf } from '../stop.ts';
import { idempotencyKeyIn, readContent, type Content } from './content.ts';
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

async function readBody(content: Content): Promise<Json> {
  const payload = await readPayload(content);
  if (payload.format === 'form' && payload.uploads.length)
    throw new Refusal('unsupported', 'A webhook takes no files. Send them to a public form.');
  return payload.value;
}

/** Starts the delivery's run, unless the sender only checks the address. The body is let go when this returns. */
async function receiveDelivery(services: ApiServices, webhook: Entrance<'webhook'>, request: Request) {
  const content = await readContent(request, limits.requestBytes);
  const headers = headersOf(request);
  // Senders that compress differ in which of the two they sign.
  authenticateDelivery(services, webhook, headers, [content.sent, content.bytes]);
  const { query, seconds } = readQuery(request);
  const body = await readBody(content);
  const challenge = challengeIn(body, webhook);
  if (challenge !== undefined) return { challenge };
  const delivery = { body, query, headers, idempotencyKey: idempotencyKeyIn(request) };
  return { id: await acceptDelivery(services, webhook, delivery), seconds };
}

/** The addresses of webhooks. The token in the path stands in for a key. */
export function webhooks(services: ApiServices, shutdown: AbortSignal): Router {
  const count = perMinute(limits.deliveriesPerMinute, 'deliveries', ({ params }) => String(params.token));
  return Router()
    .post(
      path,
      budgeted(async (request, response) => {
        const stop = stopOf(response.set('Cache-Control', 'no-store'), shutdown);
        const webhook = await findEntrance('webhook', String(request.params.token));
        chargeTo(webhook.owner.workspace);
        await count(request, response);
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
    .all(path, (_request, response) => {
      sendProblem(response.set('Allow', 'POST'), 405, 'A webhook takes only POST. No run was started.');
    });
}
