import { beforeEach } from '@jest/globals';
import { useDeployment } from './deployment.ts';
import { observingCases } from './observing-cases.ts';
import { processCases } from './process-cases.ts';
import { temporalCases } from './temporal-cases.ts';

const deployment = useDeployment();
beforeEach(() => deployment.erp.reset());

// The later ones take search attributes and a worker away.
observingCases(deployment);
temporalCases(deployment);
processCases(deployment);
