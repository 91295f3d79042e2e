import { group } from './define.ts';

export const measure = group({ title: 'Capture and measure', commands: {} });
