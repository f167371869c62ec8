import { describe } from '@jest/globals';
import { approvingTests } from './operating/approving.ts';
import { findingApiTests } from './operating/finding-api.ts';
import { findingTests } from './operating/finding.ts';
import { firstStepsTests } from './operating/first-steps.ts';
import { handoverApiTests } from './operating/handover-api.ts';
import { handoverTests } from './operating/handover.ts';
import { movingTests } from './operating/moving.ts';
import { sameServiceTests } from './operating/same-service.ts';
import { tableApiTests } from './operating/tables-api.ts';
import { tableTests } from './operating/tables.ts';
import { tracingTests } from './operating/tracing.ts';
import { insightTests } from './operating/insights.ts';
import { useStage } from './stage.ts';

// A team's day after go-live. The modules share one instance, and each test has a workspace of its own.

const stage = useStage();

describe('operators and handovers', () => handoverTests(stage));
describe('operators and handovers without the app', () => handoverApiTests(stage));
describe('finding and mending runs', () => findingTests(stage));
describe('finding and mending runs without the app', () => findingApiTests(stage));
describe('moving runs to another version', () => movingTests(stage));
describe('a changed address', () => sameServiceTests(stage));
describe('tables', () => tableTests(stage));
describe('tables without the app', () => tableApiTests(stage));
describe('approving many', () => approvingTests(stage));
describe('what happened, and who did it', () => tracingTests(stage));
describe('insights', () => insightTests(stage));
describe('the first ten minutes', () => firstStepsTests(stage));
