import { canonicalJson, own, type Json } from '../../schemas/json.ts';
import type { MoveReason } from '../../schemas/runs/move.ts';
import { spend } from '../slice.ts';
import { namesUsedBy } from '../templates/references.ts';
import { isSameStep, isSameTool, outlineAt, outlined, placesOf, writesAt } from './places.ts';
import type { MoveQuestion, Version, WriteSite } from './question.ts';
import { comesOnlyAfter, goesWith, stepsAfter, stepsAhead, stepsFrom } from './ways.ts';

/**
 * The writes that lie ahead in the new version and may be one that the run has made. Nothing says for sure what has
 * become of a step. So a new write is let through only if each finished one can still be found behind the run.
 */
export function findRepeatedWrites(question: MoveQuestion): MoveReason[] {
  const { path, written } = question;
  if (written.length === 0) return [];
  const comparison = new Comparison(question);
  return comparison.after.flatMap((site): MoveReason[] => {
    const made = written.find((each) => comparison.mayRepeat(site, each));
    if (!made) return [];
    const step = site.path[path.length] ?? '';
    return [{ type: 'write_again', step, tool: made.tool.name, written: made.path.at(-1) ?? '' }];
  });
}

/**
 * A restored run asks about one write after the other, until a person says that one was not made. That proves the same
 * of the later ones only if they are those of its own version, in the same order.
 */
export function findRepeatsAfterRestore(question: MoveQuestion): MoveReason[] {
  if (!question.isRestored) return [];
  const [before, after] = [writesAhead(question, question.from), writesAhead(question, question.to)];
  const isAsBefore = after.every((site, index) => {
    const former = before[index];
    return former && isSameTool(site, former) && hasSameValues(site, former);
  });
  return before.length === 0 || isAsBefore ? [] : [{ type: 'restored' }];
}

function writesAhead({ standpoints, path }: MoveQuestion, version: Version): WriteSite[] {
  return placesOf(stepsAhead(outlined(version), standpoints), path).flatMap(writesAt);
}

class Comparison {
  /** The writes ahead of the run, in its own version and in the new one. */
  private readonly before: WriteSite[];
  readonly after: WriteSite[];
  /** For each write of `after`, the one of `before` that it is, if any. */
  private readonly formers = new Map<WriteSite, WriteSite>();
  /** The writes of the new version, in all its workflows, that are not ahead of this run. */
  private readonly behind: WriteSite[];

  constructor(private readonly question: MoveQuestion) {
    const { from, to, root, written } = question;
    const [before, after] = [writesAhead(question, from), writesAhead(question, to)];
    const all = placesOf(outlined(root).steps, []).flatMap(writesAt);
    spend(10 * (before.length + after.length * (written.length + 1)) * (after.length + all.length));
    this.before = before;
    this.after = after;
    this.behind = all.filter((site) => !after.some((each) => isSameSite(each, site)));

    const gone = new Set(before.filter((site) => !all.some((each) => isSameSite(each, site))));
    for (const site of after) {
      const former =
        before.find((each) => isSameSite(each, site)) ??
        [...gone].find((each) => isSameTool(each, site) && hasSameValues(each, site));
      if (!former) continue;
      this.formers.set(site, former);
      gone.delete(former);
    }
  }

  mayRepeat(site: WriteSite, made: WriteSite): boolean {
    if (this.isOfOtherItem(site, made)) return false;
    const former = this.formers.get(site);
    if (former && isSameSite(former, made)) return this.hasChangedSides(site, former);
    if (former) return isSameTool(site, made) && this.hasAbsorbed(site, former, made);
    if (isSameStep(site, made) || (isSameTool(site, made) && mayHaveSameValues(site, made))) return true;

    const successor = this.successorOf(made);
    if (!successor || !this.isMadeBeside(successor, site)) return true;
    // If the step now calls another tool, the new write may do its old job, unless that too has only changed its tool.
    if (
      !isSameTool(successor, made) &&
      (isSameTool(site, made) || !this.before.some((each) => isSameStep(each, site)))
    )
      return true;
    return takesOverValues(site, made, [successor]);
  }

  /** Whether a write that lay ahead all along has been changed, so that it may now also do the finished one's job. */
  private hasAbsorbed(site: WriteSite, former: WriteSite, made: WriteSite): boolean {
    if (hasSameValues(site, former)) return false;
    const successor = this.successorOf(made);
    return !successor || hasSameValues(site, made) || takesOverValues(site, made, [successor, former]);
  }

  /** What the new version has for a finished write: the same step, or the same call under another name. */
  private successorOf(made: WriteSite): WriteSite | undefined {
    const inLoops = [...this.formers].flatMap(([site, former]) => (isSameSite(former, made) ? site : []));
    const candidates = [...inLoops, ...this.behind];
    return (
      candidates.find((each) => isSameSite(each, made)) ??
      candidates.find((each) => isSameTool(each, made) && hasSameValues(each, made)) ??
      candidates.find((each) => isSameStep(each, made))
    );
  }

  /** Whether a new run can make both writes. If they are on different paths, one may stand for the other. */
  private isMadeBeside({ path: first }: WriteSite, { path: second }: WriteSite): boolean {
    const fork = first.findIndex((part, index) => part !== second[index]);
    // They are of one agent, or of two workflows of one supervisor.
    if (fork < 0 || fork % 2 === 1) return true;
    const outline = outlineAt(this.question.root, first.slice(0, fork));
    return !!outline && goesWith(outline, first[fork] ?? '', second[fork] ?? '');
  }

  /** A loop led back to the write before. But now the run's step comes first, so the write follows without going round. */
  private hasChangedSides(site: WriteSite, former: WriteSite): boolean {
    const { from, to, path, standpoints } = this.question;
    return standpoints.some(
      (standpoint) =>
        comesOnlyAfter(outlined(to), site.path[path.length] ?? '', standpoint) &&
        !comesOnlyAfter(outlined(from), former.path[path.length] ?? '', standpoint),
    );
  }

  /** A list goes on only with the items that it has not begun. Those that are open are judged one by one. */
  private isOfOtherItem(site: WriteSite, made: WriteSite): boolean {
    const { to, path, standpoints } = this.question;
    const outline = outlined(to);
    const list = outline.stepsById.get(site.path[path.length] ?? '');
    if (!list || !standpoints.some(({ step, hasItems }) => hasItems && step === list.id)) return false;
    const isOfList = [...path, list.id].every((part, index) => made.path[index] === part);
    return isOfList && !stepsFrom(outline, stepsAfter(outline, list)).has(list);
  }
}

const isSameSite = (a: WriteSite, b: WriteSite) => isSameStep(a, b) && isSameTool(a, b);
const withoutSpaces = (value: Json) => canonicalJson(value).replaceAll(' ', '');
const hasSameValues = (a: WriteSite, b: WriteSite) => withoutSpaces(a.values) === withoutSpaces(b.values);

/** A model can choose any values but the fixed ones. */
function mayHaveSameValues(a: WriteSite, b: WriteSite): boolean {
  if (!a.isOfAgent && !b.isOfAgent) return hasSameValues(a, b);
  return Object.entries(a.values).every(
    ([key, value]) => withoutSpaces(value) === withoutSpaces(own(b.values, key) ?? value),
  );
}

/** Whether the write sends a field or a value that the finished one has sent, and that none of `others` accounts for. */
function takesOverValues(site: WriteSite, made: WriteSite, others: WriteSite[]): boolean {
  const partsOf = ({ values }: WriteSite) => [
    ...namesUsedBy(values),
    ...Object.values(values).map(withoutSpaces),
  ];
  const [kept, taken] = [others.flatMap(partsOf), partsOf(site)];
  return partsOf(made).some((part) => !kept.includes(part) && taken.includes(part));
}
