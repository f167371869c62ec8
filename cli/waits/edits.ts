import { route, type Api } from '../../client/api.ts';
import { readValue } from '../../compiler/values/read.ts';
import { ToolContract } from '../../schemas/definitions/tools.ts';
import { isJsonObject, own, parseForeignJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { en } from '../../schemas/phrase.ts';
import { InboxEntry } from '../../schemas/runs/waits.ts';
import type { CallDescription } from '../../schemas/waits/description.ts';
import { messageOf } from '../../workers/embedded/errors.ts';
import type { Assignment } from '../arguments.ts';
import { Failure, ignoring } from '../failure.ts';
import { didYouMean } from '../problems.ts';
import { leavesOf } from '../terminal/values.ts';

/** A call, and the id of the wait that shows it. */
interface Edited {
  id: string;
  call: CallDescription;
}

const samples: JsonObject = { string: '', number: 0, integer: 0, boolean: false, object: {}, array: [] };

/** Adds one change to `edits`. The server replaces whole values, so a nested change carries its siblings. */
export async function withEdit(
  api: Api,
  { id, call }: Edited,
  edits: JsonObject,
  { name, text }: Assignment,
): Promise<JsonObject> {
  const values = { ...Object.fromEntries(call.values.map((shown) => [shown.name, shown.value])), ...edits };
  const leaves = leavesOf(values);
  const { path, value } = leaves.find((leaf) => leaf.name === name) ?? {
    path: [name],
    value: own(values, name),
  };
  const [key = name, ...inner] = path;
  if (call.values.some((shown) => shown.name === key && shown.isFixed))
    throw new Failure(`"${key}" is fixed by the workflow and cannot be changed.`);
  // A misspelt name would be sent as one more value, and the one that was meant would go out unchanged.
  const like = value === undefined ? await sampleOfParameter(api, { id, call }, name) : value;
  if (like === undefined) {
    const names = leaves.map((leaf) => leaf.name);
    const remedy = didYouMean(name, names, `Its values are: ${names.join(', ') || 'none'}.`);
    throw new Failure(`The call has no value "${name}". ${remedy}`);
  }
  return { ...edits, [key]: replaced(own(values, key), inner, readLike(like, { name, text })) };
}

/** Any value of the type that the tool declares, if it declares the parameter and the caller may see that. */
async function sampleOfParameter(api: Api, { id, call }: Edited, name: string): Promise<Json | undefined> {
  const tools = await api.list('/tools', ToolContract).catch(ignoring(403));
  const parameters = tools?.items.find((contract) => contract.name === call.tool)?.input.properties;
  const schema = isJsonObject(parameters) ? own(parameters, name) : undefined;
  if (isJsonObject(schema))
    return (typeof schema.type === 'string' ? own(samples, schema.type) : undefined) ?? null;
  // An approver who may not see the tool is still told which plain values can be added.
  const { addable = [] } = await api.get(route`/inbox/${id}`, InboxEntry);
  const found = addable.find((each) => each.name === name);
  return found && own(samples, found.isList ? 'array' : found.type);
}

/** A new value keeps the type of the one that it replaces. */
function readLike(like: Json, { name, text }: Assignment): Json {
  if (typeof like === 'string') return text;
  if (typeof like !== 'object') {
    const read = readValue({ type: typeof like === 'boolean' ? 'boolean' : 'number' }, text);
    if ('problem' in read) throw new Failure(`${name}: ${en(read.problem)}.`);
    return read.value;
  }
  try {
    return parseForeignJson(text);
  } catch (error) {
    if (like === null) return text;
    throw new Failure(`${name}: must be written as JSON. ${messageOf(error)}.`);
  }
}

function replaced(whole: Json | undefined, [key, ...rest]: string[], value: Json): Json {
  if (key === undefined || !isJsonObject(whole)) return value;
  return { ...whole, [key]: replaced(own(whole, key), rest, value) };
}
