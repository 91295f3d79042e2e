import type { PictureApi } from '../core/picture-api.ts';
import type { Implementation } from '../core/page-api.ts';

export const picturing: Implementation<PictureApi> = {};
