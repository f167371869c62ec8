import { parseJson, stringifyJson, type Json } from '../../../schemas/json.ts';
import { de, en, phrase, type Phrase } from '../../../schemas/phrase.ts';
import { withoutSecrets } from '../../../schemas/secrets.ts';
import { describeBytes, limits } from '../../../schemas/limits.ts';
import type { InstallationRecord } from '../../../store/definitions/installations.ts';
import { findRunByIdempotencyKey } from '../../../store/runs/runs.ts';
import { ToolFault } from '../../../tools/faults.ts';
import type { Account, Occurrence, OwnWrite, SaveFile } from '../../../tools/service.ts';
import type { CommonServices } from '../../services.ts';
import { startTriggeredRun } from '../start.ts';
import { eventFiles, settleFiles } from './event-files.ts';

export interface Delivery {
  installation: InstallationRecord;
  /** The event's name. */
  source: string;
  account: Account;
  occurrence: Occurrence;
  idempotencyKey: string;
  ownWrites: () => Promise<OwnWrite[]>;
}

const eventBytes = limits.valueBytes / 2;

/**
 * Starts the run of one event, unless it has one, is gone, or is the workflow's own doing.
 * Throws a `ToolFault` if it cannot be loaded.
 */
export async function deliver(services: CommonServices, delivery: Delivery): Promise<void> {
  const { installation, source, occurrence, idempotencyKey } = delivery;
  if (await findRunByIdempotencyKey(idempotencyKey)) return;
  const { files, saveFile } = eventFiles(installation);
  try {
    const event = await load(delivery, saveFile);
    if (event === undefined) return;
    const writes = occurrence.isEchoOf ? await delivery.ownWrites() : [];
    if (writes.some((write) => occurrence.isEchoOf?.(write, writes))) return;
    await startTriggeredRun(services, installation, {
      input: { event },
      fields: { event: { value: event, origins: [source] } },
      files,
      idempotencyKey,
    });
  } finally {
    await settleFiles(installation._id, files);
  }
}

async function load(
  { occurrence, account, ownWrites }: Delivery,
  saveFile: SaveFile,
): Promise<Json | undefined> {
  const loaded = await occurrence.load({ saveFile, ownWrites });
  if (loaded === undefined) return undefined;
  const text = withoutSecrets(stringifyJson(loaded), account.secrets);
  if (Buffer.byteLength(text) > eventBytes)
    throw new ToolFault(
      'refused',
      phrase(
        `it is larger than the limit of ${describeBytes(eventBytes)}`,
        `es ist größer als die Grenze von ${describeBytes(eventBytes)}`,
      ),
    );
  return parseJson(text);
}

/** An event that was given up still gets its run, which says why it has no value. */
export async function deliverUnreadable(
  services: CommonServices,
  { installation, source, idempotencyKey }: Pick<Delivery, 'installation' | 'source' | 'idempotencyKey'>,
  { id, cause }: { id: string; cause: Phrase },
): Promise<void> {
  const event = {
    noValue: phrase(
      `The event ${id} of ${source} cannot be read: ${en(cause)}.`,
      `Das Ereignis ${id} von ${source} lässt sich nicht lesen: ${de(cause)}.`,
    ),
  };
  await startTriggeredRun(services, installation, {
    input: {},
    fields: { event },
    files: [],
    idempotencyKey,
  });
}
