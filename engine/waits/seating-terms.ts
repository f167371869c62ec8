import { ValueError } from '../../compiler/errors.ts';
import { referencesIn } from '../../compiler/templates/references.ts';
import { hasFieldNamed } from '../../compiler/yielding-names.ts';
import type { Escalate } from '../../schemas/definitions/deciders.ts';
import { stringifyJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import type { ActiveStep } from '../active-step.ts';
import { StepFailure } from '../failures.ts';
import { underPresentOwner, withSuccessors } from '../handover/seats.ts';
import type { SucceededLeaver } from '../handover/state.ts';
import { shorten } from '../state.ts';
import { hasTooFewDeciders, plainSeating, type Colleague, type Roster, type Seating } from './seats.ts';

// Turns what a definition says about deciders into the seats of a wait.

/** As the definition has them: each may be a template. */
export interface SeatingTerms {
  /** An approval's `approvers`, or the `to` of an `ask` step. By default the run's owner. */
  named?: string[];
  /** What a failure calls them. By default "the approvers". */
  namedAs?: Phrase;
  count?: number | string;
  exclude?: string | string[];
  escalate?: Escalate;
}

/** What the terms are worked out against. */
export interface SeatingContext extends Pick<ActiveStep, 'run' | 'plan'> {
  roster: Roster;
  now: Date;
  render: (template: Json) => Promise<Json | undefined>;
  /** The members who had these names, and have left. */
  findLeavers?: (names: string[]) => Promise<SucceededLeaver[]>;
}

/**
 * The `seating` of a new wait. Undefined if the terms say nothing, so that it is simply the owner's.
 * Throws `StepFailure` or `ValueError` if they cannot be worked out.
 * @param added What the templates see besides the run's fields.
 */
export async function seatingFor(
  step: ActiveStep,
  terms: SeatingTerms,
  added?: JsonObject,
): Promise<Seating | undefined> {
  const { named, count, exclude, escalate } = terms;
  const hasTerms = [named, count, exclude, escalate].some((term) => term !== undefined);
  if (!hasTerms && !step.run.current.formerTerms?.excluded.length) return undefined;
  const { run, plan } = step;
  const roster = await step.ports.permissions.rosterOf(run.workspace);
  return workOutSeating(terms, {
    run,
    plan,
    roster,
    now: step.now(),
    render: (template) => step.render(template, added),
    findLeavers: (names) => step.ports.permissions.findLeavers(run.workspace, names),
  });
}

export async function workOutSeating(terms: SeatingTerms, context: SeatingContext): Promise<Seating> {
  const { named, count, exclude, escalate } = terms;
  const { excluded: beforeMove = [], excludesOwner } = context.run.current.formerTerms ?? {};
  const escalation = escalate && {
    at: new Date(context.now.getTime() + escalate.afterSeconds * 1000),
    to: membersIn(await context.render(escalate.to), context.roster).map(({ id }) => id),
    hasHappened: false,
  };
  const exclusions = [exclude ?? []].flat();
  const { ids, leavers } = named
    ? await findNamed(named, terms.namedAs, context)
    : { ids: [context.run.owner], leavers: [] };
  const asWritten: Seating = {
    ...plainSeating(ids),
    count: count === undefined ? 1 : countIn(await context.render(count)),
    excluded: [...new Set([...(await excludedBy(exclusions, context)), ...beforeMove])],
    ...((excludesOwner ?? namesOwner(exclusions, context)) && { excludesOwner: true }),
    peopleOnly: count !== undefined || exclude !== undefined || beforeMove.length > 0,
    ...(escalation && { escalation }),
  };
  const seating = underPresentOwner(asWritten, context.run, context.roster);
  return hasTooFewDeciders(seating, context) ? withSuccessors(seating, leavers, context.roster) : seating;
}

function namesOwner(templates: string[], { plan }: SeatingContext): boolean {
  const references = templates.flatMap((template) => referencesIn(template));
  return (
    references.some(({ name, key }) => name === 'run' && key === 'owner') &&
    !hasFieldNamed(plan.workflow, 'run')
  );
}

/** People write "Purchasing <purchasing@example.com>", or several addresses in one text. */
function namesIn(text: string): string[] {
  const name = text.trim().toLowerCase();
  const emails = name.split(/[\s<>()[\],;:"]+/).filter((word) => word.includes('@'));
  return emails.length > 0 ? emails.map((email) => email.replace(/^'|['.]$/g, '')) : [name];
}

function itemsOf(rendered: Json | undefined): unknown[] {
  return ([rendered] as unknown[]).flat(3);
}

function membersNamed(names: string[], roster: Roster): Colleague[] {
  const byName = new Map(
    [...roster.values()].flatMap((member) => member.names.map((name) => [name, member] as const)),
  );
  return [...new Set(names.flatMap((name) => byName.get(name) ?? []))];
}

function allNamesIn(rendered: Json | undefined): string[] {
  return itemsOf(rendered)
    .filter((item) => typeof item === 'string')
    .flatMap(namesIn);
}

function membersIn(rendered: Json | undefined, roster: Roster): Colleague[] {
  return membersNamed(allNamesIn(rendered), roster);
}

const quoted = (value: Json | undefined) => shorten(stringifyJson(value ?? null), 300);

/**
 * The ids that get a seat, and the named people who have left. These do not hold up the others, and have seats of their
 * own only if nobody else is named. If none has ever been a member, the step fails rather than ask the owner.
 */
async function findNamed(
  templates: string[],
  role = phrase('the approvers', 'zur Freigabe Genannten'),
  context: SeatingContext,
) {
  const { run, roster, render } = context;
  const rendered = await render(templates);
  const names = allNamesIn(rendered);
  const formerOwners = (run.handover?.formerOwners ?? []).filter((former) =>
    former.names.some((name) => names.includes(name)),
  );
  const known = [...membersNamed(names, roster), ...formerOwners];
  const knownNames = new Set(known.flatMap((each) => each.names));
  const leavers = await leaversNamed(
    names.filter((name) => !knownNames.has(name)),
    context,
  );
  const ids = (known.length > 0 ? known : leavers).map(({ id }) => id);
  if (ids.length === 0)
    throw new StepFailure(
      phrase(
        `None of ${en(role)} is a member of this workspace: ${quoted(rendered)}. An admin can invite them under Workspace.`,
        `Von den ${de(role)} ist niemand Mitglied dieses Arbeitsbereichs: ${quoted(rendered)}. Ein Admin kann sie unter „Arbeitsbereich“ einladen.`,
      ),
    );
  return { ids, leavers };
}

/** One for each name, even if its bearer has left twice with different accounts. */
async function leaversNamed(names: string[], { findLeavers }: SeatingContext): Promise<SucceededLeaver[]> {
  const found = names.length > 0 && findLeavers ? await findLeavers(names) : [];
  return [...new Set(names.flatMap((name) => found.find((each) => each.names.includes(name)) ?? []))];
}

export function countIn(rendered: Json | undefined): number {
  const count = typeof rendered === 'string' && /^\s*\d+\s*$/.test(rendered) ? Number(rendered) : rendered;
  if (typeof count === 'number' && Number.isInteger(count) && count >= 1 && count <= limits.namedDeciders)
    return count;
  throw new StepFailure(
    phrase(
      `"count" must give a whole number from 1 to ${limits.namedDeciders}, and gave ${quoted(rendered)}.`,
      `„count“ muss eine ganze Zahl von 1 bis ${limits.namedDeciders} ergeben, ergab aber ${quoted(rendered)}.`,
    ),
  );
}

/** An exclusion that names nobody would silently let everyone decide, so it fails the step. */
async function excludedBy(templates: string[], context: SeatingContext): Promise<string[]> {
  const names = new Set<string>();
  for (const template of templates) {
    const mayBeEmpty = namesOnlyAMissingStarter(template, context);
    const rendered = await context.render(template).catch((error: unknown) => {
      if (!(error instanceof ValueError)) throw error;
      if (!mayBeEmpty)
        throw new StepFailure(
          phrase(
            `"exclude" must name a member. ${en(error.phrase)}`,
            `„exclude“ muss ein Mitglied nennen. ${de(error.phrase)}`,
          ),
        );
      return undefined;
    });
    for (const item of itemsOf(rendered)) {
      if (typeof item !== 'string' || item.trim() === '') {
        if (mayBeEmpty) continue;
        throw new StepFailure(
          phrase(
            `"exclude" must name a member, and ${template} gave no email.`,
            `„exclude“ muss ein Mitglied nennen, aber ${template} ergab keine E-Mail-Adresse.`,
          ),
        );
      }
      for (const name of namesIn(item)) names.add(name);
    }
  }
  if (names.size > limits.excludedMembers)
    throw new StepFailure(
      phrase(
        `"exclude" gives ${names.size} names, and at most ${limits.excludedMembers} are allowed.`,
        `„exclude“ ergibt ${names.size} Namen, erlaubt sind höchstens ${limits.excludedMembers}.`,
      ),
    );
  const members = membersNamed([...names], context.roster);
  // An email or an id may be that of someone outside the workspace, or of a member who has left.
  const isKnown = (name: string) =>
    name.length <= 254 &&
    (name.includes('@') || name.startsWith('mem_') || members.some((each) => each.names.includes(name)));
  const unknown = [...names].find((name) => !isKnown(name));
  if (unknown !== undefined)
    throw new StepFailure(
      phrase(
        `"exclude" gave ${quoted(unknown)}, which is neither an email nor the id of a member.`,
        `„exclude“ ergab ${quoted(unknown)}. Das ist weder eine E-Mail-Adresse noch die ID eines Mitglieds.`,
      ),
    );
  // With both id and email, the exclusion also holds for someone who joins again with a new account.
  return [...new Set([...names, ...members.flatMap((member) => member.names)])];
}

/** Nobody has started a run that came from a trigger, so there is nobody to exclude. */
function namesOnlyAMissingStarter(template: string, { run, plan }: SeatingContext): boolean {
  if (!run.facts || run.facts.startedBy !== undefined || hasFieldNamed(plan.workflow, 'run')) return false;
  const references = referencesIn(template);
  return references.length > 0 && references.every(({ name, key }) => name === 'run' && key === 'startedBy');
}
