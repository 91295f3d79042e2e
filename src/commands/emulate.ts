import { group } from './define.ts';

export const emulate = group({ title: 'Emulate', commands: {} });
