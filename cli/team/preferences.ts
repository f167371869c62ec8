import { Member, type PreferencesRequest } from '../../schemas/workspaces/members.ts';
import type { Context } from '../context.ts';
import { exitCodes, type ExitCode } from '../failure.ts';

export async function preferences({ api, output }: Context, body: PreferencesRequest): Promise<ExitCode> {
  const { language = 'en', timezone = null } = await api.call('PUT', '/me/preferences', Member, { body });
  output.print(`Language   ${language}`, `Time zone  ${timezone ?? "the workspace's"}`);
  output.document({ language, timezone });
  return exitCodes.success;
}
