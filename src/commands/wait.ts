import { group } from './define.ts';

export const wait = group({ title: 'Wait', commands: {} });
