import type { Culprit } from '../../protocol/features/a11y-api.ts';
import type { InPage } from '../../protocol/page-api.ts';
import { givenName } from '../aria/identify.ts';
import { isControl, roleOf } from '../aria/roles.ts';
import { found } from '../refs/refs.ts';

/** A control that lacks a name must not seem to have ours. */
export function culprit(element: Element): InPage<Culprit> {
  const { id, element: info } = found(element);
  if (element === document.documentElement) return { id, element: { ...info, name: '' } };
  const guessed = info.name !== '' && isControl(element) && !givenName(element, roleOf(element));
  return { id, element: { ...info, guessed: guessed || undefined } };
}
