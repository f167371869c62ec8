import { describe } from '@jest/globals';
import { keyCases } from './key-cases.ts';
import { oauthCases } from './oauth-cases.ts';
import { secretCases } from './secret-cases.ts';
import { Stage } from './stage.ts';

// One file, so that all of these share one instance. The last case changes its secret.
const stage = new Stage();

describe('a key', () => keyCases(stage));
describe('OAuth', () => oauthCases(stage));
describe('secrets', () => secretCases(stage));
