import { credentialCases } from './credential-cases.ts';
import { protocolCases } from './protocol-cases.ts';
import { reviewCases } from './review-cases.ts';
import { setupCases } from './setup-cases.ts';
import { useStage } from './stage.ts';
import { writeCases } from './write-cases.ts';

const stage = useStage();

protocolCases(stage);
reviewCases(stage);
setupCases(stage);
credentialCases(stage);
writeCases(stage);
