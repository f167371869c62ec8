import { objectOf } from '../../compiler/outline/loose.ts';
import { findWrittenSecrets } from '../../compiler/triggers/secrets.ts';
import { toProblems } from '../../schemas/check.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { invalid } from '../errors.ts';
import { locate } from '../sources/reading.ts';

/** The one problem for which a draft is not saved: others could read and export it. */
export async function refuseWrittenSecrets(
  workspace: string,
  { trigger }: JsonObject,
  source: string,
): Promise<void> {
  const found = [...findWrittenSecrets(objectOf(trigger))];
  if (found.length) throw invalid(await locate(workspace, source, toProblems(found)));
}
