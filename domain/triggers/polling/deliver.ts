import { parseJson, stringifyJson } from '../../../schemas/json.ts';
import type { FieldState } from '../../../schemas/runs/fields.ts';
import { withoutSecrets } from '../../../schemas/secrets.ts';
import { describeBytes, limits } from '../../../schemas/limits.ts';
import { withoutPeriod } from '../../../schemas/sentences.ts';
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

/** Starts the run of one event, unless it has one, is gone, or is the workflow's own doing. */
export async function deliver(services: CommonServices, delivery: Delivery): Promise<void> {
  const { installation, occurrence, idempotencyKey } = delivery;
  if (await findRunByIdempotencyKey(idempotencyKey)) return;
  const { files, saveFile } = eventFiles(installation);
  try {
    const event = await load(delivery, saveFile);
    if (!event) return;
    const writes = occurrence.isEchoOf ? await delivery.ownWrites() : [];
    if (writes.some((write) => occurrence.isEchoOf?.(write, writes))) return;
    await startTriggeredRun(services, installation, {
      input: 'value' in event ? { event: event.value } : {},
      fields: { event },
      files: 'value' in event ? files : [],
      idempotencyKey,
    });
  } finally {
    await settleFiles(installation._id, files);
  }
}

/** An event that can never be read still gets its run, which says so. It must not hold up those after it. */
async function load(
  { occurrence, source, account, ownWrites }: Delivery,
  saveFile: SaveFile,
): Promise<FieldState | undefined> {
  const unreadable = (cause: string) => ({
    noValue: withoutSecrets(
      `The event ${occurrence.id} of ${source} cannot be read: ${cause}.`,
      account.secrets,
    ),
  });
  try {
    const loaded = await occurrence.load({ saveFile, ownWrites });
    if (loaded === undefined) return undefined;
    const text = withoutSecrets(stringifyJson(loaded), account.secrets);
    if (Buffer.byteLength(text) > eventBytes)
      return unreadable(`it is larger than the limit of ${describeBytes(eventBytes)}`);
    return { value: parseJson(text), origins: [source] };
  } catch (fault) {
    if (!(fault instanceof ToolFault && fault.kind === 'refused')) throw fault;
    return unreadable(withoutPeriod(fault.message));
  }
}
