import { group } from './define.ts';

export const flows = group({ title: 'Flows', commands: {} });
