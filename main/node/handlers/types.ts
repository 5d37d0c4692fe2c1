import type { HandlersFor } from '../../api/dispatch.ts';
import type { Operator } from '../operator/operator.ts';

export type Handlers<Entries> = HandlersFor<Entries, Operator>;
