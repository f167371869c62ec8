import { stringifyJson, type JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { en, phrase } from '../../schemas/phrase.ts';
import { FollowRequest, followTool, type RunReport } from '../../schemas/runs/mcp-serving.ts';
import { hasEnded, needsPerson, type Run } from '../../schemas/runs/run.ts';
import { describeWait } from '../../schemas/waits/describe.ts';
import { plainReader } from '../../schemas/waits/plain-reader.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { parseOrRefuse, Refusal } from '../errors.ts';
import { awaitRun } from '../runs/following.ts';
import type { ApiServices } from '../services.ts';
import { startForClient } from './start.ts';

const shownWaits = 20;

function nextOf(run: Run, isTooLong: boolean): string | undefined {
  if (isTooLong)
    return `The output is longer than ${limits.mcpOutputCharacters} characters. Give the person the url.`;
  if (hasEnded(run.status)) return undefined;
  return needsPerson(run)
    ? `Only a person can let it go on. Give them the link, and call ${followTool} once they have acted.`
    : `It is still working. Call ${followTool}, and do not start it again.`;
}

function reportOf({ publicUrl }: ApiServices, run: Run): RunReport {
  const isTooLong = stringifyJson(run.output).length > limits.mcpOutputCharacters;
  const waitsFor = run.pending.slice(0, shownWaits).map((item) => ({
    type: item.type,
    // A program reads this, so a tool has its exact name.
    about: item.type === 'approval' ? item.tool : describeWait(item, plainReader).subject,
    url: `${publicUrl}/inbox/${item.id}`,
  }));
  const reason = run.error?.message ?? run.interruption?.message ?? run.reason;
  return {
    run: run.id,
    workflow: run.workflow,
    number: run.number,
    status: run.status,
    startedAt: run.createdAt,
    output: isTooLong ? undefined : (run.output ?? undefined),
    reason: reason && en(reason),
    waitsFor: waitsFor.length ? waitsFor : undefined,
    url: `${publicUrl}/runs/${run.id}`,
    next: nextOf(run, isTooLong),
  };
}

/** All that an MCP client can do. Nothing here decides, answers, resumes, retries or cancels. */
export async function callTool(
  services: ApiServices,
  member: Member,
  { name, args }: { name: string; args: JsonObject },
  stop: AbortSignal,
): Promise<RunReport> {
  if (name === followTool) {
    const { run, waitSeconds } = parseOrRefuse(FollowRequest, args);
    return reportOf(services, await awaitRun(services, member, run, { seconds: waitSeconds, stop }));
  }
  const { id, isNew } = await startForClient(services, member, name, args);
  const run = await awaitRun(services, member, id, { seconds: limits.mcpLongPollSeconds, stop }).catch(() => {
    throw new Refusal(
      'conflict',
      phrase(
        `${id} has started, but cannot be read now. Follow it with ${followTool}.`,
        `${id} ist gestartet, lässt sich aber gerade nicht lesen. Verfolgen Sie den Lauf mit ${followTool}.`,
      ),
    );
  });
  return { ...reportOf(services, run), ...(!isNew && { repeated: true }) };
}
