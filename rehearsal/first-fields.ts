import { readEntry } from '../engine/form.ts';
import { storedName, type RunState } from '../engine/run-state.ts';
import type { Plan } from '../schemas/definitions/plan.ts';
import { fieldsOfTrigger } from '../schemas/definitions/triggers.ts';
import { own } from '../schemas/json.ts';
import { de, en, phrase } from '../schemas/phrase.ts';
import type { Recording } from '../schemas/rehearsals/recording.ts';
import type { Fields } from '../schemas/runs/fields.ts';
import { fieldsIn } from '../domain/rehearsals/recorded-fields.ts';
import { Unrecorded } from '../domain/rehearsals/unrecorded.ts';
import { unknownField } from './unknown-fields.ts';

/** The recorded input as the draft's trigger takes it. A field that the trigger has gained is unknown. */
export async function enterRecorded({ workflow: { trigger } }: Plan, recording: Recording) {
  const recorded = fieldsIn(recording.trigger);
  const findFile = (id: string) => {
    const file = recording.files?.find((each) => each.id === id);
    return Promise.resolve(file && { id, name: file.name, type: file.type, size: file.size });
  };
  const fields: Fields = {};
  const unknown: RunState['fields'] = {};
  for (const [name, field] of Object.entries(fieldsOfTrigger(trigger))) {
    const state = own(recorded, name);
    if (!state) {
      unknown[storedName(name)] = unknownField(
        name,
        phrase('which the run was not started with', 'mit dem der Lauf nicht gestartet wurde'),
      );
      continue;
    }
    const entry =
      'fields' in trigger ? await readEntry(findFile, field, 'value' in state ? state.value : null) : {};
    if ('problem' in entry)
      throw new Unrecorded(
        phrase(
          `The form would not take this run's input. "${name}": ${en(entry.problem)}.`,
          `Das Formular würde die Eingabe dieses Laufs nicht annehmen. „${name}“: ${de(entry.problem)}.`,
        ),
      );
    fields[name] = 'value' in state ? { ...state, value: entry.value ?? state.value } : state;
  }
  return { fields, unknown };
}
