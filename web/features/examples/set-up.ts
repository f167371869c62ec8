import {
  Draft,
  Installation,
  noRevision,
  Publication,
  Version,
} from '../../../schemas/definitions/publishing.ts';
import { own, type JsonObject } from '../../../schemas/json.ts';
import { Table } from '../../../schemas/records/tables.ts';
import { Workspace } from '../../../schemas/workspaces/workspace.ts';
import { ApiError, call, path, send } from '../../api/client.ts';
import { fetchAll, useChange } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { t } from '../../ui/language.ts';
import { shownZone } from '../../ui/time-zone.ts';
import { startsByItself, type Part } from './definitions.ts';
import { sampleTables } from './entries.ts';
import { sourceOf, type Example } from './library.ts';

/** A workspace has UTC until an admin chooses, so the member's zone is the better guess. UTC itself is left unsaid. */
export async function workspaceZone(): Promise<JsonObject> {
  const { timezone } = await call('GET', '/workspace', Workspace);
  const zone = timezone === 'UTC' ? shownZone() : timezone;
  return zone === 'UTC' ? {} : { timezone: zone };
}

export const createDraft = (key: string, body: string) =>
  call('PUT', path`/workflows/${key}`, Draft, { body, query: { revision: noRevision } });

export function unlessTaken(error: unknown): undefined {
  if (!(error instanceof ApiError && error.status === 409)) throw error;
}

async function addTables(names: string[], email: string): Promise<void> {
  const existing = await fetchAll('/records', Table);
  for (const name of names.filter((wanted) => !existing.some((table) => table.name === wanted))) {
    const { columns = {}, unique, rows = [] } = own(sampleTables(email), name) ?? {};
    await send('PUT', path`/records/${name}/settings`, {
      body: { columns: Object.entries(columns).map(([column, type]) => ({ name: column, type })), unique },
    });
    for (const values of rows) await send('POST', path`/records/${name}`, { body: { values } });
  }
}

function readTaken(key: string): Promise<Draft> {
  return call('GET', path`/workflows/${key}`, Draft).catch((error: unknown) => {
    if (!(error instanceof ApiError && error.status === 404)) throw error;
    throw new Error(
      t(
        `Another member's private workflow has the key "${key}". Ask them to share it, or copy the example under "New workflow".`,
        `Ein privater Workflow eines anderen Mitglieds hat den Schlüssel „${key}“. Bitten Sie um Zugriff, oder kopieren Sie das Beispiel unter „Neuer Workflow“.`,
      ),
    );
  });
}

/** Gives its published version, if it has one now. A draft that someone has written or changed is theirs to publish. */
async function addWorkflow(part: Part, zone: JsonObject): Promise<number | null> {
  const source = sourceOf(part, zone);
  const draft = (await createDraft(part.key, source).catch(unlessTaken)) ?? (await readTaken(part.key));
  if (draft.version !== null) return draft.version;
  if (draft.source !== source || draft.problems.length > 0) return null;
  const query = { revision: draft.revision };
  return (await call('POST', path`/workflows/${part.key}/publish`, Publication, { query })).version;
}

/** Adds what is missing and changes nothing that is there, so it can be repeated. Gives whether it is installed. */
async function setUp(example: Example, email: string): Promise<boolean> {
  const [zone] = await Promise.all([workspaceZone(), addTables(example.needs.tables, email)]);
  for (const part of example.needs.called) await addWorkflow(part, zone);
  const version = await addWorkflow(example, zone);
  if (version === null) return false;
  const installations = await fetchAll('/installations', Installation);
  if (installations.some(({ workflow }) => workflow === example.key)) return true;
  // What is published under its key may have another trigger than the example.
  const { definition } = await call('GET', path`/workflows/${example.key}/versions/${version}`, Version);
  // Otherwise it would begin to work on a real mailbox before anyone has read it.
  const body = { version, paused: startsByItself(definition) };
  await send('PUT', path`/workflows/${example.key}/installation`, { body });
  return true;
}

export function useSetUp(example: Example) {
  const { me } = useSession();
  return useChange(() => setUp(example, me.email ?? me.id), '/workflows', '/installations', '/records');
}
