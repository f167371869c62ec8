import { capacityCases } from '../capacity/capacity-cases.ts';
import { fileCases } from '../files/run-cases.ts';
import { knowledgeCases } from '../knowledge/knowledge-cases.ts';
import { httpToolCases } from '../runs/http-tool-cases.ts';
import { rowSearchCases } from '../runs/row-search-cases.ts';
import { shareWorld } from '../support/world.ts';
import { apiCases } from './api-cases.ts';

shareWorld(
  {
    'the API': apiCases,
    files: fileCases,
    knowledge: knowledgeCases,
    'HTTP tools': httpToolCases,
    capacity: capacityCases,
    'searching rows': rowSearchCases,
  },
  { STELLWERK_PATIENCE_SECONDS: '1' },
);
