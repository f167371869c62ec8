import { Probe, type ProbeResult } from '../../../schemas/models/check.ts';
import { describeFinding } from '../../../schemas/models/findings.ts';
import type { ModelApi } from '../../../schemas/models/providers.ts';
import {
  judgeTokenCounts,
  probeFollowUp,
  probeLongPrompt,
  probePicture,
  probeStreaming,
  probeToolCall,
  type Ask,
  type Outcome,
} from './probes.ts';

async function outcomesOf(ask: Ask, api: ModelApi): Promise<Partial<Record<Probe, Outcome>>> {
  const call = await probeToolCall(ask, api);
  // What keeps the server from answering at all would fail every other probe too.
  if (!call.reply) return { tool_call: call };
  const followUp = call.reply.calls.length > 0 ? await probeFollowUp(ask, call.reply) : undefined;
  const [streaming, picture] = await Promise.all([probeStreaming(ask), probePicture(ask)]);
  return {
    tool_call: call,
    follow_up: followUp,
    streaming,
    picture,
    token_counts: judgeTokenCounts(call.reply, streaming.reply),
    // It comes last, since on a slow server it takes all the time that is left.
    long_prompt: await probeLongPrompt(ask),
  };
}

export async function runProbes(ask: Ask, api: ModelApi): Promise<{ ok: boolean; results: ProbeResult[] }> {
  const outcomes = await outcomesOf(ask, api);
  const results = Probe.options.map((probe) => {
    const { finding = 'not_tried', detail } = outcomes[probe] ?? {};
    const { status, message } = describeFinding(probe, finding);
    return { probe, status, finding, message, detail };
  });
  // A model that was too slow to use a tool has not failed, but has not been shown to work either.
  const usesTools = outcomes.follow_up?.finding === 'works';
  return { ok: usesTools && results.every(({ status }) => status !== 'failed'), results };
}
