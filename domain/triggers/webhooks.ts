import { isJsonObject, type Json, type JsonObject } from '../../schemas/json.ts';
import { hasEnded, type Run } from '../../schemas/runs/run.ts';
import { compute } from '../computation/compute.ts';
import { Refusal } from '../errors.ts';
import { awaitRun } from '../runs/following.ts';
import type { LongPoll } from '../runs/watch.ts';
import type { ApiServices } from '../services.ts';
import type { Entrance } from './addresses.ts';
import { openSigningSecret } from './secrets.ts';
import { verifySignature } from './signatures.ts';
import { idempotencyKeyOf, startTriggeredRun } from './start.ts';

type Webhook = Entrance<'webhook'>;

export interface Delivery {
  body: Json;
  query: JsonObject;
  /** In lower case. They serve `dedupe` and are never stored. */
  headers: Record<string, string>;
  idempotencyKey?: string;
}

export function authenticateDelivery(
  { vault }: ApiServices,
  { installation, trigger }: Webhook,
  headers: Delivery['headers'],
  bodies: Buffer[],
): void {
  if (!trigger.signature) return;
  const secret = openSigningSecret(vault, installation);
  if (!secret) {
    const remedy = 'Its owner must send "signingSecret" to PUT /workflows/{key}/installation.';
    throw new Refusal('unauthenticated', `This webhook has no secret to check a signature with. ${remedy}`);
  }
  verifySignature(trigger.signature, secret, headers, bodies);
}

/** Slack sends events only to an address that has repeated this text. */
export function challengeIn(body: Json, { trigger }: Webhook): Json | undefined {
  const asks = trigger.signature === 'slack' && isJsonObject(body) && body.type === 'url_verification';
  return asks ? body.challenge : undefined;
}

/** Gives the id of the delivery's run. A repeat gets that of the first. */
export async function acceptDelivery(
  services: ApiServices,
  { installation, trigger, plan }: Webhook,
  { idempotencyKey, ...delivery }: Delivery,
): Promise<string> {
  const { body, query } = delivery;
  const { timezone, locale } = plan.workflow;
  const identity =
    trigger.dedupe &&
    (await compute(installation.workspace, 'identityOf', trigger.dedupe, delivery, { timezone, locale }));
  const { id } = await startTriggeredRun(services, installation, {
    input: { body, query },
    fields: { body: { value: body, origins: ['trigger'] }, query: { value: query, origins: ['trigger'] } },
    files: [],
    idempotencyKey: identity
      ? idempotencyKeyOf(installation, 'dedupe', identity)
      : idempotencyKey && idempotencyKeyOf(installation, 'header', idempotencyKey),
  });
  return id;
}

/** All that a sender may learn of a run, if it ends in time. */
export async function awaitEnding(
  services: ApiServices,
  { owner }: Webhook,
  id: string,
  longPoll: LongPoll,
): Promise<Pick<Run, 'id' | 'status' | 'output'> | undefined> {
  if (longPoll.seconds === 0) return undefined;
  // The delivery is accepted. An error now would make the sender repeat it.
  const run = await awaitRun(services, owner, id, longPoll).catch(() => undefined);
  return run && hasEnded(run.status) ? { id, status: run.status, output: run.output } : undefined;
}
