import { group } from './define.ts';

export const inspect = group({ title: 'Look', commands: {} });
