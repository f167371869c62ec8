import type { ToolContract } from '../../schemas/definitions/tools.ts';
import type { WorkspaceSettings } from '../../schemas/workspaces/workspace.ts';
import type { ActiveStep } from '../runs/active-step.ts';
import { interrupt } from '../runs/waiting.ts';
import { loadSettings } from '../workspaces/settings.ts';

type Hosting = ToolContract['hosting'];

const adminsRemedy = 'Resume when an admin has changed that, or discard the run.';

export function outsideEu(name: string): string {
  return `${name} is not hosted in the EU, and this workspace allows nothing else`;
}

/** Why a workspace may not use a model, tool or event, if it may not. */
export async function residencyProblem(
  workspace: string,
  name: string,
  hosting: Hosting,
  settings?: WorkspaceSettings,
): Promise<string | undefined> {
  if (hosting === 'eu' || !(settings ?? (await loadSettings(workspace))).euOnly) return undefined;
  return outsideEu(name);
}

/** Interrupts the run before anything of it leaves the EU against its workspace's demand. */
export async function requireResidency(
  step: ActiveStep,
  name: string,
  hosting: Hosting,
  { settings, remedy = adminsRemedy }: { settings?: WorkspaceSettings; remedy?: string } = {},
): Promise<void> {
  const problem = await residencyProblem(step.run.workspace, name, hosting, settings);
  if (!problem) return;
  await interrupt(step, { reason: 'permission', message: `${problem}. ${remedy}` });
}
