import { CircleHelp, Zap, type LucideIcon } from 'lucide-react';
import type { ToolContract } from '../../../schemas/definitions/tools.ts';
import type { Trigger } from '../../../schemas/definitions/triggers.ts';
import { own, type JsonObject } from '../../../schemas/json.ts';
import { eventTitle } from '../../../schemas/waits/tool-titles.ts';
import { language, t } from '../../ui/language.ts';
import { kindOf } from '../workflows/step-kinds.ts';
import { stepsOf, textOf } from './exits.ts';

export interface Caption {
  icon: LucideIcon;
  title: string;
  detail: string;
}

const triggers: Record<Trigger['type'], string> = {
  manual: t('By hand', 'Von Hand'),
  form: t('Form', 'Formular'),
  public_form: t('Public form', 'Öffentliches Formular'),
  schedule: t('Schedule', 'Zeitplan'),
  webhook: 'Webhook',
  integration: t('Event', 'Ereignis'),
};

const joined = (...parts: (string | undefined)[]) => parts.filter(Boolean).join(' · ');

export function captionOfTrigger(trigger: JsonObject): Caption {
  const detail = joined(
    own(triggers, textOf(trigger.type)),
    eventTitle(textOf(trigger.event), { language }),
    textOf(trigger.cron),
  );
  return { icon: Zap, title: t('Trigger', 'Auslöser'), detail };
}

export function captionOfStep(step: JsonObject, tools: readonly ToolContract[] = []): Caption {
  const kind = kindOf(step);
  return {
    icon: kind?.icon ?? CircleHelp,
    title: textOf(step.name) || textOf(step.id) || t('Step', 'Schritt'),
    detail: joined(kind?.title, kind?.summary?.(step, tools)),
  };
}

/** As the first of the definitions that has this step calls it. */
export function nameOfStep(id: string, definitions: JsonObject[]): string {
  const step = definitions.flatMap(stepsOf).find((each) => each.id === id);
  return step ? captionOfStep(step).title : id;
}
