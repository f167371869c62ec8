import { createHash } from 'node:crypto';
import { isJsonObject, type Json, type JsonObject } from '../../schemas/json.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { hasEnded, type Run } from '../../schemas/runs/run.ts';
import { compute } from '../computation/compute.ts';
import { Refusal } from '../errors.ts';
import { awaitRun } from '../runs/following.ts';
import type { LongPoll } from '../runs/watch.ts';
import type { ApiServices } from '../services.ts';
import type { Entrance } from './addresses.ts';
import { openSigningSecret } from './secrets.ts';
import { verifySignature } from './signatures.ts';
import { idempotencyKeyOf } from './start.ts';
import { startWithUploads, type FieldUpload, type StoredUpload } from './uploads.ts';

type Webhook = Entrance<'webhook'>;

export interface Delivery {
  body: Json;
  /** The files of a multipart body. */
  uploads: FieldUpload[];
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
    const remedy = phrase(
      'Its owner must send "signingSecret" to PUT /workflows/{key}/installation.',
      'Wer ihn installiert hat, muss „signingSecret“ an PUT /workflows/{key}/installation senden.',
    );
    throw new Refusal(
      'unauthenticated',
      phrase(
        `This webhook has no secret to check a signature with. ${en(remedy)}`,
        `Dieser Webhook hat kein Geheimnis, mit dem sich eine Signatur prüfen ließe. ${de(remedy)}`,
      ),
    );
  }
  verifySignature(trigger.signature, secret, headers, bodies);
}

/** Gives the id of the delivery's run. A repeat gets that of the first. */
export async function acceptDelivery(
  services: ApiServices,
  webhook: Webhook,
  delivery: Delivery,
): Promise<string> {
  const { query } = delivery;
  // A program that sends bytes need not name them.
  const uploads = delivery.uploads.map((upload) => ({ ...upload, name: upload.name || upload.field }));
  // Only the size is a reason to refuse. For an empty attachment, the sender would give up the whole delivery.
  const large = uploads.find(({ bytes }) => bytes.length > limits.fileBytes);
  if (large) {
    const limit = describeBytes(limits.fileBytes);
    throw new Refusal(
      'too_large',
      phrase(
        `The file "${large.name.slice(0, 200)}" is larger than the limit of ${limit}.`,
        `Die Datei „${large.name.slice(0, 200)}“ ist größer als die Grenze von ${limit}.`,
      ),
    );
  }
  const idempotencyKey = await keyOf(webhook, delivery);
  return startWithUploads(services, webhook, { uploads, idempotencyKey }, (stored) => {
    const body = withFiles(delivery.body, stored);
    return {
      input: { body, query },
      fields: { body: { value: body, origins: ['trigger'] }, query: { value: query, origins: ['trigger'] } },
      files: stored.map(([, file]) => file),
    };
  });
}

async function keyOf(
  { installation, trigger: { dedupe }, plan }: Webhook,
  { body, uploads, query, headers, idempotencyKey }: Delivery,
): Promise<string | undefined> {
  if (dedupe) {
    const { timezone, locale } = plan.workflow;
    // A file gets a new id each time it is stored, so here its content stands in for the id.
    const files = uploads.map(({ field, name, declaredType, bytes }): StoredUpload => {
      const id = createHash('sha256').update(bytes).digest('hex');
      return [field, { id, name, type: declaredType, size: bytes.length }];
    });
    const parts = { body: withFiles(body, files), query, headers };
    const identity = await compute(installation.workspace, 'identityOf', dedupe, parts, { timezone, locale });
    if (identity) return idempotencyKeyOf(installation, 'dedupe', identity);
  }
  return idempotencyKey && idempotencyKeyOf(installation, 'header', idempotencyKey);
}

/** Puts each file under the name of its part. As with texts, a name that comes more than once gives a list. */
function withFiles(body: Json, files: StoredUpload[]): Json {
  if (files.length === 0 || !isJsonObject(body)) return body;
  const lists = new Map(Object.entries(body).map(([name, value]) => [name, [value].flat()]));
  for (const [name, file] of files) if (!lists.get(name)?.push(file)) lists.set(name, [file]);
  return Object.fromEntries(
    [...lists].map(([name, list]) => [name, list.length > 1 ? list : (list[0] ?? '')]),
  );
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
