import { oneLine, truncate } from '../../../base/text.ts';
import { positionText, type SourcePosition } from '../../source-maps/position.ts';

/** `saveOrder src/editor.ts:22:38` */
export function functionText(position: SourcePosition): string {
  return `${truncate(oneLine(position.functionName ?? '(anonymous)'), 60)} ${positionText(position)}`;
}
