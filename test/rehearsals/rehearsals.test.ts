import { useWorld } from '../support/world.ts';
import { caseFileCases } from './case-file-cases.ts';
import { modelCases } from './model-cases.ts';
import { stepCases } from './step-cases.ts';
import { tools } from './support.ts';

const world = useWorld(tools, { STELLWERK_MODEL_PRICE: '1/2' });

stepCases(world);
modelCases(world);
caseFileCases(world);
