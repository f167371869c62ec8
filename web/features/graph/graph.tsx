import { Copy, Merge, Plus, Trash2 } from 'lucide-react';
import {
  Fragment,
  useEffect,
  useId,
  useMemo,
  useRef,
  useState,
  type KeyboardEvent,
  type MouseEvent,
} from 'react';
import { objectOf } from '../../../compiler/outline/loose.ts';
import { ToolContract } from '../../../schemas/definitions/tools.ts';
import type { JsonObject } from '../../../schemas/json.ts';
import type { Problem } from '../../../schemas/problems.ts';
import { responsibilityStepId } from '../../../schemas/runs/insights.ts';
import type { Run } from '../../../schemas/runs/run.ts';
import { useAll } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { IconButton } from '../../ui/button.tsx';
import { t } from '../../ui/language.ts';
import { captionOfStep, captionOfTrigger } from './captions.ts';
import { Card, type Figures } from './card.tsx';
import { exitsOf, labelOf, stepsOf, textOf, type Exit, type Place } from './exits.ts';
import { findingsByPlace } from './findings.ts';
import styles from './graph.module.css';
import { card, join, layOut } from './layout.ts';
import { linesTaken } from './taken.ts';
import { Viewport } from './viewport.tsx';

interface GraphProps {
  definition: JsonObject;
  run?: Run;
  /** By the id of the step. */
  figures?: ReadonlyMap<string, Figures>;
  /** A number is the index of a step. */
  selected?: Place | 'workflow';
  onSelect?: (selected: Place | 'workflow') => void;
  problems?: Problem[];
  warnings?: Problem[];
  /** Without these it is read-only. */
  onAdd?: (exit: Exit) => void;
  onCopy?: (step: number) => void;
  onRemove?: (step: number) => void;
}

const moves: Record<string, number> = {
  ArrowDown: 1,
  ArrowRight: 1,
  ArrowUp: -1,
  ArrowLeft: -1,
  Home: -Infinity,
  End: Infinity,
};

function placeAt(target: EventTarget): Place | undefined {
  const place = (target as Element).closest<HTMLElement>('[data-place]')?.dataset.place;
  return place === undefined || place === 'trigger' ? place : Number(place);
}

const isEnd = ({ to, joinOf }: Exit) => to === undefined && joinOf === undefined;

function focusCard(drawing: HTMLElement | null, place: Place | 'workflow'): void {
  drawing?.querySelector<HTMLElement>(`[data-place="${place}"]`)?.focus({ preventScroll: true });
}

/** It fills its parent, and is at least 22rem high. */
export function WorkflowGraph({
  definition,
  run,
  figures,
  selected,
  onSelect,
  onAdd,
  onCopy,
  onRemove,
  ...findings
}: GraphProps) {
  const [arrow, hint] = [useId(), useId()];
  const [lastChosen, setLastChosen] = useState<Place | 'workflow'>('workflow');
  // Only builders may list the tools. For others, a title is made from the tool's name.
  const tools = useAll('/tools', ToolContract, { enabled: useSession().isBuilder }).data;
  const steps = stepsOf(definition);
  const shape = JSON.stringify(exitsOf(definition));
  const { exits, layout } = useMemo(() => {
    const exits = JSON.parse(shape) as Exit[];
    return { exits, layout: layOut(exits) };
  }, [shape]);
  const [problems, warnings] = [findingsByPlace(findings.problems), findingsByPlace(findings.warnings)];

  const chosen = selected ?? lastChosen;
  const tabStop = chosen !== 'workflow' && layout.centres.has(chosen) ? chosen : 'trigger';
  const visited = (run?.steps ?? []).map(({ id }) => steps.findIndex((step) => textOf(step.id) === id));
  const taken = linesTaken(exits, run?.steps ?? [], visited);
  const inSight = chosen === 'workflow' ? visited.at(-1) : chosen;

  const drawing = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (drawing.current?.contains(document.activeElement)) focusCard(drawing.current, chosen);
  }, [chosen]);

  function remove(step: number) {
    if (!onRemove) return;
    // The focus would be lost with the card.
    focusCard(drawing.current, 'trigger');
    onRemove(step);
  }
  function choose(place: Place | 'workflow') {
    setLastChosen(place);
    onSelect?.(place);
  }
  function onClick(event: MouseEvent) {
    // The background would take it as its own.
    event.stopPropagation();
    const place = placeAt(event.target);
    if (place !== undefined) choose(place);
  }
  function onKeyDown(event: KeyboardEvent) {
    const [place, move] = [placeAt(event.target), moves[event.key]];
    if (place === undefined) return;
    if (place !== 'trigger' && ['Delete', 'Backspace'].includes(event.key)) remove(place);
    if (event.key === 'Escape') choose('workflow');
    if (move === undefined) return;
    event.preventDefault();
    const order = [...layout.centres].sort(([, a], [, b]) => a.y - b.y || a.x - b.x).map(([each]) => each);
    const next = order[Math.max(0, Math.min(order.length - 1, order.indexOf(place) + move))] ?? place;
    choose(next);
  }

  function jointsOf(place: Place, title: string) {
    return exits.map((exit, index) => {
      const joint = exit.from === place && layout.lines[index]?.joint;
      if (!joint) return null;
      const label = labelOf(exit, place === 'trigger' ? undefined : steps[place]);
      const adding =
        t(`Add a step after ${title}`, `Schritt nach ${title} einfügen`) + (label && `, ${label}`);
      return (
        <div
          key={exit.path.join()}
          className={styles.joint}
          style={{ left: joint.x, top: joint.y }}
          data-open={exit.to === undefined}
        >
          {label && <span title={label}>{label}</span>}
          {onAdd ? (
            <button
              type="button"
              aria-label={adding}
              title={adding}
              tabIndex={place === tabStop ? 0 : -1}
              onClick={() => onAdd(exit)}
            >
              <Plus aria-hidden />
            </button>
          ) : (
            isEnd(exit) && <span>{t('End', 'Ende')}</span>
          )}
        </div>
      );
    });
  }

  return (
    <div className={styles.graph} role="group" aria-label={t('Steps', 'Schritte')} aria-describedby={hint}>
      <p id={hint} hidden>
        {t('The arrow keys move between the steps.', 'Die Pfeiltasten wechseln zwischen den Schritten.')}
      </p>
      <Viewport
        layout={layout}
        focus={inSight === undefined ? undefined : layout.centres.get(inSight)}
        onBackgroundClick={() => choose('workflow')}
      >
        <div ref={drawing} className={styles.drawing} onClick={onClick} onKeyDown={onKeyDown}>
          <svg aria-hidden className={styles.lines}>
            <marker
              id={arrow}
              viewBox="0 0 8 8"
              refX="7"
              refY="4"
              markerWidth="5"
              markerHeight="5"
              orient="auto"
            >
              <path d="M0,0L8,4L0,8z" />
            </marker>
            {exits.map((exit, index) => (
              <path
                key={`${exit.from} ${exit.path.join()}`}
                d={layout.lines[index]?.path}
                markerEnd={isEnd(exit) ? undefined : `url(#${arrow})`}
                data-type={exit.type}
                data-taken={taken.has(exit)}
              />
            ))}
          </svg>
          {[...layout.joins].map(([place, { x, y }]) => (
            <div key={place} className={styles.join} style={{ ...join, left: x, top: y }}>
              <Merge aria-hidden /> {t('When all have ended', 'Wenn alle fertig sind')}
            </div>
          ))}
          {[...layout.centres].map(([place, { x, y }]) => {
            const caption =
              place === 'trigger'
                ? captionOfTrigger(objectOf(definition.trigger))
                : captionOfStep(steps[place] ?? {}, tools);
            const visits = run?.steps.filter((_, visit) => visited[visit] === place) ?? [];
            const counted = figures?.get(
              place === 'trigger' ? responsibilityStepId : textOf(steps[place]?.id),
            );
            return (
              <Fragment key={place}>
                <Card
                  {...{ ...caption, ...counted, place, x, y }}
                  isSelected={place === chosen}
                  isTabStop={place === tabStop}
                  problems={problems.get(place) ?? ''}
                  warnings={warnings.get(place) ?? ''}
                  status={visits.at(-1)?.status}
                  visits={visits.length}
                />
                {jointsOf(place, caption.title)}
                {onRemove && place === chosen && place !== 'trigger' && (
                  <div className={styles.beside} style={{ left: x + card.width / 2, top: y }}>
                    <IconButton
                      icon={Copy}
                      label={t('Copy the step', 'Schritt kopieren')}
                      onClick={() => onCopy?.(place)}
                    />
                    <IconButton
                      icon={Trash2}
                      label={t('Delete the step', 'Schritt löschen')}
                      onClick={() => remove(place)}
                    />
                  </div>
                )}
              </Fragment>
            );
          })}
        </div>
      </Viewport>
    </div>
  );
}
