import { z } from 'zod';
import { excessOf } from '../../compiler/values/files.ts';
import { fingerprint } from '../../engine/fingerprint.ts';
import { holdsFiles, type FormField } from '../../schemas/definitions/fields.ts';
import { fieldsOfTrigger } from '../../schemas/definitions/triggers.ts';
import { canonicalJson, isJsonObject, own, type Json, type JsonObject } from '../../schemas/json.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { InlineFile, RequestId, requestIdParameter } from '../../schemas/runs/mcp-serving.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { fileBytes, removeFile } from '../../store/files.ts';
import { isFileInUse } from '../../store/runs/runs.ts';
import { loadValue } from '../../store/runs/values.ts';
import { invalid, parseOrRefuse, Refusal } from '../errors.ts';
import { findOwnFile, flawOf, uploadFile, type Upload } from '../files.ts';
import { acceptRun } from '../runs/accept.ts';
import { factsOfStartedRun } from '../runs/facts.ts';
import { readInput } from '../runs/input.ts';
import type { ApiServices } from '../services.ts';
import { ownerOf } from '../workspaces/access.ts';
import { findOffer } from './offers.ts';

const Options = z.object({ [requestIdParameter]: RequestId.nullish() });

function uploadsOf(name: string, field: FormField, raw: Json): Upload[] {
  const refuse = (message: Phrase) => invalid([{ path: name, message }]);
  const items = (Array.isArray(raw) ? raw : [raw]).filter((item) => item !== null);
  const excess = excessOf(field, items.length);
  if (excess) throw refuse(excess);
  return items.map((item) => {
    const file = InlineFile.safeParse(item).data;
    if (!file)
      throw refuse(
        phrase(
          'takes a file as { name, text } or { name, base64 }',
          'erwartet eine Datei als { name, text } oder { name, base64 }',
        ),
      );
    const base64 = file.base64?.replace(/^data:[^,]*,|\s/g, '');
    // Node would skip what it cannot decode.
    if (base64 !== undefined && !/^[\w+/-]*={0,2}$/.test(base64))
      throw refuse(phrase('holds what is not base64', 'enthält kein gültiges Base64'));
    const bytes = base64 === undefined ? Buffer.from(file.text ?? '') : Buffer.from(base64, 'base64');
    const upload = { name: file.name, declaredType: '', bytes };
    const flaw = flawOf(upload);
    if (flaw) throw refuse(flaw);
    return upload;
  });
}

/** A repeated call uploads its files anew, so their content stands in place of their ids. */
async function likenessOf(form: Record<string, FormField>, input: JsonObject): Promise<string> {
  const byContent = async (file: Json) =>
    isJsonObject(file) && typeof file.id === 'string'
      ? { ...file, id: fingerprint((await fileBytes(file.id)).toString('base64')) }
      : file;
  const entries = Object.entries(input).map(async ([name, value]) => {
    const field = own(form, name);
    const isFile = field && holdsFiles(field);
    return [name, isFile ? await Promise.all([value].flat().map(byContent)) : value] as const;
  });
  return canonicalJson(Object.fromEntries(await Promise.all(entries)));
}

/** Starts an installed workflow with a model's values. */
export async function startForClient(
  services: ApiServices,
  member: Member,
  key: string,
  args: JsonObject,
): Promise<{ id: string; isNew: boolean }> {
  const { installation, plan, withheld } = await findOffer(member, key);
  if (withheld)
    throw new Refusal(
      'forbidden',
      phrase(
        `An MCP client cannot start "${key}". ${en(withheld)}`,
        `Ein MCP-Client kann „${key}“ nicht starten. ${de(withheld)}`,
      ),
    );
  const requestId = parseOrRefuse(Options, args)[requestIdParameter];
  const form = fieldsOfTrigger(plan.workflow.trigger);
  const given = Object.fromEntries(Object.entries(args).filter(([name]) => name !== requestIdParameter));
  const uploads = Object.entries(form)
    .filter(([, field]) => holdsFiles(field))
    .map(([name, field]) => [name, uploadsOf(name, field, own(given, name) ?? null)] as const);

  const fileIds: string[] = [];
  try {
    for (const [name, files] of uploads) {
      const ids: string[] = (given[name] = []);
      for (const upload of files) {
        const { id } = await uploadFile(member, upload);
        ids.push(id);
        fileIds.push(id);
      }
    }
    return await startOnce(services, member, key, { installation, plan, given, requestId });
  } finally {
    // A start that was refused, or that repeats another, has no use for its files.
    for (const id of fileIds) if (!(await isFileInUse(id))) await removeFile(id);
  }
}

interface Start extends Pick<Awaited<ReturnType<typeof findOffer>>, 'installation' | 'plan'> {
  given: JsonObject;
  requestId?: string | null;
}

async function startOnce(
  services: ApiServices,
  member: Member,
  key: string,
  { installation, plan, given, requestId }: Start,
): Promise<{ id: string; isNew: boolean }> {
  const form = fieldsOfTrigger(plan.workflow.trigger);
  const entered = await readInput(plan, given, (id) => findOwnFile(member, id));
  // So that an approver sees who chose them.
  for (const field of Object.values(entered.fields)) {
    if ('origins' in field && field.origins.length) field.origins = ['mcp'];
  }
  const { version, viewers } = installation;
  const { run, isNew } = await acceptRun(services, {
    ...ownerOf(member),
    plan: installation.plan,
    version,
    viewers,
    ...entered,
    facts: factsOfStartedRun(services, member),
    idempotencyKey: requestId ? fingerprint([member.id, key, 'mcp', requestId]) : undefined,
  });
  if (isNew) return { id: run._id, isNew };
  // A model may well use one id twice, and its second case must not be lost without a word.
  const [first, second] = await Promise.all([
    likenessOf(form, await loadValue(run.input)),
    likenessOf(form, entered.input),
  ]);
  if (first === second) return { id: run._id, isNew };
  throw new Refusal(
    'conflict',
    phrase(
      `This ${requestIdParameter} has started ${run._id}, with other values. Follow that run, or give a new id for a new case.`,
      `Diese ${requestIdParameter} hat ${run._id} mit anderen Werten gestartet. Verfolgen Sie diesen Lauf, oder geben Sie für einen neuen Fall eine neue ID an.`,
    ),
  );
}
