import { group } from './define.ts';

export const intercept = group({ title: 'Network', commands: {} });
