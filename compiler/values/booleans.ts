import type { Json } from '../../schemas/json.ts';
import { aboutValue, fold, type Reading } from './text.ts';

const yes = ['true', 'yes', 'y', 'on', '1', 'ja', 'j', 'wahr'];
const no = ['false', 'no', 'n', 'off', '0', 'nein', 'falsch'];

export function readBoolean(raw: Json): Reading<boolean> {
  const word = typeof raw === 'object' ? '' : fold(String(raw));
  if (yes.includes(word) || no.includes(word)) return { value: yes.includes(word) };
  return {
    problem: aboutValue(
      raw,
      'is neither yes nor no. Write yes or no',
      'ist weder Ja noch Nein. Bitte antworten Sie mit Ja oder Nein',
    ),
  };
}
