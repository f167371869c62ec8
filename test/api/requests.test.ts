import { fileCases } from '../files/run-cases.ts';
import { knowledgeCases } from '../knowledge/knowledge-cases.ts';
import { httpToolCases } from '../runs/http-tool-cases.ts';
import { shareWorld } from '../support/world.ts';
import { apiCases } from './api-cases.ts';

shareWorld(
  {
    'the API': apiCases,
    files: fileCases,
    knowledge: knowledgeCases,
    'HTTP tools': httpToolCases,
  },
  { STELLWERK_PATIENCE_SECONDS: '1' },
);
