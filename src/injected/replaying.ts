import type { FlowApi } from '../core/flow-api.ts';
import type { Implementation } from '../core/page-api.ts';

export const replaying: Implementation<FlowApi> = {};
