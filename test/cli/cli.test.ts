import { shareWorld } from '../support/world.ts';
import { commandCases } from './command-cases.ts';
import { dialogueCases } from './dialogue-cases.ts';

shareWorld({
  commands: commandCases,
  'the dialogue': dialogueCases,
});
