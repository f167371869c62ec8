import {
  destinationValue,
  isUnguardedWrite,
  keysOfDestination,
} from '../../compiler/origins/destinations.ts';
import { namesUsedBy } from '../../compiler/templates/references.ts';
import { anyParameter } from '../../schemas/definitions/tools.ts';
import { own } from '../../schemas/json.ts';
import { destinationOfStandIn } from '../../schemas/runs/approval-reasons.ts';
import type { ActiveStep } from '../active-step.ts';
import { originsOfFields } from '../fields.ts';
import { needingApproval, type Proposal } from '../waits/approvals.ts';
import { standInOrigin } from '../waits/questions.ts';
import type { Authorship } from './tool-input.ts';

/**
 * Publishing refuses a workflow in which outside content can choose where an unapproved write goes. It trusts the
 * answer to a question that asks only the owner, and cannot know that a stand-in will give it. So if such an answer has
 * shaped a destination, the write waits for approval.
 */
export function guardDestinations(
  { run }: ActiveStep,
  proposal: Proposal,
  { templates, allowExternal }: Authorship,
): Proposal {
  const { tool, origins, approval } = proposal;
  if (!isUnguardedWrite({ tool, raw: { approval, allowExternal } })) return proposal;

  const originsOf = (destination: string): string[] => {
    const [key = ''] = keysOfDestination(tool, destination);
    // The proposal has origins only for whole inputs. A template tells them for a destination inside an input too.
    const template = destinationValue({ tool, values: templates }, destination)?.value;
    if (template === undefined) return own(origins, key) ?? [];
    // A service may read an input that is named with the dots as the destination too.
    return originsOfFields(run, namesUsedBy([template, own(templates, destination) ?? null]));
  };
  const destinationOrigins = tool.destinations.flatMap((name) =>
    name === anyParameter ? Object.values(origins).flat() : originsOf(name),
  );
  return destinationOrigins.includes(standInOrigin)
    ? needingApproval(proposal, destinationOfStandIn)
    : proposal;
}
