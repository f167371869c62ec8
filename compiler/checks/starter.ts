import type { Issue } from '../../schemas/check.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Outline } from '../outline/types.ts';
import { usesOf } from '../outline/uses.ts';

const triggersWithoutStarter = ['public_form', 'schedule', 'webhook', 'integration'];

/** Warns where a step counts on `run.startedBy`, although the workflow's trigger starts runs without a member. */
export function* warnOfMissingStarter({ trigger: { type = '' }, steps, fields }: Outline): Iterable<Issue> {
  if (fields.has('run') || !triggersWithoutStarter.includes(type)) return;
  for (const { name, key, optional, path } of steps.flatMap(usesOf)) {
    if (name !== 'run' || key !== 'startedBy' || optional) continue;
    if (!path.includes('exclude')) {
      yield {
        path,
        message: phrase(
          '"run.startedBy" has no value when the trigger starts the run. Give it a default',
          '„run.startedBy“ hat keinen Wert, wenn der Auslöser den Lauf startet. Geben Sie mit „default“ einen Ersatzwert an',
        ),
      };
    } else if (type === 'public_form') {
      const message = phrase(
        'excludes nobody, since a public form does not know who sends it. Use a "form" trigger, for which members sign in',
        'schließt niemanden aus, da ein öffentliches Formular nicht weiß, wer es absendet. Verwenden Sie den Auslöser „form“, für den sich Mitglieder anmelden',
      );
      yield { path, message };
    }
  }
}
