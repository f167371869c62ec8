import { createContext, use, useCallback, useLayoutEffect, useState, type ReactNode } from 'react';
import { formatPath, type Problem } from '../../../../../schemas/problems.ts';
import { Button } from '../../../../ui/button.tsx';
import { read, t } from '../../../../ui/language.ts';
import { Notice } from '../../../../ui/notice.tsx';
import styles from './parts.module.css';
import type { Spot } from './spot.ts';

/** An input shows all that is wrong within its value, and a group only what is wrong with it as a whole. */
interface Claim {
  path: string;
  isGroup: boolean;
}

interface Findings {
  problems: readonly Problem[];
  warnings: readonly Problem[];
}

const FindingsContext = createContext<Findings & { claim?: (claim: Claim) => () => void }>({
  problems: [],
  warnings: [],
});

export function isWithin(path: string, parent: string): boolean {
  return path === parent || path.startsWith(`${parent}.`) || path.startsWith(`${parent}[`);
}

const covers = ({ path, isGroup }: Claim, problem: Problem) =>
  isGroup ? problem.path === path : isWithin(problem.path, path);

function sentences(found: readonly Problem[], claim: Claim): string | undefined {
  const messages = found.filter((each) => covers(claim, each)).map(({ message }) => read(message));
  return messages.map((text) => text.charAt(0).toUpperCase() + text.slice(1)).join(' · ') || undefined;
}

/** The `problem` and `hint` of the input for a spot. A warning takes the place of the hint. */
export function useNotes(spot: Spot, hint?: ReactNode, isGroup = false) {
  const { problems, warnings, claim } = use(FindingsContext);
  const path = formatPath(spot.path);
  useLayoutEffect(() => claim?.({ path, isGroup }), [claim, path, isGroup]);
  const warning = sentences(warnings, { path, isGroup });
  return {
    problem: sentences(problems, { path, isGroup }),
    hint: warning ? <span className={styles.warning}>{warning}</span> : hint,
  };
}

/** The line of the code at a spot that has a syntax error. */
export function useFaultyLine(spot: Spot): number | undefined {
  const path = formatPath(spot.path);
  return use(FindingsContext).problems.find((each) => each.path === path && each.codeLine)?.codeLine;
}

export function useHasFindings(spots: Spot[]): boolean {
  const { problems, warnings } = use(FindingsContext);
  return [...problems, ...warnings].some(({ path }) =>
    spots.some((spot) => isWithin(path, formatPath(spot.path))),
  );
}

export function GroupNote({
  spot,
  hint,
  isGroup = true,
}: {
  spot: Spot;
  hint?: ReactNode;
  isGroup?: boolean;
}) {
  const notes = useNotes(spot, hint, isGroup);
  return (
    <p className={styles.note} data-bad={!!notes.problem}>
      {notes.problem ?? notes.hint}
    </p>
  );
}

function find(spot: Spot, path: string): Spot | undefined {
  const here = formatPath(spot.path);
  if (here === path) return spot;
  if (here && !isWithin(path, here)) return undefined;
  const children = [...spot.items, ...Object.keys(spot.object).map((key) => spot.at(key))];
  return children.map((child) => find(child, path)).find(Boolean);
}

/** Hands each finding to its input, and lists those that have none, so that none goes unseen. */
export function FindingsScope({
  spot,
  problems,
  warnings,
  children,
}: Findings & { spot: Spot; children: ReactNode }) {
  const [claims, setClaims] = useState<Claim[]>([]);
  const claim = useCallback((added: Claim) => {
    setClaims((all) => [...all, added]);
    return () => setClaims((all) => all.filter((each) => each !== added));
  }, []);
  const unplaced = (found: readonly Problem[], tone: 'bad' | 'warn') =>
    found
      .filter((problem) => !claims.some((each) => covers(each, problem)))
      .map(({ path, message }) => {
        const within = path.slice(formatPath(spot.path).length).replace(/^\./, '');
        const stray = within ? find(spot, path) : undefined;
        const action = stray?.value !== undefined && path !== 'steps' && (
          <Button onClick={() => stray.set(undefined)}>{t('Remove it', 'Entfernen')}</Button>
        );
        return (
          <Notice key={path + read(message)} tone={tone} action={action}>
            {within && <code>{within}</code>} {read(message)}
          </Notice>
        );
      });
  return (
    <FindingsContext value={{ problems, warnings, claim }}>
      {claims.length > 0 && [unplaced(problems, 'bad'), unplaced(warnings, 'warn')]}
      {children}
    </FindingsContext>
  );
}
