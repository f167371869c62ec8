import { templatesIn } from '../../../compiler/templates/references.ts';
import { own } from '../../../schemas/json.ts';
import { madeUpAddress } from '../../../schemas/runs/approval-reasons.ts';
import type { ActiveStep } from '../../active-step.ts';
import { needingApproval, type Proposal } from '../../waits/approvals.ts';
import type { Authorship } from '../tool-input.ts';
import { addressesIn, type AddressInput } from './inputs.ts';
import { Provenance } from './provenance.ts';

/** The host ends before the template's first tag. */
const beginsWithHost = /^\s*(https?:\/\/)?[^\s{/?#]+[^\s{/?#:][/?#]/i;

/**
 * Outside content can talk a model into putting what it knows into an address, and reading that address would
 * hand it to the host. So a read waits for approval if a model came up with its address after such content.
 */
export async function guardAddresses(
  step: ActiveStep,
  proposal: Proposal,
  { templates, allowExternal }: Authorship,
): Promise<Proposal> {
  const hasAuthorsHost = (key: string) =>
    Object.hasOwn(templates, key) &&
    templatesIn(own(templates, key)).every(({ text }) => beginsWithHost.test(text));
  const exposed = addressesIn(proposal.tool, proposal.input).filter(
    ({ key }) => own(proposal.origins, key)?.length && !hasAuthorsHost(key),
  );
  if (allowExternal === true || exposed.length === 0) return proposal;

  const provenance = await Provenance.of(step);
  const isMadeUp = async ({ key, address }: AddressInput) =>
    (!Object.hasOwn(templates, key) || (await provenance.isFromModel(address))) &&
    !(await provenance.isSupplied(address));
  const waiting = needingApproval(proposal, madeUpAddress);
  for (const input of exposed) {
    if (await isMadeUp(input)) return waiting;
  }
  // Once a person has been asked, their decision stands, whatever the journals have gained since.
  return (await step.store.waits.findByKey(`${proposal.key}/approval`)) ? waiting : proposal;
}
