import { runTask, type ArgumentsOf, type ResultOf, type TaskName } from './tasks.ts';

/** The one way in which a server runs users' templates, rules, schemas and definitions. */
export async function compute<N extends TaskName>(
  _workspace: string,
  name: N,
  ...args: ArgumentsOf<N>
): Promise<ResultOf<N>> {
  return Promise.resolve(runTask(name, args));
}
