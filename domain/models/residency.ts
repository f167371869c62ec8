import type { ToolContract } from '../../schemas/definitions/tools.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import type { WorkspaceSettings } from '../../schemas/workspaces/workspace.ts';
import { NotAllowed } from '../errors.ts';
import { loadSettings } from '../workspaces/settings.ts';

type Hosting = ToolContract['hosting'];

const adminsRemedy = phrase('An admin can change that.', 'Ein Admin kann das ändern.');

export function outsideEu(name: Phrase): Phrase {
  return phrase(
    `${en(name)} is not hosted in the EU, and this workspace allows nothing else`,
    `${de(name)} wird nicht in der EU betrieben, und dieser Arbeitsbereich erlaubt nichts anderes`,
  );
}

/** Why a workspace may not use a model, tool or event, if it may not. */
export async function residencyProblem(
  workspace: string,
  name: Phrase,
  hosting: Hosting,
  settings?: WorkspaceSettings,
): Promise<Phrase | undefined> {
  if (hosting === 'eu' || !(settings ?? (await loadSettings(workspace))).euOnly) return undefined;
  return outsideEu(name);
}

/** Throws `NotAllowed` before anything of a run leaves the EU against its workspace's demand. */
export async function requireResidency(
  workspace: string,
  name: Phrase,
  hosting: Hosting,
  { settings, remedy = adminsRemedy }: { settings?: WorkspaceSettings; remedy?: Phrase } = {},
): Promise<void> {
  const problem = await residencyProblem(workspace, name, hosting, settings);
  if (problem)
    throw new NotAllowed({
      reason: 'permission',
      message: phrase(`${en(problem)}. ${en(remedy)}`, `${de(problem)}. ${de(remedy)}`),
    });
}
