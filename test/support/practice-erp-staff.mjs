// The part of the practice ERP that examples/onboarding.yaml uses: accounts, laptops, trainings, employees and tickets.
import { json } from 'node:stream/consumers';

const prefixes = new Map([
  ['accounts', 'U'],
  ['laptops', 'L'],
  ['trainings', 'T'],
  ['employees', 'E'],
  ['tickets', 'IT'],
]);
/** By their paths, such as `/accounts/U-1`. */
const entries = new Map();
const counts = new Map();
/** A request that is repeated under its idempotency key gets its first answer again. */
const answersByKey = new Map();

function refusalOf(kind, { name, course }) {
  if (kind === 'trainings' && course === 'forklift') return 'The course is full';
  const isKnown = [...entries].some(([path, entry]) => path.startsWith('/employees/') && entry.name === name);
  return kind === 'employees' && isKnown ? `${name} is already registered` : undefined;
}

function add(kind, values) {
  const error = refusalOf(kind, values);
  if (error) return [422, { error }];
  counts.set(kind, (counts.get(kind) ?? 0) + 1);
  const entry = { ...values, id: `${prefixes.get(kind)}-${counts.get(kind)}` };
  entries.set(`/${kind}/${entry.id}`, entry);
  console.log(`Added to ${kind}`, JSON.stringify(entry));
  return [201, entry];
}

function remove(kind, path) {
  const entry = entries.get(path);
  if (!entries.delete(path)) return [404, { error: 'No such entry' }];
  console.log(`Removed from ${kind}`, JSON.stringify(entry));
  return [200, entry];
}

/** Undefined if the request is for another part of the ERP. */
export async function answerAboutStaff(request, pathname) {
  const [, kind] = pathname.split('/');
  if (!prefixes.has(kind)) return undefined;
  if (request.method === 'GET')
    return [
      200,
      { items: [...entries].flatMap(([path, entry]) => (path.startsWith(`/${kind}/`) ? entry : [])) },
    ];
  const values = request.method === 'POST' ? await json(request) : undefined;
  if (!values && request.method !== 'DELETE') return undefined;
  const key = request.headers['idempotency-key'];
  const answer = answersByKey.get(key) ?? (values ? add(kind, values) : remove(kind, pathname));
  if (key) answersByKey.set(key, answer);
  return answer;
}
