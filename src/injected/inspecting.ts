import type { InspectApi } from '../core/inspect-api.ts';
import type { Implementation } from '../core/page-api.ts';

export const inspecting: Implementation<InspectApi> = {};
